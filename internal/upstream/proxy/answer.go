package proxy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
)

// Switch says how to do without the proxy.
const Switch = `add disable = ["proxy"] to the runshim block, or set RUNSHIM_DISABLE=proxy`

const wayAround = "To write without the proxy, " + Switch

// statusFinal is the status of an error that upstream must not retry. Cloud Run does not use it.
const statusFinal = http.StatusFailedDependency

// An answer is Cloud Run's, with its body read.
type answer struct {
	*http.Response
	body []byte
}

func (p *Proxy) send(r *http.Request) (answer, error) {
	response, err := p.transport.RoundTrip(r)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.Header.Get("Location") != "" && response.StatusCode/100 == 3 {
		// Upstream would follow it, and write with no condition.
		return answer{}, errors.New("the endpoint redirects to another address, where runshim's proxy does not follow. " +
			"Make that address the custom endpoint. " + wayAround)
	}
	body, err := io.ReadAll(response.Body)
	return answer{response, body}, err
}

func (a answer) response() *http.Response {
	a.Header.Del("Content-Length")
	a.Body, a.ContentLength = io.NopCloser(bytes.NewReader(a.body)), int64(len(a.body))
	return a.Response
}

func (a answer) code() string    { return gjson.GetBytes(a.body, "error.status").Str }
func (a answer) message() string { return gjson.GetBytes(a.body, "error.message").Str }

// isConflict reports whether a write was refused for its version. Google documents ABORTED
// for that. A refusal that only looks like it counts once for each version: if the object
// has not changed by the next try, the cause is another, and the user has to see it.
func (a answer) isConflict(wasRefusedBefore bool) bool {
	switch {
	case a.code() == "ALREADY_EXISTS" || strings.Contains(a.message(), "Revision named"):
		return false
	case a.code() == "ABORTED":
		return true
	}
	looksLikeIt := a.StatusCode == http.StatusConflict || a.StatusCode == http.StatusPreconditionFailed ||
		a.code() == "FAILED_PRECONDITION" && a.namesEtag()
	return looksLikeIt && !wasRefusedBefore
}

func (a answer) namesEtag() bool { return strings.Contains(strings.ToLower(a.message()), "etag") }

// final returns a refusal in a form that upstream does not retry.
func (a answer) final() answer {
	a.body = errorBody(statusFinal, fmt.Sprintf("googleapi: Error %d: %s", a.StatusCode, cmp.Or(a.message(), string(a.body))))
	a.StatusCode = statusFinal
	return a
}

// advice returns what to tell the user of a refused request, or "" if upstream's own would have fared no better.
func (a answer) advice(copied []string) string {
	if a.namesEtag() {
		copied = append(copied, "etag")
	}
	if len(copied) == 0 {
		return ""
	}
	return "runshim added these fields of the live object to the request, because your version of the provider does not send them:\n\n  " +
		strings.Join(copied, "\n  ") + "\n\n" +
		"If the error is about one of them, change it outside Terraform, or upgrade the provider and configure it. " +
		"To send the update without them, which resets them, " + Switch + "."
}

// statusOf returns the status for a request that got no answer. Upstream retries where it
// would have done so itself.
func statusOf(err error) int {
	network, ok := errors.AsType[net.Error](err)
	if ok && network.Timeout() || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return http.StatusBadGateway
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsTemporary {
		return http.StatusBadGateway
	}
	return statusFinal
}

func fail(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(errorBody(status, message))
}

// errorBody words an error as Google's APIs do.
func errorBody(status int, message string) []byte {
	quoted, _ := json.Marshal(message) // Any text can be encoded.
	return fmt.Appendf(nil, `{"error":{"code":%d,"message":%s}}`, status, quoted)
}
