package trust

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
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
	w.T.Helper()
	if got := w.Value(api, "image").String(); got != "example.com/"+want {
		w.T.Errorf("the live image is %s, want %s", got, want)
	}
}

func TestStateOfOtherReleases(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{})
	w.configure(serviceWith("app:1"))
	w.must(rig.Runshim, "apply", "-auto-approve")
	current := w.Read("terraform.tfstate")
	encoded := gjson.Get(current, "resources.0.instances.0.private").String()
	private, err := base64.StdEncoding.DecodeString(encoded)
	rt.Must(t, err)
	later := bytes.Replace(private, []byte(`"runshim":{"version":1,`), []byte(`"runshim":{"version":2,`), 1)
	if bytes.Equal(later, private) {
		t.Fatalf("no record in %s", private)
	}
	// Release 3067c66 wrote this file, by applying the same configuration.
	earlier := rt.Read(t, "testdata/3067c66.tfstate.json")

	for name, state := range map[string]string{
		"no record":       earlier,
		"a later version": strings.Replace(current, encoded, base64.StdEncoding.EncodeToString(later), 1),
	} {
		rt.Must(t, w.Write("terraform.tfstate", state))
		rt.Must(t, w.SetBlock(""))
		rt.Must(t, w.Emulator.Deploy(emulator.GitHubAction, api))
		w.must(rig.Runshim, "plan", "-detailed-exitcode")

		rt.Must(t, w.SetBlock(shareImage))
		if output := w.must(rig.Runshim, "apply", "-auto-approve"); !strings.Contains(output, "only saves its record") {
			t.Errorf("%s:\n%s", name, output)
		}
	}
	w.configure(serviceWith("app:2"))
	w.must(rig.Runshim, "apply", "-auto-approve")
	w.wantImage("app:2")
}

// releasedModels are the resources whose records release 325c1c3 wrote into testdata/325c1c3.private.json.
func releasedModels() []*model {
	var models []*model
	for _, kind := range slices.Sorted(maps.Keys(resourceTypes)) {
		for _, sidecar := range []bool{false, true} {
			models = append(models, &model{
				Ref: emulator.Ref{Kind: kind, Name: fmt.Sprint(kind, "-", sidecar)}, Image: "app:1", Memory: "1Gi", Stage: "GA", Team: "red",
				Env: []variable{{"D1", "1", false}, {"S", "1", true}}, Volumes: []string{"logs"}, Sidecar: sidecar,
				ImageList: "share", EnvList: "allow", Annotated: true,
			})
		}
	}
	return models
}

func TestRecordsOfTheLastRelease(t *testing.T) {
	t.Parallel()
	w, models := newWorkspace(t, rig.Setup{}), releasedModels()
	apply := func() string {
		configuration, err := render(models, 0, true)
		rt.Must(t, err)
		w.configure(configuration)
		return w.must(rig.Runshim, "apply", "-auto-approve")
	}
	apply()
	state, released := w.Read("terraform.tfstate"), rt.Read(t, "testdata/325c1c3.private.json")
	for _, m := range models {
		current := gjson.Get(state, fmt.Sprintf(`resources.#(name==%q).instances.0.private`, m.Ref.Name)).String()
		earlier := base64.StdEncoding.EncodeToString([]byte(gjson.Get(released, m.Ref.Name).Raw))
		if !strings.Contains(state, current) || len(current) == 0 || len(earlier) == 0 {
			t.Fatalf("%s has no record", m.Ref.Name)
		}
		state = strings.Replace(state, current, earlier, 1)
		rt.Must(t, w.Emulator.Deploy(emulator.Gcloud, m.Ref, emulator.Change{Path: "image", JSON: `"example.com/app:7"`}, emulator.Change{Path: "env.D2", JSON: `"2"`}))
	}
	rt.Must(t, w.Write("terraform.tfstate", state))
	if output := w.must(rig.Runshim, "plan", "-detailed-exitcode"); strings.Contains(output, "Warning: runshim") {
		t.Error(output)
	}

	// They still tell an edit from a deploy.
	for _, m := range models {
		m.Image = "app:2"
	}
	if output := apply(); strings.Count(output, `"example.com/app:7" -> "example.com/app:2"`) != len(models) || strings.Contains(output, "Warning: runshim") {
		t.Error(output)
	}
}
