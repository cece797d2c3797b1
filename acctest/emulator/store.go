package emulator

import (
	"fmt"
	"regexp"
	"time"
)

// A write is the context in which a request's body becomes a stored object.
type write struct {
	Options
	stamp       // what the object gets
	ref         Ref
	previous    object // on creation, it has only its creation number
	alterations []Alteration
	isView      bool // it only shows the last write through the other version, and makes no revision
}

// A stamp counts an object's writes, and says who made the first and the last.
type stamp struct {
	writes            int64
	generation        int64 // behind writes only with Options.UncountedWrites
	etags             int64 // behind writes only with Options.UnmovedEtag
	creator, modifier string
}

// The clock ticks once a write, so that runs are repeatable.
func (w write) now() time.Time { return created.Add(time.Duration(w.writes) * time.Minute) }

var created = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

func (w write) uid() string { return fmt.Sprintf("uid-%s-%d", w.ref.Name, w.previous.creation) }

// url is a service's main address. Its middle stands for a hash of the project.
func (w write) url() string { return fmt.Sprintf("https://%s-h4sh-uc.a.run.app", w.ref.Name) }

func (w write) urls() []string {
	return []string{fmt.Sprintf("https://%s-%s.%s.run.app", w.ref.Name, projectNumber, w.ref.Location), w.url()}
}

// version returns the resource version of an object with a stamp or, on v2, its etag, which has quotes of its own.
func (w write) version(s stamp) string {
	if w.ref.Kind.isV2() {
		return fmt.Sprintf(`"v%d-%06d"`, w.previous.creation, s.etags)
	}
	return fmt.Sprintf("v%d-%06d", w.previous.creation, s.writes)
}

func (w write) checkVersion(sent string) error {
	current := w.version(w.previous.stamp)
	if sent == "" || sent == current || w.previous.writes == 0 || w.IgnoresEtag && w.ref.Kind.isV2() {
		return nil
	}
	return stale(w.ref, sent, current)
}

var (
	objectName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)
	domainName = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z]+$`)
)

func (e *Emulator) create(account string, ref Ref, body []byte) error {
	pattern := objectName
	if ref.Kind == DomainMapping {
		pattern = domainName
	}
	if !pattern.MatchString(ref.Name) {
		return invalid("%s is not validly named.", ref)
	}
	if _, ok := e.objects[ref.key()]; ok {
		return alreadyExists("%s already exists.", ref)
	}
	return e.store(account, ref, body)
}

// store replaces the whole object: what the body leaves out is gone.
func (e *Emulator) store(account string, ref Ref, body []byte) error {
	previous, err := e.load(ref)
	if _, exists := e.objects[ref.key()]; !exists {
		previous.creation = e.creations[ref.key()] + 1
	} else if err != nil {
		return err
	}
	w := write{Options: e.options, ref: ref, previous: previous, alterations: e.alterations[ref]}
	w.stamp = w.nextStamp(account, body)
	next := object{
		kind: ref.Kind, managedAs: ref.Kind, options: e.options, stamp: w.stamp,
		creation: previous.creation, policy: previous.policy, earlier: previous.readiness,
	}
	if next.json, next.revisions, err = w.admit(body); err != nil {
		return err
	}
	if next.executions, err = previous.executionsAfter(ref, next.json); err != nil {
		return err
	}
	next.readiness = next.reconcile()
	if next, err = next.withStatus(); err != nil {
		return err
	}
	e.objects[ref.key()] = next
	e.creations[ref.key()] = max(e.creations[ref.key()], next.creation)
	return nil
}

// admit returns what is stored for a body, and the revisions that then exist.
func (w write) admit(body []byte) ([]byte, revisions, error) {
	body, futureFields, err := liftFutureFields(body)
	if err != nil {
		return nil, nil, invalid("Invalid JSON payload received: %v", err)
	}
	w.alterations = append(futureFields, w.alterations...)
	admit, ok := map[Kind]func([]byte) ([]byte, revisions, error){
		Service:       w.service,
		Job:           w.job,
		WorkerPool:    w.workerPool,
		ServiceV1:     w.serviceV1,
		jobV1:         w.jobV1,
		DomainMapping: w.domainMapping,
	}[w.ref.Kind]
	if !ok {
		return nil, nil, invalid("%q is not a kind of object.", w.ref.Kind)
	}
	stored, revisions, err := admit(body)
	if err != nil {
		return nil, nil, err
	}
	stored, err = alter(w.ref, stored, w.alterations)
	return stored, revisions, err
}

func (e *Emulator) read(ref Ref) ([]byte, error) {
	stored, err := e.load(ref)
	return stored.json, err
}
