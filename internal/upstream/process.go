// Package upstream runs the real provider as a child process, and keeps its
// schema on disk.
package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Handshake is how Terraform and a provider recognise each other.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  5,
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// Plugins is the plugin set of both sides. It registers no service: calls
// travel as bytes.
var Plugins = plugin.PluginSet{"provider": bare{}}

type bare struct{ plugin.NetRPCUnsupportedPlugin }

func (bare) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

func (bare) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// Window is the flow-control window of both connections. It takes a schema in
// one go, and a fixed size spares the pings that gRPC would probe for one with.
const Window = 16 << 20

// A Process is upstream's binary, which is started when it is first needed.
// Terraform starts a provider once just for its schema, and the cache can answer that.
type Process struct {
	binary  string
	environ []string
	timeout time.Duration
	once    sync.Once
	start   func()
	kill    context.CancelFunc
	started chan struct{}
	stderr  *relay

	// These are set before started is closed.
	conn    *grpc.ClientConn
	err     error
	cleanUp []func()
}

// Prepare starts nothing yet. The binary's stderr will go to the writer in whole lines.
func Prepare(binary string, environ []string, stderr io.Writer, timeout time.Duration) *Process {
	ctx, kill := context.WithCancel(context.Background())
	p := &Process{binary: binary, environ: environ, timeout: timeout, kill: kill, started: make(chan struct{}), stderr: &relay{out: stderr}}
	p.start = func() {
		go onLastingThread(ctx, func() {
			defer close(p.started)
			if err := p.launch(ctx); err != nil {
				p.err = fmt.Errorf("%s did not start as a protocol 5 provider: %w%s\n\n"+
					"Run init to install the provider again, or set RUNSHIM_UPSTREAM (RUNSHIM_UPSTREAM_BETA for google-beta) to a working binary",
					binary, err, p.stderr.lastWords())
			}
		})
	}
	return p
}

// Twin prepares another process of the same binary, with the same environment.
func (p *Process) Twin(stderr io.Writer) *Process {
	return Prepare(p.binary, p.environ, stderr, p.timeout)
}

// Conn starts the process if need be, and waits until it listens.
func (p *Process) Conn(ctx context.Context) (*grpc.ClientConn, error) {
	p.once.Do(p.start)
	select {
	case <-p.started:
		return p.conn, p.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close ends the process and waits until its stderr has been passed on. It
// kills at once: Terraform has had every answer by now, and would kill runshim
// if a polite request took two seconds.
func (p *Process) Close() {
	p.kill()
	p.once.Do(func() {
		p.err = errors.New("runshim is shutting down")
		close(p.started)
	})
	<-p.started
	for _, f := range p.cleanUp {
		f()
	}
}

var errNotPrivate = errors.New("it listens outside its private folder")

// launch prefers a socket in a folder that only this user can enter, which
// spares a TLS handshake and the encryption of every message. Anything else
// gets mutual TLS.
func (p *Process) launch(ctx context.Context) error {
	if dir := privateDir(); dir != "" {
		err := p.connect(ctx, dir)
		p.cleanUp = append(p.cleanUp, func() { _ = os.RemoveAll(dir) })
		if !errors.Is(err, errNotPrivate) {
			return err
		}
	}
	return p.connect(ctx, "")
}

func (p *Process) connect(ctx context.Context, dir string) error {
	cmd := exec.CommandContext(ctx, p.binary)
	cmd.Env = childEnv(p.environ, dir)
	prepareTie(cmd)
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  Handshake,
		Plugins:          Plugins,
		Cmd:              cmd,
		SkipHostEnv:      true,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         dir == "",
		StartTimeout:     p.timeout,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
		Stderr:           p.stderr,
		SyncStdout:       p.stderr.out,
		SyncStderr:       p.stderr.out,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithNoProxy(),
			grpc.WithInitialWindowSize(Window),
			grpc.WithInitialConnWindowSize(Window),
		},
	})
	address, err := client.Start()
	if err == nil && dir != "" && (address.Network() != "unix" || filepath.Dir(address.String()) != dir) {
		_ = cmd.Process.Kill()
		err = errNotPrivate
	}
	if err != nil {
		drain(client)
		return err
	}
	untie := tie(cmd.Process)
	p.cleanUp = append(p.cleanUp, func() { drain(client) }, untie)
	protocol, err := client.Client()
	if err != nil {
		return err
	}
	p.conn = protocol.(*plugin.GRPCClient).Conn
	return nil
}

// drain waits for a killed child's output to end, but not for a process that
// the child started and left holding the pipes.
func drain(client *plugin.Client) {
	done := make(chan struct{})
	go func() {
		client.Kill()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(time.Second):
	}
}

// onLastingThread runs f on a thread that lives until ctx ends. Linux sends a
// child its death signal when the thread that started it exits.
func onLastingThread(ctx context.Context, f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	f()
	<-ctx.Done()
}
