package proxy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// Go sends requests for these names through HTTPS_PROXY, and they stand for loopback.
const (
	hostV2 = "run.localhost"
	hostV1 = "us-central1-run.localhost"
)

func TestHTTPSProxyIsHonoured(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{Plain: true})
	p.apply(0, "created")
	p.addUnknownField()

	certificate, file := selfSigned(t)
	gateway := &gateway{}
	api := httptest.NewUnstartedServer(gateway.onlyTunnelled(t, p.front()))
	api.TLS, api.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{certificate}}, true
	api.StartTLS()
	defer api.Close()
	gateway.api = api.Listener.Addr().String()
	server := httptest.NewServer(gateway)
	defer server.Close()

	_, port, _ := net.SplitHostPort(gateway.api)
	p.Setenv(variableV1, "https://{{location}}-run.localhost:"+port+"/v1/")
	p.Setenv(variableV2, "https://"+hostV2+":"+port+"/v2/")
	p.Setenv("HTTPS_PROXY", server.URL)
	p.Setenv("HTTP_PROXY", server.URL)
	p.Setenv("SSL_CERT_FILE", file)
	p.apply(0, "edited")
	p.Live("env.MODE", "edited")
	p.Live(unknownField, "kept")
	lacks(t, "what HTTPS_PROXY and HTTP_PROXY were asked for", strings.Join(gateway.asked(), " "), "127.0.0.1")
}

// A gateway is a company's proxy. It opens tunnels to the API, and refuses all else.
type gateway struct {
	api string

	mu    sync.Mutex
	hosts []string
	// tunnels holds the addresses from which its tunnels reach the API.
	tunnels []string
}

func (g *gateway) asked() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.hosts)
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.hosts = append(g.hosts, r.Host)
	if host := r.URL.Hostname(); r.Method != http.MethodConnect || host != hostV1 && host != hostV2 {
		http.Error(w, "refused", http.StatusForbidden)
		return
	}
	api, err := net.Dial("tcp", g.api)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	g.tunnels = append(g.tunnels, api.LocalAddr().String())
	client, _, _ := w.(http.Hijacker).Hijack()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go pipe(api, client)
	go pipe(client, api)
}

func (g *gateway) onlyTunnelled(t *testing.T, api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		if !slices.Contains(g.tunnels, r.RemoteAddr) {
			t.Errorf("%s %s went past HTTPS_PROXY", r.Method, r.URL)
		}
		g.mu.Unlock()
		api.ServeHTTP(w, r)
	})
}

// selfSigned returns a certificate for both hosts, and a file by which a client trusts it.
func selfSigned(t *testing.T) (tls.Certificate, string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	rt.Must(t, err)
	template := &x509.Certificate{DNSNames: []string{hostV1, hostV2}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	rt.Must(t, err)
	file := filepath.Join(t.TempDir(), "roots.pem")
	rt.Write(t, file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, file
}
