//go:build unix

package shim

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"runshim/internal/upstream"
)

func (tf *terraform) childPID() int {
	eventually(tf.T, "the stand-in started", func() bool { return len(tf.file("pid")) > 0 })
	return must(strconv.Atoi(string(tf.file("pid"))))
}

// gone counts a zombie too: a container may have nobody to reap it.
func gone(pid int) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) != nil || err == nil && strings.Contains(string(stat), ") Z ")
}

func TestAnUpstreamThatDoesNotStart(t *testing.T) {
	for q, cause := range map[quirk]string{exits: "cannot load libc", speaks6: "Plugin version: 6", hangs: "timeout"} {
		t.Run(string(q), func(t *testing.T) {
			tf := launch(t, q, "IMPATIENT=1")
			for _, call := range []string{getSchema, "PrepareProviderConfig"} {
				tf.wantError(tf.call(call, newRequest(call)), "runshim cannot start", standInBinary, cause, "init", "RUNSHIM_UPSTREAM")
			}
			if _, err := tf.try("NotYetInvented", nil); !strings.Contains(status.Convert(err).Message(), cause) {
				t.Errorf("a call without diagnostics: %v", err)
			}
			pid := tf.childPID()
			eventually(t, "the child ended", func() bool { return gone(pid) })
		})
	}
}

func TestNoUpstream(t *testing.T) {
	tf := launch(t, "", "RUNSHIM_UPSTREAM=")
	tf.wantError(tf.call(getSchema, newRequest(getSchema)), "runshim cannot start", ".terraform.lock.hcl", "init", "RUNSHIM_UPSTREAM")
}

func TestACrashReachesTerraform(t *testing.T) {
	tf := launch(t, crashes)
	if _, err := tf.try(planChange, must(tf.planRequest(deployed, configured).encode())); status.Code(err) != codes.Unavailable {
		t.Errorf("got %v, want the status of a provider that died", err)
	}
	// Terraform knows a panic by the start of its line.
	if stderr := tf.end(); !strings.Contains(stderr, "\npanic: the stand-in's own bug\n") || !strings.Contains(stderr, "standin_test.go") {
		t.Errorf("stderr is:\n%s", stderr)
	}
}

func TestTheChildGoesWithRunshim(t *testing.T) {
	for name, c := range map[string]struct {
		q   quirk
		end func(*terraform)
	}{
		"shutdown":              {"", func(tf *terraform) { tf.raw(getSchema, nil); tf.end() }},
		"shutdown during start": {hangs, func(tf *terraform) { tf.end() }},
		"SIGKILL":               {"", func(tf *terraform) { tf.raw(getSchema, nil); _ = tf.cmd.Process.Kill() }},
	} {
		t.Run(name, func(t *testing.T) {
			tf := launch(t, c.q)
			go func() { _, _ = tf.try(getSchema, nil) }()
			pid := tf.childPID()
			c.end(tf)
			eventually(t, "the child ended", func() bool { return gone(pid) })
			if _, err := os.Stat(tf.childVariable("PLUGIN_UNIX_SOCKET_DIR")); name != "SIGKILL" && err == nil {
				t.Error("the socket's folder is left")
			}
		})
	}
}

func TestBothGoWithTerraform(t *testing.T) {
	tf := &terraform{T: t, dir: t.TempDir()}
	parent := exec.Command("/bin/sh", "-c", `"$0" > handshake & echo $! > shim; wait`, must(os.Executable()))
	parent.Dir = tf.dir
	parent.Env = []string{
		upstream.Handshake.MagicCookieKey + "=" + upstream.Handshake.MagicCookieValue,
		"RUNSHIM_UPSTREAM=" + standInBinary, "TMPDIR=" + filepath.Dir(standInBinary),
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "runshim serves", func() bool { return len(tf.file("handshake")) > 0 && len(tf.file("shim")) > 0 })
	socket := strings.Split(string(tf.file("handshake")), "|")[3]
	tf.conn = must(grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer func() { _ = tf.conn.Close() }()
	tf.raw(getSchema, nil)
	child := tf.childPID()
	shim := must(strconv.Atoi(strings.TrimSpace(string(tf.file("shim")))))
	_ = parent.Process.Kill()
	_ = parent.Wait()
	eventually(t, "both ended", func() bool { return gone(child) && gone(shim) })
}

func (tf *terraform) childVariable(name string) string {
	eventually(tf.T, "the stand-in started", func() bool { return len(tf.file("env")) > 0 })
	if match := regexp.MustCompile(`(?m)^` + name + `=(.*)$`).FindSubmatch(tf.file("env")); match != nil {
		return string(match[1])
	}
	return ""
}

func TestTheChildIsReachedPrivatelyOrOverTLS(t *testing.T) {
	tf := launch(t, "")
	tf.raw(getSchema, nil)
	if mode := must(os.Stat(tf.childVariable("PLUGIN_UNIX_SOCKET_DIR"))).Mode().Perm(); mode != 0o700 || tf.childVariable("PLUGIN_CLIENT_CERT") != "" {
		t.Errorf("want a folder of mode 0700 and no TLS; the mode is %o", mode)
	}

	tf = launch(t, ownSocket)
	tf.wantValue(tf.call(planChange, tf.planRequest(deployed, configured)), "planned_state", marked)
	if tf.childVariable("PLUGIN_CLIENT_CERT") == "" {
		t.Error("a socket outside the folder is used without TLS")
	}
}
