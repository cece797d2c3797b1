package guard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
)

const (
	sentence    = "Needs runshim. Run: runshim install"
	ignoreImage = `ignore { fields = ["image"] }` + "\n"
)

func TestMain(m *testing.M) { machine.Main(m) }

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

// provider is the default configuration, with a runshim block of these lines.
func provider(lines string) string {
	return "provider \"google\" {\n  runshim { # Needs runshim. Run: runshim install\n" + lines + "  }\n}\n"
}

// backend keeps the state outside every clone, as a remote backend does.
func backend(state string) string {
	return fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", state)
}

func newMachine(t *testing.T, setup rig.Setup, content files) machine.Machine {
	t.Helper()
	setup.Upstream = cmp.Or(setup.Upstream, machine.SmallUpstream)
	return machine.New(t, setup, content).WithShell()
}

// commit commits everything but what a Terraform repository usually ignores.
func commit(m machine.Machine) {
	m.T.Helper()
	m.WriteFiles(files{".gitignore": ".terraform/\n.terragrunt-cache/\ntfplan\n"})
	m.OK("git init -q && git add -A && git commit -qm change")
}

// clone returns a new machine with what m has committed, and the same Cloud Run project.
func clone(t *testing.T, m machine.Machine) machine.Machine {
	t.Helper()
	clone := newMachine(t, m.Twin, nil)
	clone.Setenv("ORIGIN", m.Dir)
	clone.OK(`git clone -q "$ORIGIN" .`)
	return clone
}

// deployed returns a guarded, committed and applied root module with runshim
// installed, to whose services a pipeline has since deployed app:2.
func deployed(t *testing.T, setup rig.Setup, content files) machine.Machine {
	t.Helper()
	m := newMachine(t, setup, files{"backend.tf": backend(filepath.Join(t.TempDir(), "state")), "provider.tf": provider(ignoreImage)})
	m.WriteFiles(content)
	m.OK("$TF init")
	commit(m)
	m.OK("runshim install && $TF apply -auto-approve")
	m.Set("image", "app:2")
	return m
}
