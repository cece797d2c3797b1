package guard

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"runshim/acctest/machine"
	rt "runshim/internal/repotest"
)

// This file stands in for GitHub Actions, as far as the recipes and action.yml use it.

// ourAction is how the recipes name this repository.
const ourAction = "your-org/runshim"

type step struct {
	ID, If, Uses, Run string
	With, Env         map[string]string
}

type workflow struct {
	Jobs map[string]struct{ Steps []step }
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	rt.Must(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// A hub holds what outlasts a job.
type hub struct {
	// source is the action's checkout.
	source           string
	artifacts, cache string
	// builds counts the jobs that set up Go.
	builds int
}

func newHub(t *testing.T) *hub {
	t.Helper()
	return &hub{source: sourceOfRunshim(t), artifacts: t.TempDir(), cache: t.TempDir()}
}

// A runner is the machine of one job.
type runner struct {
	machine.Machine
	hub *hub
	// afterwards holds the scripts that actions run when the job has succeeded.
	afterwards []string
}

// runner returns a machine on which actions/checkout clones origin.
func (h *hub) runner(t *testing.T, origin machine.Machine) *runner {
	t.Helper()
	m := withoutRunshim(newMachine(t, origin.Twin, nil))
	for name, value := range map[string]string{
		"ORIGIN": origin.Dir, "ARTIFACTS": h.artifacts, "CACHE": h.cache, "GITHUB_ACTION_PATH": h.source,
		"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "RUNNER_TEMP": filepath.Join(m.Home, "runner temp"),
		"GITHUB_OUTPUT": filepath.Join(m.Home, "output"), "GITHUB_PATH": filepath.Join(m.Home, "path"),
	} {
		m.Setenv(name, value)
	}
	return &runner{Machine: m, hub: h}
}

// runJob requires each step to succeed.
func (r *runner) runJob(steps ...step) {
	r.T.Helper()
	r.runSteps(steps, map[string]string{})
	for _, script := range r.afterwards {
		r.OK(script)
	}
}

var (
	expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)
	condition  = regexp.MustCompile(`^(\S+) != '(.*)'$`)
)

// runSteps reads expressions from values, and adds the steps' outputs to them.
func (r *runner) runSteps(steps []step, values map[string]string) {
	r.T.Helper()
	for _, s := range steps {
		if parts := condition.FindStringSubmatch(s.If); parts != nil && r.value(values, parts[1]) == parts[2] {
			continue
		} else if parts == nil && s.If != "" {
			r.T.Fatalf("the test cannot read the condition %q", s.If)
		}
		s.With, s.Env = r.expanded(values, s.With), r.expanded(values, s.Env)
		output, path := filepath.Join(r.Home, "output"), filepath.Join(r.Home, "path")
		rt.Write(r.T, output, "")
		rt.Write(r.T, path, "")
		r.runStep(s)
		for line := range strings.Lines(rt.Read(r.T, output)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+s.ID+".outputs."+name] = value
		}
		for dir := range strings.Lines(rt.Read(r.T, path)) {
			r.AddToPath(strings.TrimSpace(dir))
		}
	}
}

func (r *runner) value(values map[string]string, name string) string {
	r.T.Helper()
	value, ok := values[name]
	if !ok {
		r.T.Fatalf("nothing has set %s", name)
	}
	return value
}

func (r *runner) expanded(values, texts map[string]string) map[string]string {
	out := maps.Clone(texts)
	for name, text := range texts {
		out[name] = expression.ReplaceAllStringFunc(text, func(match string) string {
			return r.value(values, expression.FindStringSubmatch(match)[1])
		})
	}
	return out
}

func (r *runner) runStep(s step) {
	r.T.Helper()
	switch name, ref, _ := strings.Cut(s.Uses, "@"); name {
	case "":
		r.bash(0, s)
	case ourAction:
		a := decoded[action](r.T, rt.Read(r.T, filepath.Join(r.hub.source, "action.yml")))
		values := map[string]string{"github.action_ref": ref}
		for name, input := range a.Inputs {
			values["inputs."+name] = input.Default
		}
		for name, value := range s.With {
			values["inputs."+name] = value
		}
		r.runSteps(a.Runs.Steps, values)
	case "actions/checkout":
		r.OK(`git clone -q "$ORIGIN" .`)
	case "hashicorp/setup-terraform":
		r.OK("command -v terraform")
	case "actions/setup-go":
		r.hub.builds++
		shareGoCaches(r.Machine)
	case "actions/upload-artifact":
		r.OK(fmt.Sprintf(`mkdir "$ARTIFACTS/%[1]s" && cp %s "$ARTIFACTS/%[1]s"`, s.With["name"], s.With["path"]))
	case "actions/download-artifact":
		r.OK(fmt.Sprintf(`cp "$ARTIFACTS/%s"/* .`, s.With["name"]))
	case "actions/cache":
		r.restore(s.With["key"], s.With["path"])
	default:
		r.T.Fatalf("the test has no stand-in for %s", name)
	}
}

// bash runs a step's script, requires its exit status, and returns its output.
func (r *runner) bash(status int, s step) string {
	r.T.Helper()
	args := []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run}
	for name, value := range s.Env {
		args = append([]string{name + "=" + value}, args...)
	}
	return r.Exits(status, "/usr/bin/env", args...).Unwrapped()
}

func (r *runner) restore(key, path string) {
	r.T.Helper()
	_, err := os.Stat(filepath.Join(r.hub.cache, key))
	r.OK(fmt.Sprintf(`echo cache-hit=%v >"$GITHUB_OUTPUT"`, err == nil))
	if err == nil {
		r.OK(fmt.Sprintf(`mkdir -p "%[2]s" && cp -R "$CACHE/%[1]s/." "%[2]s"`, key, path))
	} else {
		r.afterwards = append(r.afterwards, fmt.Sprintf(`cp -R "%s" "$CACHE/%s"`, path, key))
	}
}

// withoutRunshim takes the tests' own build of runshim off PATH.
func withoutRunshim(m machine.Machine) machine.Machine {
	m.Setenv("PATH", filepath.Dir(m.CLIPath)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return m
}

// shareGoCaches lets a machine build without a network, and without compiling all of Go again.
func shareGoCaches(m machine.Machine) {
	m.T.Helper()
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOTOOLCHAIN"} {
		value, err := exec.Command("go", "env", name).Output()
		rt.Must(m.T, err)
		m.Setenv(name, strings.TrimSpace(string(value)))
	}
	m.Setenv("GOPROXY", "off")
}

// launcher is a program that prints its version, or else becomes the tests' own build of runshim.
const launcher = `package main

import (
	"os"
	"syscall"

	"runshim/internal/version"
)

func main() {
	if os.Args[1] != "version" {
		panic(syscall.Exec(%q, os.Args, os.Environ()))
	}
	os.Stdout.WriteString("runshim " + version.String())
}
`

// sourceOfRunshim returns a copy of what a build reads, without .git. Compiling
// runshim as a release takes minutes, so under -short the program is a launcher.
func sourceOfRunshim(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "the source")
	copied := []string{"action.yml", "GNUmakefile", "go.mod", "go.sum", "internal/version/version.go"}
	if testing.Short() {
		binary, err := machine.Rig.Runshim()
		rt.Must(t, err)
		rt.Write(t, filepath.Join(dir, "main.go"), fmt.Sprintf(launcher, binary))
	} else {
		copied = append(copied[:4], "main.go")
		for _, name := range []string{"internal", "normalize", "shim"} {
			rt.Must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS("../../"+name)))
		}
	}
	for _, name := range copied {
		rt.Write(t, filepath.Join(dir, name), rt.Read(t, "../../"+name))
	}
	return dir
}
