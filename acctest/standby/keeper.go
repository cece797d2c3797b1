// Package standby keeps upstream running between the commands of a test.
//
// A CLI starts its provider several times for each command, and decodes the
// schema of a thousand types. That is most of what an acceptance test costs. So
// under -short it launches a small stub, and a Keeper passes the calls on to a
// real upstream process that an earlier launch has left idle.
package standby

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"runshim/internal/upstream"
)

const (
	// Stub is the Go package of the stub. Link it with -X main.pin=VERSION.
	Stub = "runshim/acctest/standby/stub"
	// Variable tells the stub where its keeper's socket is.
	Variable = "STANDBY_SOCKET"
)

// A Keeper runs one upstream binary for one workspace.
type Keeper struct {
	binary   string
	listener net.Listener
	launches atomic.Int64

	mu      sync.Mutex
	started []*upstream.Process
	idle    map[string][]*upstream.Process // by the variables that upstream reads
}

// Start listens for stubs on a socket. It starts upstream only when a call needs it.
func Start(binary, socket string) (*Keeper, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	k := &Keeper{binary: binary, listener: listener, idle: map[string][]*upstream.Process{}}
	go func() {
		for stub, err := listener.Accept(); err == nil; stub, err = listener.Accept() {
			go func() {
				if err := k.serve(stub); err != nil {
					_, _ = fmt.Fprintln(stub, err) // shown as a failed handshake
				}
				_ = stub.Close()
			}()
		}
	}()
	return k, nil
}

// Socket is the value for Variable.
func (k *Keeper) Socket() string { return k.listener.Addr().String() }

// Close ends every upstream process.
func (k *Keeper) Close() {
	_ = k.listener.Close()
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, process := range k.started {
		process.Close()
	}
}

// serve is the provider for as long as a stub lives.
func (k *Keeper) serve(stub net.Conn) error {
	var environ []string
	if err := json.NewDecoder(stub).Decode(&environ); err != nil {
		return err
	}
	if logging := lookUp(environ, "TF_LOG"); logging != "" {
		return fmt.Errorf("with TF_LOG=%s, upstream's log would be missing: set rig.Setup.Plain", logging)
	}
	dir := cmp.Or(lookUp(environ, "PLUGIN_UNIX_SOCKET_DIR"), filepath.Dir(k.Socket()))
	listener, err := net.Listen("unix", filepath.Join(dir, fmt.Sprint("plugin", k.launches.Add(1))))
	if err != nil {
		return err
	}

	l := &launch{keeper: k, environ: environ, hangUp: stub.Close}
	defer l.release()
	server := grpc.NewServer(grpc.UnknownServiceHandler(l.handle), grpc.WaitForHandlers(true))
	defer server.Stop()
	go func() { _ = server.Serve(listener) }()
	_, _ = fmt.Fprintf(stub, "1|%d|unix|%s|grpc|\n", upstream.Handshake.ProtocolVersion, listener.Addr())
	_, _ = io.Copy(io.Discard, stub)
	return nil
}

func lookUp(environ []string, name string) string {
	for _, entry := range environ {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// lease returns a process that no other launch is using, as each provider
// configuration needs its own, and a function that gives it back.
func (k *Keeper) lease(environ []string) (*upstream.Process, func()) {
	key := strings.Join(slices.DeleteFunc(slices.Sorted(slices.Values(environ)), func(entry string) bool {
		return !strings.HasPrefix(entry, "GOOGLE_")
	}), "\n")

	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.idle[key]) == 0 {
		process := upstream.Prepare(k.binary, environ, io.Discard, time.Minute)
		k.started, k.idle[key] = append(k.started, process), []*upstream.Process{process}
	}
	process := k.idle[key][0]
	k.idle[key] = k.idle[key][1:]
	return process, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.idle[key] = append(k.idle[key], process)
	}
}
