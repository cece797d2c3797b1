package emulator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Create makes an object from the JSON that a client would send. A v1 body may
// leave out its apiVersion, kind and name.
func (e *Emulator) Create(ref Ref, body []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	d := newDraft(ref, body)
	if d.err != nil {
		return d.err
	}
	return e.create(OutsideAccount, ref, d.json)
}

// A Change sets or removes one value of an object.
type Change struct {
	// Path is read as by Kind.Path. A list's entry is named by its index, or -1 to append.
	Path string
	// JSON is the new value; empty removes it. secret.NAME refers to a secret
	// named as the variable is, in lower case.
	JSON string
}

// Edit changes an object as a client of the API would, leaving no marks. If
// the template changes, the server names the revision.
func (e *Emulator) Edit(ref Ref, changes ...Change) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	stored, err := e.load(ref)
	if err != nil {
		return err
	}
	d := newDraft(ref, stored.json)
	s := shapes[ref.Kind]
	template, revision := d.get(s.template).Raw, d.get(s.revision).Str
	d.apply(changes)
	if revision != "" && d.get(s.revision).Str == revision && d.get(s.template).Raw != template {
		d.setRaw(s.revision, "")
	}
	return e.commit(d)
}

// Recreate deletes an object and makes it again with the same settings, as a
// client of the API would. It gets another uid, and its generation is 1.
func (e *Emulator) Recreate(ref Ref, changes ...Change) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	stored, err := e.load(ref)
	if err != nil {
		return err
	}
	delete(e.objects, ref.key())
	d := newDraft(ref, stored.json)
	d.apply(changes)
	return e.commit(d)
}

// commit stores a draft. The features in use are as before, so the launch stage is too.
func (e *Emulator) commit(d *draft) error {
	if d.err != nil {
		return fmt.Errorf("editing %s: %w", d.ref, d.err)
	}
	if stored, err := e.load(d.ref); err == nil && gjson.GetBytes(stored.json, d.ref.Kind.Path("stage")).Str == "BETA" {
		d.keepStage()
	}
	if _, ok := e.objects[d.ref.key()]; !ok {
		return e.create(OutsideAccount, d.ref, d.json)
	}
	return e.store(OutsideAccount, d.ref, d.json)
}

// keepStage asks for the launch stage that comes back as the one in the draft.
func (d *draft) keepStage() {
	if d.get("stage").Str == "BETA" {
		d.set("stage", "ALPHA")
	}
}

// A draft is an object being edited. Its first error sticks. Without a ref, its paths are plain gjson paths.
type draft struct {
	ref  Ref
	json []byte
	err  error
}

func newDraft(ref Ref, body []byte) *draft {
	d := &draft{ref: ref, json: slices.Clone(body)}
	if types, ok := map[Kind][2]string{ServiceV1: {serviceGroup, "Service"}, jobV1: {jobGroup, "Job"}, DomainMapping: {mappingGroup, "DomainMapping"}}[ref.Kind]; ok {
		d.set("apiVersion", types[0])
		d.set("kind", types[1])
		d.set("metadata.name", ref.Name)
	}
	return d
}

func (d *draft) get(path string) gjson.Result { return gjson.GetBytes(d.json, d.ref.Kind.Path(path)) }

func (d *draft) set(path, value string) { d.setRaw(path, Quote(value)) }

func (d *draft) setRaw(path, value string) {
	switch {
	case d.err != nil:
	case value == "":
		d.json, d.err = sjson.DeleteBytes(d.json, d.ref.Kind.Path(path))
	case !gjson.Valid(value):
		d.err = fmt.Errorf("the value of %s is not JSON: %s", path, value)
	default:
		d.json, d.err = sjson.SetRawBytes(d.json, d.ref.Kind.Path(path), []byte(value))
	}
}

func (d *draft) apply(changes []Change) {
	for _, change := range changes {
		head, name, _ := strings.Cut(change.Path, ".")
		if head != "env" && head != "secret" {
			d.setRaw(change.Path, change.JSON)
			continue
		}
		variable := d.variablePath(name)
		if change.JSON == "" {
			d.setRaw(variable, "")
			continue
		}
		d.setRaw(variable, `{"name":`+Quote(name)+`}`)
		if head == "env" {
			d.setRaw(variable+".value", change.JSON)
			continue
		}
		secret, version := d.ref.Kind.secretFields()
		d.set(variable+"."+secret, strings.ToLower(name))
		d.setRaw(variable+"."+version, change.JSON)
	}
}

// variablePath returns where a variable of the first container is, or would be appended.
func (d *draft) variablePath(name string) string {
	const env = "containers.0.env"
	variables := d.get(env).Array()
	i := slices.IndexFunc(variables, func(v gjson.Result) bool { return v.Get("name").Str == name })
	if i < 0 {
		i = len(variables)
	}
	return fmt.Sprintf("%s.%d", env, i)
}

// Quote returns a string as JSON, for a Change.
func Quote(s string) string { return string(gjson.AppendJSONString(nil, s)) }
