package emulator

import "fmt"

const notReadyMessage = "The revision is not ready and cannot serve traffic. The user-provided container failed to start."

// unready describes an object whose last write landed and then failed. Any later write succeeds.
type unready struct {
	lastReady string // the last revision that became ready, if any did
}

func (o object) lastReadyRevision() string {
	switch {
	case o.unready != nil:
		return o.unready.lastReady
	case len(o.revisions) == 0:
		return ""
	}
	return o.revisions.latest()
}

// showUnready returns the object with its failure, if it has one, in its status.
func (o object) showUnready(ref Ref) (object, error) {
	if o.unready == nil {
		return o, nil
	}
	d := &draft{json: o.json}
	revisionPath, revision := "status.latestReadyRevisionName", o.unready.lastReady
	if ref.Kind.isV2() {
		d.set("terminalCondition.state", "CONDITION_FAILED")
		d.set("terminalCondition.message", notReadyMessage)
		revisionPath, revision = "latestReadyRevision", fmt.Sprintf("%s/revisions/%s", d.get("name").Str, revision)
	} else {
		d.set("status.conditions.0.status", "False")
		d.set("status.conditions.0.message", notReadyMessage)
	}
	if o.unready.lastReady == "" {
		d.setRaw(revisionPath, "")
	} else {
		d.set(revisionPath, revision)
	}
	o.json = d.json
	return o, d.err
}
