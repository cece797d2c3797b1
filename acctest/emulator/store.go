package emulator

import (
	"fmt"
	"regexp"
	"time"
)

const caller = "deployer@example.com"

// A write is the context in which a request's body becomes a stored object.
type write struct {
	Options
	ref         Ref
	previous    object // on creation, it has only its creation number
	alterations []Alteration
}

func (w write) generation() int64 { return w.previous.generation + 1 }

// The clock ticks once a generation, so that runs are repeatable.
func (w write) now() time.Time { return created.Add(time.Duration(w.generation()) * time.Minute) }

var created = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

func (w write) uid() string { return fmt.Sprintf("uid-%s-%d", w.ref.Name, w.previous.creation) }

func (w write) url() string {
	return fmt.Sprintf("https://%s-%s.%s.run.app", w.ref.Name, projectNumber, w.ref.Location)
}

// version is an etag or a resource version.
func (w write) version(generation int64) string {
	return fmt.Sprintf("v%d-%06d", w.previous.creation, generation)
}

func (w write) checkVersion(sent string) error {
	if current := w.version(w.previous.generation); sent != "" && w.previous.generation > 0 && sent != current {
		return stale(w.ref, sent, current)
	}
	return nil
}

var (
	objectName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)
	domainName = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z]+$`)
)

func (e *Emulator) create(ref Ref, body []byte) error {
	pattern := objectName
	if ref.Kind == DomainMapping {
		pattern = domainName
	}
	if !pattern.MatchString(ref.Name) {
		return invalid("%s is not validly named.", ref)
	}
	if _, ok := e.objects[ref]; ok {
		return alreadyExists("%s already exists.", ref)
	}
	return e.store(ref, body)
}

// store replaces the whole object: what the body leaves out is gone.
func (e *Emulator) store(ref Ref, body []byte) error {
	previous, exists := e.objects[ref]
	if !exists {
		previous.creation = e.creations[ref] + 1
	}
	w := write{e.options, ref, previous, e.alterations[ref]}
	admit, ok := map[Kind]func([]byte) ([]byte, revisions, error){
		Service:       w.service,
		Job:           w.job,
		WorkerPool:    w.workerPool,
		ServiceV1:     w.serviceV1,
		DomainMapping: w.domainMapping,
	}[ref.Kind]
	if !ok {
		return invalid("%q is not a kind of object.", ref.Kind)
	}
	stored, revisions, err := admit(body)
	if err != nil {
		return err
	}
	if stored, err = alter(ref, stored, w.alterations); err != nil {
		return err
	}
	e.objects[ref] = object{stored, previous.creation, w.generation(), revisions, previous.policy}
	e.creations[ref] = max(e.creations[ref], previous.creation)
	return nil
}
