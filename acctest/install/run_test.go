//go:build unix

package install

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestRunKeepsTheUsersConfiguration(t *testing.T) {
	t.Parallel()
	r := newRepo(t, rig.Setup{}, withChildModule())
	r.configure("")
	rt.Write(t, filepath.Join(r.Home, ".terraform.d", "mirror.tfrc"), "provider_installation {\n"+r.mirrorBlock()+"}\n")
	rt.Write(t, filepath.Join(r.Home, ".terraform.d", "credentials.tfrc.json"), `{"credentials": {"tf.example": {"token": "`+secret+`"}}}`)

	// An init inside a wrapper must be left alone too.
	const script = `terraform init && terraform plan -no-color && grep -c ` + secret + ` "$TF_CLI_CONFIG_FILE" && ls -l "$TF_CLI_CONFIG_FILE"`
	result := r.Runshim(0, "run", "--", "sh", "-c", script)
	rt.Contains(t, result.Stdout, "development overrides are in effect", "2 to add", "\n1\n-rw-------")
	rt.Contains(t, r.Read(lockFile), rt.Google, rt.Beta)
	r.awaitSweep()
}

func TestRunPassesInputAndExitStatus(t *testing.T) {
	t.Parallel()
	r := newRepo(t, rig.Setup{}, nil)
	r.Exits(7, "/bin/sh", "-c", `echo 7 | "$0" run sh -c 'read status; exit $status'`, r.Binary())
	rt.Contains(t, r.Runshim(1, "run", "--", "no-such-program").Stderr, "no-such-program", "PATH")
	r.awaitSweep()
}

// Being the very process, the command has the terminal and gets each signal once.
func TestRunBecomesTheCommand(t *testing.T) {
	t.Parallel()
	r := newRepo(t, rig.Setup{}, nil)
	cmd, line := r.start("run", "--", "sh", "-c", "echo $$; exec sleep 600")
	if line != strconv.Itoa(cmd.Process.Pid) || len(r.scratch()) == 0 {
		t.Errorf("the command is process %s, runshim %d; temporary files: %s", line, cmd.Process.Pid, r.scratch())
	}
	rt.Must(t, cmd.Process.Kill())
	rt.Fails(t, cmd.Wait(), "killed")
	r.awaitSweep()
}

// stalling is a CLI whose plan writes its file and then waits for an interrupt.
const stalling = `#!/bin/sh
for arg; do case $arg in -out=*) echo plan > "${arg#-out=}";; esac; done
trap 'echo interrupted >> signals; stop=yes' INT
echo $$ > pid
while [ -z "$stop" ]; do sleep 0.05; done
exit 1
`

func TestCompareLeavesNoPlanFileWhenStopped(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		r := newRepo(t, rig.Setup{}, map[string]string{"stalling": stalling, "main.tf": service("google", "api"), "pid": ""})
		r.TF(0, "init")
		r.Exits(0, "chmod", "+x", "stalling")
		cmd, _ := r.start("compare", "--", "./stalling", "plan")
		r.await("the plan to start", func() bool { return strings.HasSuffix(r.Read("pid"), "\n") })
		rt.Contains(t, strings.Join(r.scratch(), " "), "/plan")

		rt.Must(t, syscall.Kill(-cmd.Process.Pid, signal)) // the whole group, as a terminal does
		err := cmd.Wait()
		if signal == syscall.SIGKILL {
			r.awaitSweep()
			r.Exits(0, "/bin/sh", "-c", "kill $(cat pid)")
			continue
		}
		rt.Fails(t, err, "exit status 1")
		if left, signals := r.scratch(), r.Read("signals"); len(left) > 0 || signals != "interrupted\n" {
			t.Errorf("%s: left %s; the CLI saw %q", signal, left, signals)
		}
	}
}

// start runs runshim in a process group of its own, and returns its first line of output.
func (r *repo) start(args ...string) (*exec.Cmd, string) {
	r.T.Helper()
	cmd := r.Command(r.T.Context(), rig.Installed, r.Binary(), args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	rt.Must(r.T, err)
	cmd.Stderr = cmd.Stdout
	rt.Must(r.T, cmd.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	rt.Must(r.T, err)
	return cmd, strings.TrimSpace(line)
}

func TestRunWithChdir(t *testing.T) {
	t.Parallel()
	const tell = "#!/bin/sh\npwd -P; echo \"$PWD\"; cat \"$TF_CLI_CONFIG_FILE\"\n"
	r := newRepo(t, rig.Setup{}, map[string]string{"env/tell": tell, "env/terraform": tell, "my.tfrc": `plugin_cache_dir = "mine"`})
	r.Exits(0, "chmod", "+x", "env/tell", "env/terraform")
	r.Setenv("TF_CLI_CONFIG_FILE", "my.tfrc")
	for _, command := range []string{"./tell", "./terraform init"} {
		output := r.Runshim(0, append([]string{"-chdir=env", "run"}, strings.Fields(command)...)...).Stdout
		if strings.Count(output, "my repo/env\n") != 2 || !strings.Contains(output, `"mine"`) {
			t.Errorf("%s ran elsewhere, or without the user's configuration:\n%s", command, output)
		}
	}
	r.awaitSweep()
}
