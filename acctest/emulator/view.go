package emulator

import (
	"cmp"
	"fmt"
)

// key names an object whichever version of the API shows it.
func (r Ref) key() Ref {
	r = r.complete()
	switch r.Kind {
	case ServiceV1:
		r.Kind = Service
	case jobV1:
		r.Kind = Job
	}
	return r
}

// load returns an object as the ref's version of the API shows it.
func (e *Emulator) load(ref Ref) (object, error) {
	stored, ok := e.objects[ref.key()]
	if !ok {
		return object{}, notFound(ref)
	}
	return e.view(ref, stored)
}

// view translates an object that was last written through the other version.
func (e *Emulator) view(ref Ref, stored object) (object, error) {
	if stored.kind == ref.Kind {
		return stored, nil
	}
	differences := serviceDifferences
	if ref.key().Kind == Job {
		differences = jobDifferences
	}
	translated := &draft{json: stored.json}
	if ref.Kind.isV2() {
		differences.toV2(translated)
	} else {
		differences.toV1(translated)
	}
	d := newDraft(ref, translated.json)
	d.keepStage()
	shown, _, err := write{Options: stored.options, stamp: stored.stamp, ref: ref, previous: stored, alterations: e.alterations[ref], isView: true}.admit(d.json)
	if err = cmp.Or(translated.err, d.err, err); err != nil {
		return object{}, fmt.Errorf("the emulator cannot show %s %q as %s: %w", stored.kind, ref.Name, ref.Kind, err)
	}
	stored.kind, stored.json, stored.revisions = ref.Kind, shown, stored.revisions.withLatestTemplate(ref.Kind, shown)
	return stored.withStatus()
}
