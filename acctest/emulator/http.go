package emulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"google.golang.org/grpc/codes"
)

// Request is one call to the API, in the order answered.
type Request struct {
	Method string
	Ref    Ref
	Verb   string // "getIamPolicy" or "setIamPolicy"; empty for a call on the object itself
	Body   []byte
	Status int
	// Stale says that the write got 409 for its etag or resource version, and not for a name.
	Stale bool
}

// IsWrite reports whether the call tried to create, update or delete the object.
func (r Request) IsWrite() bool { return r.Method != http.MethodGet && r.Verb == "" }

// IsRead reports whether the call tried to read the object.
func (r Request) IsRead() bool { return r.Method == http.MethodGet && r.Verb == "" }

// Reads counts the calls that read an object.
func Reads(requests []Request, ref Ref) int {
	var n int
	for _, r := range requests {
		if r.Ref == ref.complete() && r.IsRead() {
			n++
		}
	}
	return n
}

// Requests returns the calls answered so far. Outside edits are not among them.
func (e *Emulator) Requests() []Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.requests)
}

const namePattern = `(?:/(?P<name>[^/:]+))?`

func locationRoute(prefix, collection, verb string) *regexp.Regexp {
	return regexp.MustCompile(`^` + prefix + `/projects/(?P<project>[^/]+)/locations/(?P<location>[^/]+)/` + collection + namePattern + verb + `$`)
}

// The provider adds "apis/" itself from 3.x on; at first it was part of the endpoint.
func namespaceRoute(group, collection string) *regexp.Regexp {
	return regexp.MustCompile(`^/v1/(?:apis/)?` + regexp.QuoteMeta(group) + `/v1/namespaces/(?P<project>[^/]+)/` + collection + namePattern + `$`)
}

const iamVerb = `(?::(?P<verb>[gs]etIamPolicy))`

var routes = []struct {
	pattern     *regexp.Regexp
	kind        Kind
	idParameter string
}{
	{locationRoute("/v2", "services", iamVerb+"?"), Service, "serviceId"},
	{locationRoute("/v2", "jobs", iamVerb+"?"), Job, "jobId"},
	{locationRoute("/v2", "workerPools", iamVerb+"?"), WorkerPool, "workerPoolId"},
	{locationRoute("/v1/v1", "services", iamVerb), ServiceV1, ""},
	{namespaceRoute("serving.knative.dev", "services"), ServiceV1, ""},
	{namespaceRoute("domains.cloudrun.com", "domainmappings"), DomainMapping, ""},
}

func (e *Emulator) serve(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, GcloudPrefix) {
		e.gcloud.ServeHTTP(w, r)
		return
	}
	if _, pattern := e.project.Handler(r); pattern != "" && !r.URL.IsAbs() {
		e.project.ServeHTTP(w, r)
		return
	}
	reply, err := e.handle(r)
	respond(w, reply, err)
}

func respond(w http.ResponseWriter, reply []byte, err error) {
	status := statusOf(err)
	if err != nil {
		refusal := &Error{status, "INTERNAL", err.Error()}
		errors.As(err, &refusal)
		reply, _ = json.Marshal(map[string]*Error{"error": refusal})
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func statusOf(err error) int {
	if err == nil {
		return http.StatusOK
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return http.StatusInternalServerError
}

func (e *Emulator) handle(r *http.Request) ([]byte, error) {
	if r.Method == http.MethodConnect || r.URL.IsAbs() {
		return nil, denied("The emulator forwards nothing.")
	}
	request, err := parse(r)
	if err != nil {
		return nil, err
	}
	if request.Method == http.MethodPost && r.URL.Query().Get("validateOnly") == "true" {
		return e.validate(request)
	}
	if request.IsWrite() {
		if err := e.waitForRelease(r.Context()); err != nil {
			return nil, err
		}
	}
	interruption := e.takeInterruption(request)
	if interruption.Before != nil {
		interruption.Before()
	}
	if rival := e.rivalOf(request); rival != nil {
		rival()
	}
	if interruption.Then != nil {
		defer interruption.Then()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	var reply []byte
	if err = interruption.refusal(); err == nil {
		reply, err = e.answer(request, interruption)
	}
	request.Status = statusOf(err)
	if refusal, ok := errors.AsType[*Error](err); ok {
		request.Stale = refusal.Status == aborted
	}
	e.requests = append(e.requests, request)
	return reply, err
}

func parse(r *http.Request) (Request, error) {
	for _, route := range routes {
		match := route.pattern.FindStringSubmatch(r.URL.Path)
		if match == nil {
			continue
		}
		if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") {
			return Request{}, &Error{http.StatusUnauthorized, "UNAUTHENTICATED", "The request has no access token."}
		}
		if r.URL.Query().Has("updateMask") {
			return Request{}, invalid("The emulator does not model updateMask.")
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return Request{}, err
		}
		part := func(name string) string {
			if i := route.pattern.SubexpIndex(name); i >= 0 {
				return match[i]
			}
			return ""
		}
		request := Request{Method: r.Method, Verb: part("verb"), Body: body,
			Ref: refInURL(route.kind, part("name"), part("project"), part("location"))}
		isCreate := request.Method == http.MethodPost && request.Verb == ""
		switch {
		case isCreate != (request.Ref.Name == ""):
			return Request{}, notFound(r.URL)
		case isCreate && route.kind.isV2():
			request.Ref.Name = r.URL.Query().Get(route.idParameter)
		case isCreate:
			request.Ref.Name = gjson.GetBytes(body, "metadata.name").Str
		}
		if !route.kind.isV2() {
			request.Ref.Location = Location // v1 carries the location in the host name
		}
		return request, nil
	}
	return Request{}, notFound(r.URL)
}

// refInURL takes the project's number for its name, as the API does.
func refInURL(kind Kind, name, project, location string) Ref {
	if project == projectNumber {
		project = Project
	}
	return Ref{kind, name, project, location}.complete()
}

func (e *Emulator) answer(r Request, interruption Interruption) ([]byte, error) {
	kind := r.Ref.Kind
	if r.Method == http.MethodGet {
		if err := e.readFault(r); err != nil {
			return nil, err
		}
	}
	if r.Method == http.MethodPost && r.Verb == "" {
		if err := e.create(ClientAccount, r.Ref, r.Body); err != nil {
			return nil, err
		}
		return e.finishWrite(r.Ref, interruption)
	}
	stored, err := e.load(r.Ref)
	switch {
	case err != nil:
		return nil, err
	case r.Verb == "getIamPolicy" && r.Method == http.MethodGet:
		return stored.iamPolicy(), nil
	case r.Verb == "setIamPolicy" && r.Method == http.MethodPost:
		return e.setIAMPolicy(r.Ref, r.Body)
	case r.Verb != "":
	case r.Method == http.MethodGet:
		return stored.json, nil
	case r.Method == http.MethodDelete:
		delete(e.objects, r.Ref.key())
		stored.failed = false
		return writeReply(r.Ref, stored)
	case r.Method == http.MethodPatch && kind.isV2(), r.Method == http.MethodPut && kind == ServiceV1:
		if err := e.update(r, stored); err != nil {
			return nil, err
		}
		return e.finishWrite(r.Ref, interruption)
	}
	return nil, &Error{http.StatusMethodNotAllowed, "UNIMPLEMENTED", fmt.Sprintf("%s does not take %s.", r.Ref, r.Method)}
}

// update stores a client's update. The modes that act here leave outside edits alone.
func (e *Emulator) update(r Request, stored object) error {
	if e.options.RefusesSentBack {
		if err := refuseSentBack(r.Ref.Kind, r.Body); err != nil {
			return err
		}
	}
	body := r.Body
	if e.options.KeepsOmitted {
		body = keepOmitted(r.Ref.Kind, body, stored.json)
	}
	return e.store(ClientAccount, r.Ref, body)
}

// finishWrite answers a client's create or update that has landed.
func (e *Emulator) finishWrite(ref Ref, interruption Interruption) ([]byte, error) {
	if o := e.outages[ref]; o != nil {
		o.written = true
	}
	if interruption.NotReady {
		if err := e.failLastWrite(ref); err != nil {
			return nil, err
		}
	}
	return writeReply(ref, e.objects[ref.key()])
}

// writeReply returns the object on v1, and on v2 a finished operation that holds it or its failure.
func writeReply(ref Ref, stored object) ([]byte, error) {
	if !ref.Kind.isV2() {
		return stored.json, nil
	}
	operation := fmt.Sprintf(`"name":"projects/%s/locations/%s/operations/%s-%d","done":true`, ref.Project, ref.Location, ref.Name, stored.writes)
	if stored.failed {
		return fmt.Appendf(nil, `{%s,"error":{"code":%d,"message":%q}}`, operation, codes.FailedPrecondition, notReadyMessage), nil
	}
	response, err := sjson.SetBytes(stored.json, `\@type`, "type.googleapis.com/google.cloud.run.v2."+v2Names[ref.Kind].message)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{%s,"response":%s}`, operation, response), nil
}
