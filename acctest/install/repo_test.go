package install

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

// upstream is small and quick to start; nothing here depends on its version.
const upstream = machine.SmallUpstream

const lockFile = ".terraform.lock.hcl"

func TestMain(m *testing.M) { machine.Main(m) }

// service is a resource whose RELEASE variable a pipeline owns.
func service(provider, name string) string {
	return fmt.Sprintf(`
resource "google_cloud_run_v2_service" %[2]q {
  provider    = %[1]s
  name        = %[2]q
  project     = %[3]q
  location    = %[4]q
  annotations = { "runshim/ignore" = "env.RELEASE" }
  template {
    containers {
      image = "app:1"
      env {
        name  = "RELEASE"
        value = "1"
      }
    }
  }
}
`, provider, name, emulator.Project, emulator.Location)
}

func oneService() map[string]string { return map[string]string{"main.tf": service("google", "api")} }

// withChildModule adds a module that takes google-beta from upstream's address.
func withChildModule() map[string]string {
	files := oneService()
	files["module.tf"] = `module "child" { source = "./child" }`
	files["child/main.tf"] = service("google-beta", "worker")
	return files
}

// A repo is a root module, with a space in its path, on one user's machine.
type repo struct {
	machine.Machine
	files map[string]string
	temp  string // its commands' TMPDIR
}

func newRepo(t *testing.T, setup rig.Setup, files map[string]string) *repo {
	t.Helper()
	setup.Upstream, setup.Dir = cmp.Or(setup.Upstream, upstream), filepath.Join(t.TempDir(), "my repo")
	m := machine.New(t, setup, files)
	r := &repo{m, files, filepath.Join(m.Home, "it's tmp")}
	rt.Must(t, os.Mkdir(r.temp, 0o700))
	r.Setenv("TMPDIR", r.temp)
	return r
}

// deployed returns an applied repository whose services a pipeline has changed since.
func deployed(t *testing.T, setup rig.Setup, files map[string]string) *repo {
	t.Helper()
	r := newRepo(t, setup, files)
	r.TF(0, "init")
	r.TF(0, "apply", "-auto-approve")
	r.Set("env.RELEASE", "2")
	return r
}

// clone returns what a teammate checks out. The state comes along, as from a backend.
func (r *repo) clone(t *testing.T) *repo {
	t.Helper()
	clone := newRepo(t, r.Twin, r.files)
	for _, name := range append(slices.Collect(maps.Keys(r.files)), lockFile, "terraform.tfstate") {
		rt.Must(t, clone.Write(name, r.Read(name)))
	}
	return clone
}

// plansQuietly shows that runshim serves every service: upstream would undo the deploy.
func (r *repo) plansQuietly() rig.Result {
	r.T.Helper()
	return r.TF(0, "plan", "-detailed-exitcode")
}

// plansNoisily shows that upstream alone serves every service.
func (r *repo) plansNoisily() {
	r.T.Helper()
	rt.Contains(r.T, r.TF(2, "plan", "-detailed-exitcode").Stdout, fmt.Sprintf("0 to add, %d to change", len(r.Emulator.Refs())))
}

func (r *repo) lockIs(want string) {
	r.T.Helper()
	if got := r.Read(lockFile); got != want {
		r.T.Errorf("the lock file is:\n%s\nwant:\n%s", got, want)
	}
}

// configure makes text the user's CLI configuration, in its usual place.
func (r *repo) configure(text string) {
	r.T.Helper()
	r.Setenv("TF_CLI_CONFIG_FILE", "")
	rt.Write(r.T, filepath.Join(r.Home, ".terraformrc"), text)
}

// mirrorBlock stands in for the public registry.
func (r *repo) mirrorBlock() string {
	return fmt.Sprintf("  filesystem_mirror { path = %q }\n", r.Mirror.Dir)
}

// useArchive makes init unpack upstream from a zip file, as from a registry, instead of linking to it.
func (r *repo) useArchive() {
	r.T.Helper()
	archive := rt.Zip(r.T, os.DirFS(r.Mirror.Package(r.Registry(), "google")))
	r.Mirror.Dir = filepath.Join(r.Home, "packed")
	rt.Write(r.T, filepath.Join(r.Mirror.Dir, rt.Google, "terraform-provider-google_"+upstream+"_"+tools.Platform+".zip"), archive)
	r.configure("provider_installation {\n" + r.mirrorBlock() + "}\n")
}

// follow runs the CLI commands that text prints, approving as a user would.
func (r *repo) follow(text string) {
	r.T.Helper()
	commands := regexp.MustCompile(`(?m)^ +`+r.CLI.Command()+` .*`).FindAllString(text, -1)
	if len(commands) == 0 {
		r.T.Fatalf("no commands in:\n%s", text)
	}
	r.Shell(0, strings.ReplaceAll(strings.Join(commands, "\n"), "replace-provider", "replace-provider -auto-approve"))
}

// otherBuild returns a runshim with other bytes, alone in a directory. A shell
// writes it, since a file open for writing in this process cannot be run.
func (r *repo) otherBuild() string {
	r.T.Helper()
	path := filepath.Join(r.T.TempDir(), "other runshim")
	r.Exits(0, "/bin/sh", "-c", `cp "$0" "$1" && echo other >> "$1"`, r.Binary(), path)
	return path
}

// scratch lists what runshim has in the temporary directory, two levels deep.
func (r *repo) scratch() []string {
	r.T.Helper()
	var paths []string
	for _, pattern := range []string{"runshim-*", "runshim-*/*/*"} {
		matches, err := fs.Glob(os.DirFS(r.temp), pattern)
		rt.Must(r.T, err)
		paths = append(paths, matches...)
	}
	return paths
}

func (r *repo) awaitSweep() {
	r.T.Helper()
	r.await("temporary files to go", func() bool { return len(r.scratch()) == 0 })
}

// await polls; its deadline only keeps a failure from hanging.
func (r *repo) await(what string, done func() bool) {
	r.T.Helper()
	for deadline := time.Now().Add(rig.CommandTimeout); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.T.Fatal("gave up waiting for " + what)
		}
	}
}
