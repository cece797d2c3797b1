package normalize

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// settings are what a value means: no empty values, and sandboxes, variables,
// volumes and mounts by name.
type settings map[string]string

func settingsOf(v *value.Value) settings {
	out := settings{}
	var walk func(at, name string, v *value.Value)
	walk = func(at, name string, v *value.Value) {
		switch ty := v.Type(); {
		case v.IsEmpty():
		case !v.IsKnown():
			out[at] = unknown
		case ty.IsPrimitiveType():
			out[at] = v.Text()
		case ty.IsObjectType() || ty.IsMapType():
			for _, part := range v.Parts() {
				walk(at+"."+part.Key(), part.Key(), part)
			}
		default:
			for i, entry := range v.Parts() {
				key := fmt.Sprint(i)
				if name == "env" || name == "templates" || name == "volumes" || name == "volume_mounts" {
					key = entry.Name()
				}
				walk(at+"."+key, "", entry)
			}
		}
	}
	walk("", "", v)
	return out
}

// differences returns, sorted, the paths at which two settings differ.
func differences(a, b settings) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(at string) bool { return a[at] == b[at] })
}

// has reports whether a path has a value, in any container if it is inside one.
// Where a pin splits labels, any of the three maps will do.
func (s settings) has(at, value string) bool {
	if value == omitted && (s[at] == omitted || strings.Contains(at, ".containers.")) {
		return true
	}
	for path, got := range s {
		if got == value && anywhere(path) == anywhere(at) {
			return true
		}
	}
	return false
}

var position = regexp.MustCompile(`(\.containers)\.\d|(\.)(?:terraform|effective)_`)

func anywhere(at string) string { return position.ReplaceAllString(at, "$1$2") }

// A scope is one thing that docs/rules.md lets a plan alter among the words of
// generate_test.go. It is written from that page, and shares no table with the
// rules. A rule that looks for other words needs none: its examples are its scope.
type scope struct {
	at string
	// kept and planned match the value that stays and the one that upstream planned.
	kept, planned string
}

const (
	omitted   = ""
	unknown   = "(unknown)"
	anyValue  = ".*"
	onMapping = "mapping:"
)

var scopes = []scope{
	{`.*\.cpu`, `1|1000m`, `|1|1000m`},
	{`.*\.cpu`, `2|2000m`, `2|2000m`},
	{`.*\.(memory|size_limit)`, `1Gi|1024Mi`, `1Gi|1024Mi`},
	{`.*limits\.memory`, `512Mi|256M`, omitted},
	{`.*(max_instance_count|maxScale)`, `100`, omitted},
	{`.*concurrency`, `80`, omitted},
	{`\.template\.0\.(timeout|spec\.0\.timeout_seconds)`, `300s?`, omitted},
	{`\.template\.0\.template\.0\.timeout`, `600s`, omitted},
	{`.*task_count`, `1`, omitted},
	{`\.ingress`, `INGRESS_TRAFFIC_ALL`, omitted},
	{`.*service_account(_name)?`, `1-compute@.*`, omitted},
	{`.*ports\.0\.(name|container_port)`, `http1|8080`, omitted},
	{`\.traffic\.0\.(percent|latest_revision)`, `100|true`, omitted},
	{`\.scaling\.0\.scaling_mode`, `AUTOMATIC|MANUAL`, omitted},
	{`\.scaling\.0\.scaling_mode`, omitted, `AUTOMATIC|MANUAL`},
	{`.*volume_mounts\.cloudsql\.(name|mount_path)`, `/?cloudsql`, omitted},
	{`\.launch_stage`, `GA`, `ALPHA|BETA`},
	{`\.launch_stage`, `BETA`, `ALPHA`},
	{`\.(client|client_version|template\.0\.revision|template\.0\.metadata\.0\.name)`, anyValue, omitted},
	{`.*containers\.\d\.name`, `app-1`, omitted},
	{`.*annotations\.run\.googleapis\.com/(client-name|operation-id)`, anyValue, omitted},
	{`.*annotations\.run\.googleapis\.com/ingress`, `all`, omitted},
	{`.*labels\.(commit-sha|location|cloud\.googleapis\.com/location)`, anyValue, omitted},
	{`.*labels\.managed-by`, `github-actions|google-cloud-deploy`, omitted},
	{onMapping + `.*(force_override|(terraform|effective)_(labels|annotations)\..*)`, anyValue, anyValue},
	{onMapping + `.*certificate_mode`, omitted, `AUTOMATIC`},
}

// listed holds the paths that docs/lists.md gives to each field of the samples.
var listed = map[string]string{
	"image":                    `.*(containers\.\d|templates\.\w+)\.(image|base_image_uri|source_code\..*)`,
	"image.proxy":              `.*containers\.\d\.(image|base_image_uri|source_code\..*)`,
	"env.D*":                   `.*\.env\.D\d\..*`,
	"traffic":                  `\.(traffic|instance_splits)\..*`,
	"scaling":                  `.*(\.scaling\.0\..*|/m..Scale)`,
	"build_config":             `\.build_config\..*`,
	"label.owned":              `.*labels\.owned`,
	"annotation.owned":         `.*annotations\.owned`,
	"volume.logs":              `.*\.(volumes|volume_mounts)\.logs\..*`,
	"template.containers.args": `\.template\.0\.containers\.\d\.args\..*`,
}

var compiled = map[string]*regexp.Regexp{}

func matches(pattern, s string) bool {
	if compiled[pattern] == nil {
		compiled[pattern] = regexp.MustCompile("^(?:" + pattern + ")$")
	}
	return compiled[pattern].MatchString(s)
}

// modeOf returns the greatest mode of a list that has a path.
func (s sample) modeOf(at string) merge.Mode {
	mode := merge.Unlisted
	for _, block := range s.Lists {
		for _, field := range block.Fields {
			if pattern, ok := listed[string(field)]; ok && matches(pattern, at) {
				mode = max(mode, block.Mode)
			}
		}
	}
	return mode
}

// A judge says which alterations of one sample's plan the docs allow.
type judge struct {
	sample
	written, stored, state, config settings
}

func (s sample) judge(state *value.Value) judge {
	return judge{s, settingsOf(s.written), settingsOf(s.stored), settingsOf(state), settingsOf(s.config)}
}

// allows reports whether a plan may hold kept where upstream planned another value.
func (j judge) allows(at, kept, planned string) bool {
	switch {
	case kept == unknown && matches(`\.etag|\.metadata\.0\.resource_version`, at):
		return true // the update that saves the record
	case kept == unknown && j.config[at] == omitted && matches(`.*(_probe\..*\.port|\.(sub)?network|concurrency)`, at):
		return true // derived-values, whose examples say when
	case kept == omitted && j.config[at] == omitted && j.private != nil && matches(`.*\.(ports|resources|startup_probe)\..*|.*max_instance_count`, at) && j.isOmittedSetting(at):
		return true
	case j.isExample(at, kept, planned):
		return true
	case !j.state.has(at, kept):
		return false // every rule keeps what is in the state
	case j.modeOf(at).HandsOver() || j.isLearned(at, kept, planned):
		return true
	case j.shape.ContainersOf(j.sample.config).Len() > 1 && j.config[at] == omitted:
		if matches(`.*containers\.\d\.(ports|resources|startup_probe|liveness_probe)\..*`, at) {
			return true // container-moves
		}
	}
	if _, key, ok := strings.Cut(at, ".labels."); ok && strings.HasPrefix(at, ".template") && planned == omitted {
		if j.state.has(".labels."+key, kept) || j.state.has(".metadata.0.labels."+key, kept) {
			return true // gcloud's copy
		}
	}
	if own, ok := strings.CutPrefix(at, ".metadata.0."); ok && j.shape.Mapping {
		// A mapping's own key that is live as planned, or a server key.
		if j.state[".metadata.0.effective_"+own] == planned || matches(`.*googleapis\.com/(location|operation-id|ingress)`, own) && planned == omitted {
			return true
		}
	}
	return slices.ContainsFunc(scopes, func(sc scope) bool {
		pattern, mappingOnly := strings.CutPrefix(sc.at, onMapping)
		return (j.shape.Mapping || !mappingOnly) && matches(pattern, at) && matches(sc.kept, kept) && matches(sc.planned, planned)
	})
}

// isLearned reports whether the last write stored a value that the plan omits. In
// a list of texts, the entries after such a value move along.
func (j judge) isLearned(at, kept, planned string) bool {
	return j.private != nil && j.stored.has(at, kept) && (planned == omitted && j.written.has(at, omitted) || matches(`.*\.\d`, at) && j.written.has(at, planned))
}

// isExample reports whether a planted example, on which its rule fires, makes this very alteration.
func (j judge) isExample(at, kept, planned string) bool {
	return slices.ContainsFunc(j.planted, func(p planting) bool {
		of := func(source string) settings { return settingsOf(p.into(j.planned, source)) }
		inPlace := slices.ContainsFunc(p.attrs, func(attr string) bool { return strings.Contains(at, "."+attr) })
		return !p.Shows && inPlace && of(cmp.Or(p.Want, p.Read, p.State)).has(at, kept) && of(cmp.Or(p.Planned, p.Config)).has(at, planned)
	})
}

// isOmittedSetting reports whether omitted-settings may remove a path: its block was declared
// at the last write or is now, or the path is enforced.
func (j judge) isOmittedSetting(at string) bool {
	block := regexp.MustCompile(`^.*\.(ports|resources|startup_probe|scaling)\.`).FindString(anywhere(at))
	declares := func(s settings) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(s)), func(path string) bool { return strings.HasPrefix(anywhere(path), block) })
	}
	return declares(j.written) || declares(j.config) || j.modeOf(at) == merge.Enforce
}
