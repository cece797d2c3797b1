package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"runshim/internal/upstream/carry"
)

// An Update is the reads and writes of one object in one apply.
type Update struct {
	proxy  *Proxy
	object Object
	kind   kind
	ended  chan struct{}

	mu sync.Mutex
	// live is the object's JSON as the latest Read found it, or nil.
	live      []byte
	isReading bool
	// try is nil but during a Write.
	try *try
	// path is the one by which upstream last asked for the object.
	path string
	// refusedVersion is the object's version in the latest write that ended in a conflict.
	refusedVersion string
}

// A try is one Write, in which upstream may send its request several times.
type try struct {
	plan carry.Plan
	Result
	// operation is the path at which upstream waits for a v2 write to finish.
	operation string
}

// A Result is what the proxy saw of a Write.
type Result struct {
	// Conflict says that Cloud Run refused the write because the object had changed since the Read.
	Conflict bool
	// Unanswered says that a request got no answer, or a server error. It may have been
	// carried out all the same, and so be the cause of a conflict.
	Unanswered bool
	// Advice goes with upstream's error, if the cause may be a field that the proxy added.
	Advice string
}

// Read calls a function that has upstream read the object, and keeps the JSON that upstream got.
// It reports whether there was any.
func (u *Update) Read(read func()) bool {
	u.locked(func() { u.live, u.isReading = nil, true })
	read()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.isReading = false
	return u.live != nil
}

// Write calls a function that has upstream update the object. The request is completed from
// the latest Read, and is conditional on it. After a conflict, upstream gives up at once.
func (u *Update) Write(plan carry.Plan, write func()) Result {
	current := &try{plan: plan}
	u.locked(func() { u.try = current })
	write()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.try = nil
	return current.Result
}

func (u *Update) locked(f func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	f()
}

// expects reports whether upstream has reason to send a request now.
func (u *Update) expects(method, path string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	isWriting := u.try != nil && !u.try.Conflict
	if !slices.ContainsFunc(u.kind.paths, func(template string) bool { return u.object.fill(template) == path }) {
		return isWriting && method == http.MethodGet && path != "" && path == u.try.operation
	}
	u.path = path
	return method == http.MethodGet && (u.isReading || isWriting) || method == u.kind.api.update && isWriting
}

// An exchange is one request of an update, for a path from the endpoint.
type exchange struct {
	*Update
	path string
}

// RoundTrip passes the request on, and returns the answer that upstream is to get.
func (e exchange) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		return e.write(r)
	}
	a, err := e.proxy.send(r)
	if err != nil {
		return nil, err
	}
	e.locked(func() {
		if e.isReading && a.StatusCode == http.StatusOK {
			e.live = a.body
		}
	})
	return a.response(), nil
}

func (u *Update) write(r *http.Request) (*http.Response, error) {
	var current *try
	var live []byte
	u.locked(func() { current, live = u.try, u.live })
	if current == nil || live == nil {
		return nil, errors.New("nothing was sent, since runshim's proxy saw no read of the object. " + wayAround)
	}
	version := gjson.GetBytes(live, u.kind.api.version).Str
	body, copied, err := u.bodyOf(r, current.plan, live, version)
	if err != nil {
		return nil, fmt.Errorf("nothing was sent, since %w. %s", err, wayAround)
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	a, err := u.proxy.send(r)

	u.mu.Lock()
	defer u.mu.Unlock()
	current.Advice = ""
	if err != nil {
		current.Unanswered = true
		return nil, err
	}
	switch {
	case a.StatusCode >= http.StatusInternalServerError:
		current.Unanswered = true
	case a.StatusCode == http.StatusOK:
		current.operation = gjson.GetBytes(a.body, "name").Str
	case a.isConflict(version == u.refusedVersion):
		current.Conflict, u.refusedVersion = true, version
		return a.final().response(), nil
	case a.StatusCode == http.StatusConflict:
		// On v1, upstream would send the same request again until its timeout.
		return a.final().response(), nil
	case a.StatusCode == http.StatusBadRequest || a.StatusCode == http.StatusForbidden:
		current.Advice = a.advice(copied)
	}
	return a.response(), nil
}

// bodyOf returns the body to send for upstream's, and the paths of the fields that were copied into it.
func (u *Update) bodyOf(r *http.Request, plan carry.Plan, live []byte, version string) ([]byte, []string, error) {
	if r.Body == nil {
		return nil, nil, errors.New("upstream's request is empty")
	}
	sent, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, nil, err
	}
	body, copied, err := plan.Complete(live, sent)
	if err == nil && version != "" {
		body, err = sjson.SetBytes(body, u.kind.api.version, version)
	}
	return body, copied, err
}

// Reword returns an error of upstream's as it would read without the proxy.
func (u *Update) Reword(text string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	api := u.kind.api
	endpoint := u.proxy.config.endpoint(api, u.path)
	return strings.NewReplacer(
		u.object.fill(u.proxy.Endpoint(api)), u.object.fill(endpoint),
		fmt.Sprintf("googleapi: Error %d: ", statusFinal), "",
	).Replace(text)
}
