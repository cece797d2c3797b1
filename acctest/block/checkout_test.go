package block

import (
	"cmp"
	"fmt"
	"maps"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
)

const (
	// opening is the block's first line, which upstream alone prints when it refuses the block.
	opening = "runshim { # Needs runshim. Run: runshim install"
	// devOverrides is a warning of the CLI itself.
	devOverrides = "Provider development overrides"
)

func TestMain(m *testing.M) { machine.Main(m) }

type files = map[string]string

// provider returns a provider block that has these arguments, and a runshim block with these lists.
func provider(arguments, lists string) string {
	return fmt.Sprintf("provider \"google\" {\n%s\n%s\n%s\n}\n}\n", arguments, opening, lists)
}

// service returns a resource with image app:1, of the type that every pin has.
func service(name, arguments string) string {
	return fmt.Sprintf(`
resource "google_cloud_run_service" %[1]q {
  %[2]s
  name     = %[1]q
  location = %[3]q
  metadata { namespace = %[4]q }
  template {
    spec {
      containers { image = "app:1" }
    }
  }
}
`, name, arguments, emulator.Location, emulator.Project)
}

func oneService() files {
	return files{"main.tf": provider("", `ignore { fields = ["image"] }`) + service("api", "")}
}

// A checkout is a root module on one machine.
type checkout struct{ machine.Machine }

func newCheckout(t *testing.T, setup rig.Setup, content files) checkout {
	t.Helper()
	setup.Upstream = cmp.Or(setup.Upstream, machine.SmallUpstream)
	return checkout{machine.New(t, setup, content).WithShell()}
}

// clone returns another machine with these of the checkout's files, and the same Cloud Run project.
func (c checkout) clone(names string) checkout {
	c.T.Helper()
	clone := newCheckout(c.T, c.Twin, nil)
	c.Setenv("CLONE", clone.Dir)
	c.OK("cp -R " + names + ` "$CLONE"`)
	return clone
}

// stopsAlone requires upstream to refuse the block, and to say what to do.
func (c checkout) stopsAlone(route rig.Route, script string) {
	c.T.Helper()
	c.On(route).Stops(script, "Unsupported block type", opening)
}

// live requires the services, by name, to have these values at a path.
func (c checkout) live(path string, want map[string]string) {
	c.T.Helper()
	got := map[string]string{}
	for _, ref := range c.Emulator.Refs() {
		got[ref.Name] = c.Value(ref, path).String()
	}
	if !maps.Equal(got, want) {
		c.T.Errorf("%s is %v, want %v", path, got, want)
	}
}
