package guard

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

const (
	// smallUpstream starts quickly, and has v2 services.
	smallUpstream = "4.84.0"
	sentence      = "This configuration needs runshim. Run: runshim install"
	ignoreImage   = `ignore { fields = ["image"] }` + "\n"
)

var shared *rig.Rig

func TestMain(m *testing.M) {
	rig.Main(func(r *rig.Rig) {
		shared = r
		m.Run()
	})
}

type files = map[string]string

// service is a resource with image app:1. The arguments go at its top.
func service(name string, arguments ...string) string {
	return fmt.Sprintf(`
resource "google_cloud_run_v2_service" %[1]q {
  %[2]s
  name     = %[1]q
  location = %[3]q
  template {
    containers { image = "app:1" }
  }
}
`, name, strings.Join(arguments, "\n"), emulator.Location)
}

// backend keeps the state outside every clone, as a remote backend does.
func backend(state string) string {
	return fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", state)
}

// A machine is one user's or one CI job's, with a checkout in Dir.
type machine struct {
	*rig.Workspace
	t     *testing.T
	setup rig.Setup
	path  string
}

func newMachine(t *testing.T, setup rig.Setup, content files) *machine {
	t.Helper()
	setup.Upstream = cmp.Or(setup.Upstream, smallUpstream)
	w, err := shared.Workspace(t.Context(), setup)
	rt.Must(t, err)
	t.Cleanup(w.Close)
	setup.Emulator = w.Emulator
	m := &machine{w, t, setup, os.Getenv("PATH")}
	bin, err := shared.Bin()
	rt.Must(t, err)
	m.addToPath(bin)
	m.addToPath(filepath.Dir(w.CLIPath))
	m.Setenv("TF", w.CLI.Command())
	m.Setenv("TF_CLI_ARGS", "-no-color")
	rt.Write(t, filepath.Join(w.Home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	m.write(content)
	return m
}

func (m *machine) addToPath(dir string) {
	m.path = dir + string(os.PathListSeparator) + m.path
	m.Setenv("PATH", m.path)
}

func (m *machine) write(content files) {
	m.t.Helper()
	for name, text := range content {
		rt.Must(m.t, m.Write(name, text))
	}
}

// commit commits everything but what a Terraform repository usually ignores.
func (m *machine) commit() {
	m.t.Helper()
	m.write(files{".gitignore": ".terraform/\n.terragrunt-cache/\ntfplan\n"})
	m.ok("git init -q && git add -A && git commit -qm change")
}

// clone returns a new machine with what m has committed, and the same Cloud Run project.
func (m *machine) clone(t *testing.T) *machine {
	t.Helper()
	clone := newMachine(t, m.setup, nil)
	clone.Setenv("ORIGIN", m.Dir)
	clone.ok(`git clone -q "$ORIGIN" .`)
	return clone
}

// shell runs a script, in which $TF is the CLI. The output comes on one line,
// however the CLI wrapped it.
func (m *machine) shell(route rig.Route, script string, wantSuccess bool) string {
	m.t.Helper()
	result, err := m.Exec(m.t.Context(), route, "/bin/sh", "-ec", script)
	rt.Must(m.t, err)
	if (result.ExitCode == 0) != wantSuccess {
		m.t.Fatalf("%s: exit status %d\n%s", script, result.ExitCode, result.Output())
	}
	return strings.Join(strings.Fields(result.Output()), " ")
}

func (m *machine) ok(script string) string {
	m.t.Helper()
	return m.shell(rig.Installed, script, true)
}

// stops requires a script to fail with these texts, and to write nothing to Cloud Run.
func (m *machine) stops(script string, texts ...string) {
	m.t.Helper()
	m.stopsOn(rig.Installed, script, texts...)
}

func (m *machine) stopsOn(route rig.Route, script string, texts ...string) {
	m.t.Helper()
	before := len(m.Emulator.Requests())
	rt.Contains(m.t, m.shell(route, script, false), texts...)
	for _, request := range m.Emulator.Requests()[before:] {
		if request.Method != http.MethodGet && request.Ref.Name != "" {
			m.t.Errorf("%s: sent %s for %s", script, request.Method, request.Ref)
		}
	}
}

// quiet requires a script to end in an empty plan, with no warning.
func (m *machine) quiet(script string) {
	m.t.Helper()
	if output := m.ok(script); !strings.Contains(output, "No changes.") || strings.Contains(output, "Warning") {
		m.t.Errorf("%s:\n%s", script, output)
	}
}

// deploy gives every service an image, as a pipeline does.
func (m *machine) deploy(image string) {
	m.t.Helper()
	for _, ref := range m.Emulator.Refs() {
		rt.Must(m.t, m.Emulator.Edit(ref, emulator.Change{Path: "image", JSON: `"` + image + `"`}))
	}
}

// live requires every service to have a value, at a path as in scenarios.
func (m *machine) live(path, want string) {
	m.t.Helper()
	if len(m.Emulator.Refs()) == 0 {
		m.t.Fatal("there is no service")
	}
	for _, ref := range m.Emulator.Refs() {
		object, _ := m.Emulator.Get(ref)
		if got := gjson.GetBytes(object, ref.Kind.Path(path)).String(); got != want {
			m.t.Errorf("%s of %s is %q, want %q", path, ref, got, want)
		}
	}
}

// deployed returns a guarded, committed and applied root module with runshim
// installed, to whose services a pipeline has since deployed app:2.
func deployed(t *testing.T, setup rig.Setup, content files) *machine {
	t.Helper()
	m := newMachine(t, setup, files{"backend.tf": backend(filepath.Join(t.TempDir(), "state")), ".runshim.hcl": ignoreImage})
	m.write(content)
	m.ok("$TF init && runshim require")
	m.commit()
	m.ok("runshim install && $TF apply -auto-approve")
	m.deploy("app:2")
	return m
}
