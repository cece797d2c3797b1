package emulator

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const notReadyMessage = "The revision is not ready and cannot serve traffic. The user-provided container failed to start."

// readiness is what became of a write.
type readiness struct {
	failed   bool
	serving  []target // the last traffic that could be put into effect
	observed int64    // the last generation that became ready
}

// FailLastWrite makes an object's last write one that never becomes ready, as when
// its container does not start. A service or pool then stays so until it gets a new revision.
func (e *Emulator) FailLastWrite(ref Ref) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.failLastWrite(ref.complete())
}

func (e *Emulator) failLastWrite(ref Ref) error {
	stored, err := e.load(ref)
	if err != nil {
		return err
	}
	if last := len(stored.revisions) - 1; last >= 0 && stored.revisions[last].madeBy == stored.writes {
		stored.revisions = slices.Clone(stored.revisions)
		stored.revisions[last].failed = true
	}
	stored.readiness = stored.earlier
	stored.failed = true
	if stored, err = stored.withStatus(); err != nil {
		return err
	}
	e.objects[ref.key()] = stored
	return nil
}

// reconcile returns what becomes of a write that does not fail by itself. Traffic
// can move among ready revisions while the latest one keeps the object unready.
func (o object) reconcile() readiness {
	if len(o.revisions) == 0 {
		return readiness{observed: o.generation}
	}
	targets := targetsOf(o.kind, o.json)
	namesFailed := func(t target) bool { return t.revision != "" && o.revisions[o.revisions.index(t.revision)].failed }
	switch {
	case o.revisions.latestReady() == "" || slices.ContainsFunc(targets, namesFailed):
		return readiness{true, o.earlier.serving, o.earlier.observed}
	case o.revisions.latestReady() != o.revisions.latest():
		return readiness{true, targets, o.earlier.observed}
	}
	return readiness{false, targets, o.generation}
}

// withStatus returns the object with its readiness and its runs in its output fields.
func (o object) withStatus() (object, error) {
	d := &draft{json: o.json}
	if o.kind.isV2() {
		o.showStatusV2(d)
	} else {
		o.showStatusV1(d)
	}
	o.json = d.json
	return o, d.err
}

func (o object) showStatusV2(d *draft) {
	if o.failed {
		for _, condition := range []string{"terminalCondition", `conditions.#(type=="ConfigurationsReady")`} {
			d.failCondition(condition, "state", "CONDITION_FAILED")
		}
		d.setRaw("observedGeneration", "")
		if o.observed > 0 {
			d.set("observedGeneration", fmt.Sprint(o.observed))
		}
	}
	if n := len(o.executions); n > 0 {
		d.setRaw("executionCount", fmt.Sprint(n))
		d.set("latestCreatedExecution.name", path.Base(d.get("name").Str)+"-"+o.executions[n-1])
	}
	if len(o.revisions) == 0 {
		return
	}
	prefix := d.get("name").Str + "/revisions/"
	d.set("latestCreatedRevision", prefix+o.revisions.latest())
	d.setRaw("latestReadyRevision", "")
	if ready := o.revisions.latestReady(); ready != "" {
		d.set("latestReadyRevision", prefix+ready)
	}
	o.showServing(d, "uri", d.get("uri").Str, func(t target) string { return t.encode(o.kind) })
}

func (o object) showStatusV1(d *draft) {
	if o.failed {
		for _, condition := range []string{"Ready", "ConfigurationsReady"} {
			d.failCondition(`status.conditions.#(type=="`+condition+`")`, "status", "False")
		}
	}
	if len(o.revisions) == 0 {
		return
	}
	d.set("status.latestCreatedRevisionName", o.revisions.latest())
	d.setRaw("status.latestReadyRevisionName", "")
	if ready := o.revisions.latestReady(); ready != "" {
		d.set("status.latestReadyRevisionName", ready)
	}
	o.showServing(d, "url", d.get("status.url").Str, func(t target) string {
		entry := &draft{json: []byte(t.encode(o.kind))}
		entry.set("revisionName", cmp.Or(t.revision, o.revisions.latestReady()))
		return string(entry.json)
	})
}

// showServing lists the traffic that is in effect. A tag gets an address of its own, made from the service's.
func (o object) showServing(d *draft, addressField, address string, encode func(target) string) {
	statuses := shapes[o.kind].trafficStatuses
	d.setRaw(statuses, "")
	for i, t := range o.serving {
		d.setRaw(statuses+".-1", encode(t))
		if t.tag != "" {
			d.set(fmt.Sprint(statuses, ".", i, ".", addressField), strings.Replace(address, "//", "//"+t.tag+"---", 1))
		}
	}
}

// failCondition marks the condition at a path, if there is one.
func (d *draft) failCondition(at, field, failure string) {
	if condition := d.get(at); condition.Type != gjson.Null {
		failed := &draft{json: []byte(condition.Raw)}
		failed.set(field, failure)
		failed.set("message", notReadyMessage)
		d.setRaw(at, string(failed.json))
	}
}
