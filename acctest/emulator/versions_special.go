package emulator

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// The differences between the versions that are more than a move.

// impliedInV1 is a constant that v1 spells out wherever another path exists.
func impliedInV1(where, path, value string) difference {
	return difference{
		func(d *draft) {
			if d.get(where).Exists() {
				d.set(path, value)
			}
		},
		func(d *draft) { d.setRaw(path, "") },
	}
}

// systemLabels are in v1 alone.
func systemLabels(labels string) difference {
	return difference{unchanged, func(d *draft) {
		for key := range d.get(labels).Map() {
			if isReserved(key) {
				d.setRaw(labels+"."+gjson.Escape(key), "")
			}
		}
	}}
}

var trafficType = difference{
	func(d *draft) {
		d.setRaw("type", "")
		if !d.get("revisionName").Exists() {
			d.setRaw("latestRevision", "true")
		}
	},
	func(d *draft) {
		d.set("type", "TRAFFIC_TARGET_ALLOCATION_TYPE_REVISION")
		if d.get("latestRevision").Bool() {
			d.set("type", "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST")
		}
		d.setRaw("latestRevision", "")
	},
}

// flagOfAllContainers is a Boolean of each of a service's containers in v2, and one annotation in v1.
func flagOfAllContainers(field, annotation string, withoutAnnotation bool) difference {
	const containers = "template.containers"
	return difference{
		func(d *draft) {
			if value := d.get(containers + ".0." + field).Bool(); value != withoutAnnotation {
				d.set(annotation, strconv.FormatBool(value))
			}
			inEach(containers, onlyInV2(field)).toV1(d)
		},
		func(d *draft) {
			value := cmp.Or(strings.ToLower(d.get(annotation).Str), strconv.FormatBool(withoutAnnotation))
			d.setRaw(annotation, "")
			for i := range d.get(containers).Array() {
				d.setRaw(fmt.Sprint(containers, ".", i, ".", field), value)
			}
		},
	}
}

// byContainerName is a field of a container in v2. In v1 one annotation holds it for all, as JSON by their names.
func byContainerName(containers, field, annotation string) difference {
	return difference{
		func(d *draft) {
			var entries []string
			for _, c := range d.get(containers).Array() {
				if value := c.Get(field); value.Exists() {
					entries = append(entries, Quote(c.Get("name").Str)+":"+value.Raw)
				}
			}
			if len(entries) > 0 {
				d.set(annotation, "{"+strings.Join(entries, ",")+"}")
			}
			inEach(containers, onlyInV2(field)).toV1(d)
		},
		func(d *draft) {
			values := gjson.Parse(d.get(annotation).Str).Map()
			d.setRaw(annotation, "")
			for i, c := range d.get(containers).Array() {
				d.setRaw(fmt.Sprint(containers, ".", i, ".", field), values[c.Get("name").Str].Raw)
			}
		},
	}
}

// cloudSQLAnnotation stands, in v1, for the Cloud SQL volume and its mount.
func cloudSQLAnnotation(runtime string) difference {
	key := "template." + annotation("cloudsql-instances")
	removeFrom := func(d *draft, list string) {
		if i := slices.IndexFunc(d.get(list).Array(), func(e gjson.Result) bool { return e.Get("name").Str == cloudSQLVolume }); i >= 0 {
			d.setRaw(fmt.Sprint(list, ".", i), "")
		}
	}
	return difference{
		func(d *draft) {
			instances := d.get(runtime + `volumes.#(name=="cloudsql").cloudSqlInstance.instances`)
			if !instances.Exists() {
				return
			}
			d.setRaw(key, commas.toV1(instances))
			removeFrom(d, runtime+"volumes")
			for i := range d.get(runtime + "containers").Array() {
				removeFrom(d, fmt.Sprint(runtime, "containers.", i, ".volumeMounts"))
			}
		},
		func(d *draft) {
			if instances := d.get(key); instances.Str != "" {
				d.setRaw(runtime+"volumes.-1", `{"name":"cloudsql","cloudSqlInstance":{"instances":`+commas.toV2(instances)+`}}`)
			}
			d.setRaw(key, "")
		},
	}
}

// secretAliases lets v1 refer to a secret's full name, which v2 takes as it is.
// An annotation lists ALIAS:FULL-NAME for each.
func secretAliases(runtime string) difference {
	key := "template." + annotation("secrets")
	rename := func(d *draft, name func(string) string) {
		convert := func(v gjson.Result) string { return Quote(name(v.Str)) }
		at := func(path string) difference { return moved(path, path, spelling{convert, convert}) }
		all(inEach(runtime+"containers", inEach("env", at("valueSource.secretKeyRef.secret"))), inEach(runtime+"volumes", at("secret.secret"))).toV1(d)
	}
	return difference{
		func(d *draft) {
			var entries []string
			rename(d, func(name string) string {
				if !strings.Contains(name, "/") {
					return name
				}
				alias := fmt.Sprintf("%s-%08x", path.Base(name), crc32.ChecksumIEEE([]byte(name)))
				entries = append(entries, alias+":"+name)
				return alias
			})
			if slices.Sort(entries); len(entries) > 0 {
				d.set(key, strings.Join(slices.Compact(entries), ","))
			}
		},
		func(d *draft) {
			fullNames := map[string]string{}
			for entry := range strings.SplitSeq(d.get(key).Str, ",") {
				alias, name, _ := strings.Cut(entry, ":")
				fullNames[alias] = name
			}
			d.setRaw(key, "")
			rename(d, func(name string) string { return cmp.Or(fullNames[name], name) })
		},
	}
}
