package guard

import (
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

var codeBlock = regexp.MustCompile("(?s)```\\w+\n(.*?)```")

// recipe returns the code blocks under a heading of docs/ci.md.
func recipe(t *testing.T, heading string) []string {
	t.Helper()
	_, section, _ := strings.Cut(rt.Read(t, "../../docs/ci.md"), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	var blocks []string
	for _, match := range codeBlock.FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("docs/ci.md has no code under %q", heading)
	}
	return blocks
}

// testRecipe commits a change under the README's provider block, and has a pipeline
// deploy before and after its plan. The change must arrive, and the last deploy must stay.
func testRecipe(t *testing.T, plan, apply func(origin machine.Machine)) {
	t.Parallel()
	content := oneService()
	content["provider.tf"] = codeBlock.FindAllStringSubmatch(rt.Read(t, "../../README.md"), 2)[1][1]
	origin := deployed(t, rig.Setup{}, content)
	origin.WriteFiles(files{"main.tf": service("api", `description = "new"`)})
	origin.OK("git commit -qm change main.tf")
	plan(origin)
	origin.Set("image", "app:3")
	apply(origin)
	origin.Live("description", "new")
	origin.Live("image", "app:3")
}

func TestShellRecipe(t *testing.T) {
	scripts, artifacts := recipe(t, "Any CI system"), t.TempDir()
	job := func(script string) func(machine.Machine) {
		return func(origin machine.Machine) {
			m := clone(t, origin)
			m.Setenv("ARTIFACTS", artifacts)
			m.OK(script)
		}
	}
	testRecipe(t, job(scripts[0]+`cp tfplan "$ARTIFACTS"`), job(`cp "$ARTIFACTS/tfplan" . && `+scripts[1]))
}

func TestGitHubActionsRecipe(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				Uses, Run string
				With      struct{ Name, Path string }
			}
		}
	}
	rt.Must(t, yaml.Unmarshal([]byte(recipe(t, "GitHub Actions")[0]), &workflow))
	artifacts := t.TempDir()
	job := func(name string) func(machine.Machine) {
		return func(origin machine.Machine) {
			m := newMachine(t, origin.Twin, nil)
			m.Setenv("ORIGIN", origin.Dir)
			for _, step := range workflow.Jobs[name].Steps {
				m.Setenv("ARTIFACT", artifacts+"/"+step.With.Name)
				action, _, _ := strings.Cut(step.Uses, "@")
				script, known := map[string]string{
					"":                          step.Run,
					"actions/checkout":          `git clone -q "$ORIGIN" .`,
					"hashicorp/setup-terraform": "command -v terraform",
					"actions/upload-artifact":   `mkdir "$ARTIFACT" && cp ` + step.With.Path + ` "$ARTIFACT"`,
					"actions/download-artifact": `cp "$ARTIFACT"/* .`,
				}[action]
				if !known {
					t.Fatalf("the test has no stand-in for %s", action)
				}
				m.OK(script)
			}
		}
	}
	testRecipe(t, job("plan"), job("apply"))
}

func TestAtlantisRecipe(t *testing.T) {
	var server struct {
		Repos     []struct{ Workflow string }
		Workflows map[string]map[string]struct{ Steps []yaml.Node }
	}
	rt.Must(t, yaml.Unmarshal([]byte(recipe(t, "Atlantis")[0]), &server))
	builtIn := map[string]string{
		"init":  "terraform init -input=false",
		"plan":  "terraform plan -input=false -refresh -out default.tfplan",
		"apply": "terraform apply -input=false default.tfplan",
	}
	var m machine.Machine
	stage := func(name string) func(machine.Machine) {
		return func(origin machine.Machine) {
			if m.Workspace == nil {
				m = clone(t, origin)
				m.Setenv("TF_PLUGIN_CACHE_DIR", t.TempDir()) // as Atlantis does
			}
			for _, node := range server.Workflows[server.Repos[0].Workflow][name].Steps {
				step := struct{ Run string }{builtIn[node.Value]}
				if step.Run == "" {
					rt.Must(t, node.Decode(&step))
				}
				m.OK(step.Run)
			}
		}
	}
	testRecipe(t, stage("plan"), stage("apply"))
}
