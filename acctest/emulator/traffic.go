package emulator

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// A target is one entry of a service's traffic or a pool's instance splits.
type target struct {
	revision string // empty for the latest that is ready
	percent  int64
	tag      string
}

func targetsOf(kind Kind, object []byte) []target {
	return each(gjson.GetBytes(object, shapes[kind].traffic).Array(), func(entry gjson.Result) target {
		return target{cmp.Or(entry.Get("revision").Str, entry.Get("revisionName").Str), entry.Get("percent").Int(), entry.Get("tag").Str}
	})
}

// encode returns the target as a kind spells it.
func (t target) encode(kind Kind) string {
	d := &draft{json: []byte("{}")}
	types := "TRAFFIC_TARGET_ALLOCATION_TYPE_"
	if kind == WorkerPool {
		types = "INSTANCE_SPLIT_ALLOCATION_TYPE_"
	}
	switch {
	case kind.isV2() && t.revision == "":
		d.set("type", types+"LATEST")
	case kind.isV2():
		d.set("type", types+"REVISION")
		d.set("revision", t.revision)
	case t.revision == "":
		d.setRaw("latestRevision", "true")
	default:
		d.set("revisionName", t.revision)
	}
	if t.percent != 0 {
		d.setRaw("percent", fmt.Sprint(t.percent))
	}
	if t.tag != "" {
		d.set("tag", t.tag)
	}
	return string(d.json)
}

func (r revisions) checkTargets(targets []target) error {
	var total int64
	for _, t := range targets {
		if t.revision != "" && r.index(t.revision) < 0 {
			return invalid("Revision %q does not exist.", t.revision)
		}
		total += t.percent
	}
	if total != 100 {
		return invalid("The percentages add up to %d, not 100.", total)
	}
	return nil
}

// RollBack sends all of a service's traffic, or a pool's instances, to one revision
// by its name. Revisions count from 1, and 0 is the last ready one before the
// latest. Tags stay, the template is as it was, and no marks are left.
func (e *Emulator) RollBack(ref Ref, number int) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	stored, err := e.load(ref)
	if err != nil {
		return err
	}
	all := stored.revisions
	if number == 0 && len(all) > 0 {
		number = 1 + all.index(all[:len(all)-1].latestReady())
	}
	if number < 1 || number > len(all) {
		return fmt.Errorf("%s has %d revisions, and no such one to roll back to", ref, len(all))
	}
	d := newDraft(ref, stored.json)
	d.setRaw("traffic", "["+target{revision: all[number-1].name, percent: 100}.encode(ref.Kind)+"]")
	for _, t := range slices.DeleteFunc(targetsOf(ref.Kind, stored.json), func(t target) bool { return t.tag == "" }) {
		t.percent = 0
		d.setRaw("traffic.-1", t.encode(ref.Kind))
	}
	return e.commit(d)
}

// Serving returns the percentage of traffic, or of instances, that each revision
// has now, by the revision's number from 1. One that has none is left out.
func (e *Emulator) Serving(ref Ref) map[int]int64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	stored := e.objects[ref.key()]
	percents := map[int]int64{}
	for _, t := range stored.serving {
		if t.percent > 0 {
			percents[1+stored.revisions.index(cmp.Or(t.revision, stored.revisions.latestReady()))] += t.percent
		}
	}
	return percents
}
