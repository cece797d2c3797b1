// Package proxy stands between upstream and Cloud Run during the update of a protected
// resource. It makes the write conditional on the latest read, and has package carry add
// the fields that the pin lacks.
//
// Requests bear upstream's access token. So the proxy listens on loopback under a random
// path, passes on only the requests of an update that is under way, to upstream's own
// endpoint, and logs nothing. It has no credentials of its own.
package proxy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"
)

// A Proxy serves the updates of one provider configuration. Its methods may be called from any goroutine.
type Proxy struct {
	config          Config
	address, secret string
	server          *http.Server
	transport       *http.Transport

	mu      sync.Mutex
	updates map[Object]*Update
}

// silence takes the place of the log that net/http would write addresses to.
var silence = log.New(io.Discard, "", 0)

// Start listens on a loopback port until Close.
func Start(config Config) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		config: config, address: listener.Addr().String(), secret: rand.Text(), updates: map[Object]*Update{},
		// Like upstream's, this transport honours HTTPS_PROXY and the system's certificates.
		transport: http.DefaultTransport.(*http.Transport).Clone(),
	}
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ErrorLog: silence, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }()
	return p, nil
}

// Close ends every request.
func (p *Proxy) Close() {
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

// Endpoint returns the value of an API's Argument that leads upstream to the proxy.
func (p *Proxy) Endpoint(api API) string {
	return "http://" + p.address + "/" + p.secret + "/" + api.prefix
}

// Censor returns a writer for upstream's log that leaves out the proxy's random path.
func (p *Proxy) Censor(out io.Writer) io.Writer {
	return censor{out, strings.NewReplacer(p.secret, "runshim-proxy")}
}

type censor struct {
	out      io.Writer
	replacer *strings.Replacer
}

func (c censor) Write(line []byte) (int, error) {
	_, err := io.WriteString(c.out, c.replacer.Replace(string(line)))
	return len(line), err
}

// Begin lets the requests for an object through, until the update's End. If two resources
// stand for one object, the second waits for the first.
func (p *Proxy) Begin(ctx context.Context, object Object) (*Update, error) {
	kind, ok := kinds[object.Type]
	if !ok {
		return nil, fmt.Errorf("%s has no conditional update", object.Type)
	}
	u := &Update{proxy: p, object: object, kind: kind, path: kind.paths[0], ended: make(chan struct{})}
	for {
		p.mu.Lock()
		other, isTaken := p.updates[object]
		if !isTaken {
			p.updates[object] = u
		}
		p.mu.Unlock()
		if !isTaken {
			return u, nil
		}
		select {
		case <-other.ended:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// End must be called once for each Begin.
func (u *Update) End() {
	u.proxy.mu.Lock()
	defer u.proxy.mu.Unlock()
	delete(u.proxy.updates, u.object)
	close(u.ended)
}

// route returns the update that a request belongs to and the request's path from the endpoint, or nil.
func (p *Proxy) route(r *http.Request) (*Update, string) {
	secret, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if subtle.ConstantTimeCompare([]byte(secret), []byte(p.secret)) != 1 {
		return nil, ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for object, u := range p.updates {
		if path, ok := strings.CutPrefix(rest, object.fill(u.kind.api.prefix)); ok && u.expects(r.Method, path) {
			return u, path
		}
	}
	return nil, ""
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	u, path := p.route(r)
	if u == nil {
		// Upstream would take 404 to mean that the object is gone.
		http.Error(w, "runshim's proxy does not expect this request. "+wayAround, http.StatusForbidden)
		return
	}
	target, err := url.Parse(u.object.fill(p.config.endpoint(u.kind.api, path)) + path)
	if err != nil {
		fail(w, statusFinal, "the custom endpoint for Cloud Run is not a URL that runshim can read. "+wayAround)
		return
	}
	target.RawQuery = r.URL.RawQuery
	forwarder := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL, r.Out.Host = target, ""
			// Without this header, the transport unpacks the answer.
			r.Out.Header.Del("Accept-Encoding")
		},
		Transport: exchange{u, path},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			fail(w, statusOf(err), fmt.Sprintf("%s %q: %v", r.Method, target.Redacted(), err))
		},
		ErrorLog: silence,
	}
	forwarder.ServeHTTP(w, r)
}
