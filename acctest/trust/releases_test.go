package trust

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

const shareImage = `share { fields = ["image"] }`

var api = emulator.Ref{Kind: emulator.Service, Name: "api"}

func serviceWith(image string) string {
	return fmt.Sprintf(`
resource "google_cloud_run_v2_service" "api" {
  name     = "api"
  location = "us-central1"
  template {
    containers {
      image = "example.com/%s"
      resources {
        limits = { memory = "1Gi" }
      }
    }
  }
}
`, image)
}

func (w workspace) wantImage(want string) {
	w.t.Helper()
	object, _ := w.Emulator.Get(api)
	if got := gjson.GetBytes(object, api.Kind.Path("image")).String(); got != "example.com/"+want {
		w.t.Errorf("the live image is %s, want %s", got, want)
	}
}

func TestStateOfOtherReleases(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{})
	w.configure(serviceWith("app:1"))
	w.must(rig.Runshim, "apply", "-auto-approve")
	path := filepath.Join(w.Dir, "terraform.tfstate")
	current, err := os.ReadFile(path)
	check(t, err)
	encoded := gjson.GetBytes(current, "resources.0.instances.0.private").String()
	private, err := base64.StdEncoding.DecodeString(encoded)
	check(t, err)
	later := bytes.Replace(private, []byte(`"runshim":{"version":1,`), []byte(`"runshim":{"version":2,`), 1)
	if bytes.Equal(later, private) {
		t.Fatalf("no record in %s", private)
	}
	// Release 3067c66 wrote this file, by applying the same configuration.
	earlier, err := os.ReadFile("testdata/3067c66.tfstate.json")
	check(t, err)

	for name, state := range map[string]string{
		"no record":       string(earlier),
		"a later version": strings.Replace(string(current), encoded, base64.StdEncoding.EncodeToString(later), 1),
	} {
		check(t, w.Write("terraform.tfstate", state))
		check(t, w.Write(".runshim.hcl", ""))
		check(t, w.Emulator.Deploy(emulator.GitHubAction, api))
		w.must(rig.Runshim, "plan", "-detailed-exitcode")

		check(t, w.Write(".runshim.hcl", shareImage))
		if output := w.must(rig.Runshim, "apply", "-auto-approve"); !strings.Contains(output, "only saves its record") {
			t.Errorf("%s:\n%s", name, output)
		}
	}
	w.configure(serviceWith("app:2"))
	w.must(rig.Runshim, "apply", "-auto-approve")
	w.wantImage("app:2")
}
