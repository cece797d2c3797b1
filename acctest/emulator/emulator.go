// Package emulator is a strict, stateful stand-in for the Cloud Run Admin API
// on loopback. It knows nothing of runshim: it models what Google's reference,
// the google provider's source and published plans say that the API does.
package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// The project and location that an incomplete Ref stands for, and the account
// that runs a container when none is given.
const (
	Project               = "demo-project"
	Location              = "us-central1"
	DefaultServiceAccount = projectNumber + "-compute@developer.gserviceaccount.com"

	projectNumber = "123456789012"
)

// The accounts that write: that of the API's clients, such as the provider, and that of gcloud and every outside edit.
const (
	ClientAccount  = "deployer@example.com"
	OutsideAccount = "pipeline@example.com"
)

// Ref names an object. An empty Project or Location is the package's constant.
type Ref struct {
	Kind     Kind
	Name     string
	Project  string
	Location string
}

func (r Ref) String() string { return fmt.Sprintf("%s %q", r.Kind, r.Name) }

func (r Ref) complete() Ref {
	r.Project = cmp.Or(r.Project, Project)
	r.Location = cmp.Or(r.Location, Location)
	return r
}

// Emulator is a running server. Its methods may be called from any goroutine.
type Emulator struct {
	server  *httptest.Server
	gcloud  http.Handler
	project *http.ServeMux
	closed  chan struct{}

	mu            sync.Mutex
	options       Options
	objects       map[Ref]object // by Ref.key
	creations     map[Ref]int    // how often an object of each name has been made
	alterations   map[Ref][]Alteration
	interruptions map[Ref][]Interruption
	rivals        map[Ref]func()
	requests      []Request
	failReads     bool
	outages       map[Ref]*outage
	hold          *Hold
}

// An object is never changed once stored, so snapshots can share it.
type object struct {
	json      []byte
	kind      Kind    // the view that json is in: that of the last write
	managedAs Kind    // the view that Refs names: that of the last write not by gcloud
	options   Options // as they were at the last write
	creation  int     // 1 for the first object of its name, 2 if that was deleted and made again
	stamp
	revisions  revisions
	executions executions
	policy     []byte
	readiness
	earlier readiness // as it was before the last write
}

// Start serves an empty project on a loopback port until Close.
func Start(options Options) *Emulator {
	e := &Emulator{
		options: options, closed: make(chan struct{}),
		objects: map[Ref]object{}, creations: map[Ref]int{},
		alterations: map[Ref][]Alteration{}, interruptions: map[Ref][]Interruption{}, outages: map[Ref]*outage{},
		rivals: map[Ref]func(){},
	}
	e.gcloud, e.project = e.gcloudRoutes(), e.projectRoutes()
	e.server = httptest.NewServer(http.HandlerFunc(e.serve))
	return e
}

// Close stops the server, failing any write that is being held.
func (e *Emulator) Close() {
	close(e.closed)
	e.server.Close()
}

// URL returns the server's address, without a trailing slash.
func (e *Emulator) URL() string { return e.server.URL }

// Environment returns the variables that point the google provider at the
// emulator, and every other connection at its refusing proxy.
func (e *Emulator) Environment() map[string]string {
	return map[string]string{
		"GOOGLE_CLOUD_RUN_CUSTOM_ENDPOINT":    e.URL() + "/v1/",
		"GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT": e.URL() + "/v2/",
		"GOOGLE_OAUTH_ACCESS_TOKEN":           "emulator-token",
		"GOOGLE_PROJECT":                      Project,
		"HTTPS_PROXY":                         e.URL(),
		"HTTP_PROXY":                          e.URL(),
		"GCE_METADATA_HOST":                   strings.TrimPrefix(e.URL(), "http://"),
	}
}

// SetOptions changes how later writes are stored.
func (e *Emulator) SetOptions(options Options) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.options = options
}

// Get returns an object as the API would, and whether it exists.
func (e *Emulator) Get(ref Ref) ([]byte, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	stored, err := e.load(ref.complete())
	return slices.Clone(stored.json), err == nil
}

// Refs returns every object's name, sorted.
func (e *Emulator) Refs() []Ref {
	e.mu.Lock()
	defer e.mu.Unlock()
	var refs []Ref
	for ref, stored := range e.objects {
		ref.Kind = stored.managedAs
		refs = append(refs, ref)
	}
	return slices.SortedFunc(slices.Values(refs), func(a, b Ref) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Project, b.Project), cmp.Compare(a.Location, b.Location))
	})
}

// Snapshot holds every object as it was at one moment.
type Snapshot struct{ objects map[Ref]object }

// Snapshot records the objects, for Restore on this emulator or another.
func (e *Emulator) Snapshot() Snapshot {
	e.mu.Lock()
	defer e.mu.Unlock()
	return Snapshot{maps.Clone(e.objects)}
}

// Restore replaces the objects with a snapshot's.
func (e *Emulator) Restore(snapshot Snapshot) {
	e.mu.Lock()
	defer e.mu.Unlock()
	clear(e.objects)
	for ref, stored := range snapshot.objects {
		e.objects[ref] = stored
		e.creations[ref] = max(e.creations[ref], stored.creation)
	}
}
