package shim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/grpc"

	"runshim/internal/upstream"
	"runshim/internal/upstream/proxy"
)

// A writer is a second upstream process, whose Cloud Run endpoints are runshim's proxy. It
// makes the updates of protected resources, and is started at the first of them. So a plan
// neither waits for the proxy nor depends on it.
type writer struct {
	stderr io.Writer
	// configuration is the Configure request that the first process got.
	configuration atomic.Pointer[frame]

	starting sync.Once
	// err says why it did not start.
	err error

	mu      sync.Mutex
	proxy   *proxy.Proxy
	process *upstream.Process
	// conn is nil until the process is configured.
	conn *grpc.ClientConn
	// isStopped is set once Terraform has been interrupted, or is done.
	isStopped bool
}

var errStopped = errors.New("the run was interrupted")

// startWriter starts the writer unless that has been done, and waits until it is configured.
func (s *server) startWriter(ctx context.Context) error {
	w := &s.writer
	// All updates share the process, so it must outlive the call that happens to start it.
	w.starting.Do(func() { w.err = s.launchWriter(context.WithoutCancel(ctx)) })
	if w.err != nil && !errors.Is(w.err, errStopped) {
		return fmt.Errorf("runshim cannot start its proxy for updates, with a second process of the provider: %w\n\n"+
			"To write without the proxy, %s", w.err, proxy.Switch)
	}
	return w.err
}

func (s *server) launchWriter(ctx context.Context) error {
	w := &s.writer
	first, err := s.upstream()
	if err != nil {
		return err
	}
	request := w.configuration.Load()
	if request == nil {
		return errors.New("the provider has not been configured")
	}
	arguments, err := decodeArguments(configure, *request)
	if err != nil {
		return err
	}
	if err := w.prepare(first.Process, proxy.Config{Arguments: arguments.texts(), Getenv: os.Getenv}); err != nil {
		return err
	}
	s.log.Debug("runshim starts a second upstream process, for updates through its proxy")
	conn, err := w.process.Conn(ctx)
	if err != nil {
		return err
	}
	if schema, err := s.upstreamSchema(ctx); err != nil || !needsNoSchemaCall(schema) {
		if _, err := invokeOn(ctx, conn, getSchema, nil); err != nil {
			return err
		}
	}
	if err := w.configure(ctx, conn, arguments); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isStopped {
		return errStopped
	}
	w.conn = conn
	return nil
}

// prepare starts the proxy, and prepares the process.
func (w *writer) prepare(first *upstream.Process, config proxy.Config) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isStopped {
		return errStopped
	}
	if w.proxy, err = proxy.Start(config); err == nil {
		w.process = first.Twin(w.proxy.Censor(w.stderr))
	}
	return err
}

// configure sends the first process's configuration, with the proxy for Cloud Run's endpoints.
func (w *writer) configure(ctx context.Context, conn *grpc.ClientConn, arguments encodedArguments) error {
	for _, api := range proxy.APIs() {
		// A pin from before API v2 has no argument for it.
		if _, ok := arguments[api.Argument]; ok {
			arguments[api.Argument], _ = msgpack.Marshal(w.proxy.Endpoint(api)) // Any text can be encoded.
		}
	}
	encoded, err := arguments.putIn(configure, *w.configuration.Load())
	if err != nil {
		return err
	}
	if encoded, err = invokeOn(ctx, conn, configure, encoded); err != nil {
		return err
	}
	reply, err := newReply(configure).decode(encoded)
	if err != nil {
		return err
	}
	return reply.err()
}

// invoke is the writer's invoker. It may be called once startWriter has succeeded.
func (w *writer) invoke(ctx context.Context, call string, request frame) (frame, error) {
	return invokeOn(ctx, w.conn, call, request)
}

// stop tells both processes that Terraform has been interrupted.
func (s *server) stop(ctx context.Context, request frame) (frame, error) {
	w := &s.writer
	w.mu.Lock()
	conn := w.conn
	w.isStopped = true
	w.mu.Unlock()
	if conn != nil {
		// If it has died, the update that it was making says so.
		_, _ = invokeOn(ctx, conn, stopProvider, request)
	}
	return s.invoke(ctx, stopProvider, request)
}

func (w *writer) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isStopped = true
	if w.process != nil {
		w.process.Close()
		w.proxy.Close()
	}
}
