package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"runshim/acctest/emulator"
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

const shareImage = `share { fields = ["image"] }` + "\n"

// testRecipe commits a change, and has a pipeline deploy before and after its
// plan. The change must arrive, and the last deploy must stay.
func testRecipe(t *testing.T, plan, apply func(origin machine.Machine)) {
	t.Helper()
	content := files{"main.tf": service("api"), "provider.tf": provider(shareImage)}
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
	t.Parallel()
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
	t.Parallel()
	jobs, h := decoded[workflow](t, recipe(t, "GitHub Actions")[0]).Jobs, newHub(t)
	job := func(name string) func(machine.Machine) {
		return func(origin machine.Machine) { h.runner(t, origin).runJob(jobs[name].Steps...) }
	}
	testRecipe(t, job("plan"), job("apply"))
}

func TestNightlyRecipe(t *testing.T) {
	t.Parallel()
	origin := newMachine(t, rig.Setup{}, nil)
	for dir, name := range map[string]string{".": "api", "envs/pré prod": "web"} {
		origin.WriteFiles(files{
			dir + "/main.tf":     service(name),
			dir + "/backend.tf":  backend(filepath.Join(t.TempDir(), "state")),
			dir + "/provider.tf": provider(shareImage + `trusted_images = ["app:*"]` + "\n"),
		})
	}
	const inEach = `for dir in . envs/*; do (cd "$dir" && %s); done`
	origin.OK(fmt.Sprintf(inEach, "$TF init"))
	commit(origin)
	origin.OK(fmt.Sprintf(inEach, "runshim install && $TF apply -auto-approve"))
	origin.Set("image", "app:2")

	before := len(origin.Emulator.Requests())
	steps, r := decoded[workflow](t, recipe(t, "A nightly check")[0]).Jobs["status"].Steps, newHub(t).runner(t, origin)
	r.runJob(steps...)
	origin.Set("image", "stranger/miner:1")
	rt.Contains(t, r.bash(2, steps[len(steps)-1]), "api", "web", "stranger/miner:1")
	origin.WroteNothingSince(before, "the nightly job")
}

// buildImage follows a Dockerfile in a directory that stands for each stage's root,
// and returns the last stage's.
func buildImage(t *testing.T, dockerfile string) (root string) {
	t.Helper()
	m, stages, workDir := newMachine(t, rig.Setup{}, nil), map[string]string{}, ""
	shareGoCaches(m)
	for line := range strings.Lines(dockerfile) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case words[0] == "FROM":
			root = t.TempDir()
			stages[words[len(words)-1]] = root
		case words[0] == "WORKDIR":
			workDir = filepath.Join(root, words[1])
		case slices.Equal(words, []string{"COPY", ".", "."}):
			rt.Must(t, os.CopyFS(workDir, os.DirFS(sourceOfRunshim(t))))
		case words[0] == "COPY" && stages[strings.TrimPrefix(words[1], "--from=")] != "":
			from, to := filepath.Join(stages[strings.TrimPrefix(words[1], "--from=")], words[2]), filepath.Join(root, words[3])
			m.OK(fmt.Sprintf("mkdir -p %q && cp %q %q", filepath.Dir(to), from, to))
		case words[0] == "RUN":
			m.OK(fmt.Sprintf("cd %q && %s", workDir, strings.TrimPrefix(line, "RUN")))
		default:
			t.Fatalf("the test cannot follow %q", line)
		}
	}
	return root
}

// atlantisSteps holds the commands of Atlantis's own steps. The policies are not the recipe's business.
var atlantisSteps = map[string]string{
	"init":         "terraform init -input=false",
	"plan":         "terraform plan -input=false -refresh -out default.tfplan",
	"show":         "terraform show -json default.tfplan",
	"policy_check": "true",
	"apply":        "terraform apply -input=false default.tfplan",
	"import":       "terraform import google_cloud_run_v2_service.api " + emulator.Location + "/api",
}

// atlantisCommand reads a step: a built-in one, a command, or a command with options.
func atlantisCommand(t *testing.T, node yaml.Node) string {
	t.Helper()
	if command, ok := atlantisSteps[node.Value]; ok {
		return command
	}
	var custom struct{ Run yaml.Node }
	rt.Must(t, node.Decode(&custom))
	options := struct{ Command string }{custom.Run.Value}
	if options.Command == "" {
		rt.Must(t, custom.Run.Decode(&options))
	}
	return options.Command
}

func TestAtlantisRecipe(t *testing.T) {
	t.Parallel()
	blocks := recipe(t, "Atlantis")
	rt.Contains(t, blocks[0], "golang:"+decoded[action](t, rt.Read(t, "../../action.yml")).Inputs["go-version"].Default+" ")
	image := buildImage(t, blocks[0])
	server := decoded[struct {
		Repos     []struct{ Workflow string }
		Workflows map[string]map[string]struct{ Steps []yaml.Node }
	}](t, blocks[1])

	var m machine.Machine
	stages := func(names ...string) {
		for _, name := range names {
			m.OK("git reset -q --hard") // as the merge strategy may do before any stage
			steps := server.Workflows[server.Repos[0].Workflow][name].Steps
			if len(steps) == 0 {
				t.Fatalf("the recipe has no %s stage", name)
			}
			for _, node := range steps {
				m.OK(atlantisCommand(t, node))
			}
		}
	}
	plan := func(origin machine.Machine) {
		m = withoutRunshim(clone(t, origin))
		m.AddToPath(filepath.Join(image, "usr/local/bin"))
		m.Setenv("TF_PLUGIN_CACHE_DIR", t.TempDir()) // as Atlantis does
		stages("plan", "plan", "policy_check")
	}
	testRecipe(t, plan, func(machine.Machine) { stages("apply") })

	m.OK("terraform state rm google_cloud_run_v2_service.api")
	stages("import")
	rt.Contains(t, m.OK("terraform state list"), "google_cloud_run_v2_service.api")
}
