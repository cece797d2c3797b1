package trust

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// Every value and key that a rule handles here holds the word hunter.
const secretService = `
variable "timeout" { default = "10s" }

resource "google_cloud_run_v2_service" "api" {
  name     = "api"
  location = "us-central1"
  template {
    timeout = var.timeout
    containers {
      image = "example.com/hunter:1"
      env {
        name  = "hunter_declared"
        value = sensitive("hunter-value")
      }
    }
    volumes {
      name = "cloudsql"
      cloud_sql_instance { instances = ["p:r:hunter"] }
    }
    volumes {
      name = "hunter-volume"
      gcs { bucket = sensitive("hunter-bucket") }
    }
  }
}
`

const secretList = `ignore { fields = ["image", "env.hunter_*", "label.hunter-*"] }`

func TestNoLineFromRunshimHoldsAValue(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{Plain: true})
	cache, logFile := t.TempDir(), filepath.Join(t.TempDir(), "trace.log")
	for name, value := range map[string]string{"TF_LOG": "trace", "TF_LOG_PATH": logFile, "RUNSHIM_EXPLAIN": "1", "RUNSHIM_CACHE_DIR": cache} {
		w.Setenv(name, value)
	}
	w.configure(secretService)
	rt.Must(t, w.SetBlock(secretList))
	output := w.must(rig.Runshim, "apply", "-auto-approve")
	rt.Must(t, w.Emulator.Deploy(emulator.GitHubAction, api,
		emulator.Change{Path: "image", JSON: `"example.com/hunter:2"`},
		emulator.Change{Path: "env.hunter_deployed", JSON: `"hunter-too"`},
		emulator.Change{Path: "template.label.hunter-key", JSON: `"hunter-label"`}))
	output += w.must(rig.Runshim, "apply", "-auto-approve", "-var=timeout=20s")
	log := rt.Read(t, logFile)
	if !strings.Contains(log, "hunter-value") {
		t.Error("upstream's own trace, which holds request bodies, did not arrive")
	}

	for name, own := range map[string][]string{
		"log lines": regexp.MustCompile(`(?m)^.*@module=runshim.*$`).FindAllString(log, -1),
		"warnings":  regexp.MustCompile(`(?m)^(Warning: runshim.*|[a-z-]+: [a-z].*)$`).FindAllString(output, -1),
	} {
		text := strings.Join(own, "\n")
		for _, rule := range []string{"ignore: ", "volume-order: ", "client-marks: ", "deploy-labels: ", "revision-name: "} {
			if !strings.Contains(text, rule) {
				t.Errorf("runshim's %s lack %q:\n%s", name, rule, text)
			}
		}
		if strings.Contains(text, "hunter") {
			t.Errorf("runshim's %s hold a value:\n%s", name, text)
		}
	}
	if strings.Contains(output, "hunter-value") || strings.Contains(output, "hunter-bucket") {
		t.Errorf("the plan prints a sensitive value:\n%s", output)
	}
	for name, content := range cacheFiles(t, cache) {
		if strings.Contains(content, "hunter") {
			t.Errorf("%s holds a value", name)
		}
	}
}

func cacheFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	rt.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[entry.Name()] = string(content)
		return err
	}))
	if len(files) == 0 {
		t.Error("the cache is empty")
	}
	return files
}

func TestEightPlansAtOnceOnAColdCache(t *testing.T) {
	w := newWorkspace(t, rig.Setup{})
	w.configure(secretService)
	rt.Must(t, w.SetBlock(secretList))
	w.must(rig.Runshim, "apply", "-auto-approve")
	rt.Must(t, w.Emulator.Deploy(emulator.Gcloud, api, emulator.Change{Path: "image", JSON: `"example.com/app:2"`}))

	cache := t.TempDir()
	w.Setenv("RUNSHIM_CACHE_DIR", cache)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if _, err := w.Must(t.Context(), rig.Runshim, "plan", "-lock=false", "-detailed-exitcode"); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	for name := range cacheFiles(t, cache) {
		if !anyOf(`.*\.GetSchema`, `.*\.GetResourceIdentitySchemas`, `v1-given`).MatchString(name) {
			t.Errorf("the cache holds %s", name)
		}
	}
}
