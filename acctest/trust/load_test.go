package trust

import (
	"path/filepath"
	"regexp"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// Without a refresh, the loaded state is all that a plan knows of the service.
func TestAStateFromTheCachePlansAsUpstreamsDoes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{})
	w.configure(secretService)
	rt.Must(t, w.SetBlock(`ignore { fields = ["image"] }`))
	w.must(rig.Runshim, "apply", "-auto-approve")
	rt.Must(t, w.Emulator.Deploy(emulator.Gcloud, api, emulator.Change{Path: "image", JSON: `"example.com/app:2"`}))
	w.must(rig.Runshim, "apply", "-auto-approve", "-refresh-only")

	w.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	w.Setenv("TF_LOG_PROVIDER", "debug")
	hit := regexp.MustCompile(`runshim answers from its cache.*UpgradeResourceState`)
	// Terraform lists the overrides in no fixed order.
	override := regexp.MustCompile(`(?m)^ - hashicorp/.*$`)
	planTwice := func(status int, want string) {
		t.Helper()
		var outputs [2]string
		for run, wantHit := range []bool{false, true} {
			logFile := filepath.Join(t.TempDir(), "debug.log")
			w.Setenv("TF_LOG_PATH", logFile)
			output := w.On(rig.Runshim).TF(status, "plan", "-refresh=false", "-var=timeout=20s").Output()
			outputs[run] = override.ReplaceAllString(output, "")
			if got := hit.MatchString(rt.Read(t, logFile)); got != wantHit {
				t.Errorf("plan %d was answered from the cache: %v", run+1, got)
			}
		}
		rt.Contains(t, outputs[1], want)
		if outputs[0] != outputs[1] {
			t.Errorf("upstream's state gives\n%s\nand the cache's\n%s", outputs[0], outputs[1])
		}
	}
	planTwice(0, `-> "20s"`)

	w.must(rig.Runshim, "taint", "google_cloud_run_v2_service.api")
	w.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	planTwice(1, "runshim stops a change that would undo a deploy")
}
