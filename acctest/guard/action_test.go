package guard

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestTheActionBuildsOnceForEachSourceAndVersion(t *testing.T) {
	t.Parallel()
	h, origin := newHub(t), newMachine(t, rig.Setup{}, nil)
	// job returns the program that the action has put on PATH.
	job := func(ref, input, wantVersion string, wantBuilds int) string {
		t.Helper()
		r := h.runner(t, origin)
		r.runJob(step{Uses: ourAction + "@" + ref, With: map[string]string{"version": input}})
		if version := r.OK("runshim version"); !slices.Contains(strings.Fields(version), wantVersion) || h.builds != wantBuilds {
			t.Errorf("at %s: got %q after %d builds, want %s after %d", ref, version, h.builds, wantVersion, wantBuilds)
		}
		return rt.Read(t, r.OK("command -v runshim"))
	}
	first := job("v1.2.0", "", "1.2.0", 1)
	job("v1.2.0", "", "1.2.0", 1)
	job("topic/$(false)", "", "dev", 2)

	// A job that misses the cache must get the same bytes, wherever its checkout is.
	h.source = sourceOfRunshim(t)
	rt.Write(t, filepath.Join(h.source, "NOTES"), "another source")
	if job("0123abc", "v1.2.0", "1.2.0", 3) != first {
		t.Error("a second build has other bytes")
	}

	naming := decoded[action](t, rt.Read(t, "../../action.yml")).Runs.Steps[0]
	naming.Env = map[string]string{"VERSION": "1.2.0 $(false)"}
	rt.Contains(t, h.runner(t, origin).bash(1, naming), `"version" must look like 1.2.0`)
}

// Through these two workflows, actionlint checks the action itself.
const (
	usesAction = `
on: push
jobs:
  local:
    runs-on: ubuntu-latest
    steps:
      - uses: ./
        with: { version: 1.2.0, go-version: 1.26.0 }
`
	holdsActionsSteps = `
on:
  workflow_dispatch:
    inputs: *inputs
jobs:
  steps:
    runs-on: ubuntu-latest
    steps: *steps
`
)

// asWorkflow puts the action's steps into a workflow, since actionlint reads no others.
func asWorkflow(t *testing.T, actionText string) string {
	t.Helper()
	a := decoded[struct {
		Inputs yaml.Node
		Runs   struct{ Steps yaml.Node }
	}](t, actionText)
	text := holdsActionsSteps
	for alias, node := range map[string]yaml.Node{"*inputs": a.Inputs, "*steps": a.Runs.Steps} {
		part, err := yaml.Marshal(&node)
		rt.Must(t, err)
		text = strings.Replace(text, alias, strings.ReplaceAll("\n"+string(part), "\n", "\n      "), 1)
	}
	return text
}

func TestActionlintAcceptsTheWorkflowsAndTheAction(t *testing.T) {
	t.Parallel()
	actionlint, err := machine.Rig.Tools.Path(t.Context(), tools.Actionlint)
	rt.Must(t, err)
	actionText := rt.Read(t, "../../action.yml")
	m := newMachine(t, rig.Setup{}, files{
		"action.yml":                    actionText,
		".github/workflows/apply.yml":   recipe(t, "GitHub Actions")[0],
		".github/workflows/nightly.yml": recipe(t, "A nightly check")[0],
		".github/workflows/uses.yml":    usesAction,
		".github/workflows/steps.yml":   asWorkflow(t, actionText),
	})
	m.OK("git init -q")
	// It would run these two if the machine happened to have them.
	args := []string{"-shellcheck=", "-pyflakes=", "-verbose"}
	rt.Contains(t, m.Exits(0, actionlint, args...).Stderr, "Found 0 errors in 4 files")
}
