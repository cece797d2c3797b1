package shim

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"

	"runshim/internal/upstream"
)

// standInBinary is a copy of the test binary, as runshim will not launch itself.
var standInBinary string

// TestMain makes the test binary runshim or the stand-in when it is launched as
// a provider, so that the race detector watches the server too.
func TestMain(m *testing.M) {
	switch {
	case Launched() && strings.HasPrefix(filepath.Base(os.Args[0]), "standin"):
		serveStandIn()
	case Launched() && has(hangs) && os.Getenv("IMPATIENT") != "":
		newServer(os.Args[0], os.Stderr, time.Second).serve()
	case Launched():
		Serve(os.Args[0])
	default:
		dir := must(os.MkdirTemp("", "shim"))
		defer func() { _ = os.RemoveAll(dir) }()
		standInBinary = filepath.Join(dir, "standin.exe")
		if err := os.WriteFile(standInBinary, must(os.ReadFile(must(os.Executable()))), 0o755); err != nil {
			panic(err)
		}
		m.Run()
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A terraform launches runshim and calls it as Terraform does.
type terraform struct {
	*testing.T
	dir    string
	ty     cty.Type
	cmd    *exec.Cmd
	client *plugin.Client
	conn   *grpc.ClientConn
	stderr lockedBuffer
}

// launch starts runshim in a new folder, with variables such as "A=1".
func launch(t *testing.T, q quirk, env ...string) *terraform {
	t.Helper()
	tf := &terraform{T: t, dir: t.TempDir(), ty: standInType(), cmd: exec.Command(must(os.Executable()))}
	tf.cmd.Dir = tf.dir
	tf.cmd.Env = append([]string{
		"RUNSHIM_UPSTREAM=" + standInBinary, "RUNSHIM_CACHE_DIR=" + filepath.Join(tf.dir, "cache"), "STANDIN_QUIRK=" + string(q),
		"GORACE=atexit_sleep_ms=0", "TMPDIR=" + filepath.Dir(standInBinary), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
	}, env...)
	tf.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: upstream.Handshake, Plugins: upstream.Plugins, Cmd: tf.cmd, SkipHostEnv: true, AutoMTLS: true,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, Logger: hclog.NewNullLogger(), Stderr: &tf.stderr,
	})
	t.Cleanup(func() {
		if stderr := tf.end(); strings.Contains(stderr, "DATA RACE") {
			t.Error(stderr)
		}
	})
	protocol, err := tf.client.Client()
	if err != nil {
		t.Fatal(err)
	}
	tf.conn = protocol.(*plugin.GRPCClient).Conn
	return tf
}

// end shuts runshim down and returns all that it printed.
func (tf *terraform) end() string {
	tf.client.Kill()
	return tf.stderr.String()
}

type lockedBuffer struct {
	mu sync.Mutex
	b  bytes.Buffer
}

func (l *lockedBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.Write(p)
}

func (l *lockedBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.String()
}

func (tf *terraform) try(call string, request frame) (frame, error) {
	var reply frame
	err := tf.conn.Invoke(tf.Context(), service+call, request, &reply, grpc.ForceCodecV2(frameCodec))
	return reply, err
}

func (tf *terraform) raw(call string, request frame) frame {
	tf.Helper()
	reply, err := tf.try(call, request)
	if err != nil {
		tf.Fatalf("%s: %v\n%s", call, err, tf.stderr.String())
	}
	return reply
}

func (tf *terraform) call(call string, request message) message {
	tf.Helper()
	return must(newReply(call).decode(tf.raw(call, must(request.encode()))))
}

// value reads the attributes of a JSON object, on top of an id and a name.
func (tf *terraform) value(attrs string) cty.Value {
	return must(ctyjson.Unmarshal([]byte(`{"id": "p/api", "name": "api", `+attrs+`}`), tf.ty))
}

func (tf *terraform) packed(attrs string) []byte {
	return must(msgpack.Marshal(tf.value(attrs), tf.ty))
}

func (tf *terraform) request(call string, values map[fieldName]string) message {
	request := ofType(serviceType, newRequest(call))
	for name, attrs := range values {
		request.setMsgpack(name, tf.packed(attrs))
	}
	return request
}

func (tf *terraform) planRequest(prior, config string) message {
	return tf.request(planChange, map[fieldName]string{"prior_state": prior, "config": config, "proposed_new_state": config})
}

func (tf *terraform) applyRequest(prior, config, planned string) message {
	return tf.request(applyChange, map[fieldName]string{"prior_state": prior, "config": config, "planned_state": planned})
}

func (tf *terraform) wantValue(m message, field fieldName, attrs string) {
	tf.Helper()
	if !m.has(field) {
		tf.Fatalf("no %s in %v", field, m.m.Interface())
	}
	got, want := must(msgpack.Unmarshal(valueField{m, field}.msgpack(), tf.ty)), tf.value(attrs)
	if !got.RawEquals(want) {
		tf.Errorf("%s is\n%s, want\n%s", field, must(ctyjson.Marshal(got, tf.ty)), must(ctyjson.Marshal(want, tf.ty)))
	}
}

func (tf *terraform) wantError(reply message, parts ...string) {
	tf.Helper()
	for _, part := range parts {
		if err := reply.err(); err == nil || !strings.Contains(err.Error(), part) {
			tf.Errorf("got error %v, want %q", err, part)
		}
	}
}

// file returns one that the stand-in left, or nothing.
func (tf *terraform) file(name string) frame {
	data, _ := os.ReadFile(filepath.Join(tf.dir, name))
	return data
}

func (tf *terraform) write(name string, data []byte) {
	tf.Helper()
	if err := os.WriteFile(filepath.Join(tf.dir, name), data, 0o600); err != nil {
		tf.Fatal(err)
	}
}

// wantUntouched makes a call and checks that its bytes pass both ways.
func (tf *terraform) wantUntouched(call string, request message) {
	tf.Helper()
	encoded := must(request.encode())
	reply := tf.raw(call, encoded)
	if !bytes.Equal(tf.file(call+".request"), encoded) || !bytes.Equal(tf.file(call+".reply"), reply) {
		tf.Errorf("%s was altered", call)
	}
}

// eventually waits for a condition. The deadline only ends a test that has failed.
func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw that %s", what)
		}
	}
}
