package guard

import (
	"path/filepath"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

const (
	apply      = "$TF apply -auto-approve"
	noSettings = "has the guard, but there is no .runshim.hcl"
)

func oneService() files {
	return files{"main.tf": service("api") + `output "name" { value = google_cloud_run_v2_service.api.name }`}
}

func TestAFreshCloneStops(t *testing.T) {
	t.Parallel()
	m := clone(t, deployed(t, rig.Setup{}, oneService()))
	m.OK("$TF init")
	m.WriteFiles(files{"main.tftest.hcl": `run "create" {}`})
	for _, command := range []string{
		"plan", "apply -auto-approve", "apply -auto-approve -refresh=false -target=google_cloud_run_v2_service.api",
		"destroy -auto-approve", "refresh", "test",
		"import -state-out=imported google_cloud_run_v2_service.api us-central1/api",
	} {
		m.Stops("$TF "+command, sentence)
	}
	rt.Contains(t, m.OK("$TF validate && $TF output && $TF show"), "The configuration is valid", `name = "api"`, `image = "app:1"`)
	m.Quiet("runshim install && $TF plan")

	// The machine's mirror has only the newer version.
	upgraded := newMachine(t, rig.Setup{Upstream: "5.42.0", Dir: m.Dir, Emulator: m.Emulator}, nil)
	upgraded.Stops("$TF init -upgrade && "+apply, "v5.42.0", sentence)

	upgraded.OK("runshim require --remove && " + apply)
	upgraded.Live("image", "app:1")
}

func TestASavedPlanNeedsRunshimAndItsSettings(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.Terraform115, tools.OpenTofu111) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			content, state := oneService(), filepath.Join(t.TempDir(), "state")
			content["backend.tf"] = backend(state)
			m := deployed(t, rig.Setup{CLI: cli}, content)
			m.WriteFiles(files{"main.tf": service("api", `description = "new"`)})
			commit(m) // with runshim's hash, or the CLI would refuse the plan for that
			m.OK("$TF plan -out=tfplan")

			job := clone(t, m)
			job.OK(`cp "$ORIGIN/tfplan" . && $TF init`)
			planned := rt.Read(t, state)
			for _, step := range []struct{ before, says string }{
				{"true", sentence},
				{"rm runshim_override.tf", sentence},
				{"runshim install && rm .runshim.hcl", noSettings},
				{"touch .runshim.hcl", "inconsistent final plan"},
			} {
				job.Stops(step.before+" && $TF apply tfplan", step.says)
				rt.Write(t, state, planned) // an apply that stops still makes the plan stale
			}
		})
	}
}

func TestSettingsThatAreLost(t *testing.T) {
	t.Parallel()
	content := oneService()
	content["beta.tf"] = service("beta", "provider = google-beta")
	m := deployed(t, rig.Setup{}, content)

	m.OK("mv .runshim.hcl runshim.hcl")
	for _, command := range []string{apply, "runshim check"} {
		m.Stops(command, noSettings, "runshim.hcl do not count, because of its name")
	}
	rt.Contains(t, m.OK("RUNSHIM_DISABLE=all $TF plan"), `"app:2" -> "app:1"`, "RUNSHIM_DISABLE switches lists off")

	rt.Contains(t, m.OK("touch .runshim.hcl && $TF plan"), `"app:2" -> "app:1"`, "runshim no longer finds a list for")

	m.WriteFiles(files{".runshim.hcl": "ignore {\n fields = [\n\"image\",\n\"template.containers.arg\"]\n}"})
	m.Stops("runshim check", `.runshim.hcl:4: unknown field "template.containers.arg". Did you mean "template.containers.args"?`)

	// Each of the two providers reads the settings, with the guard's blocks and without.
	m.WriteFiles(files{".runshim.hcl": "ignore {\n fields = [\"template.containers.args\"]\n names = [\"API\"]\n}"})
	for _, command := range []string{"runshim check", "$TF plan", "runshim require --remove && $TF plan"} {
		if output := m.OK(command); strings.Count(output, `.runshim.hcl:3: no Cloud Run name can match "API"`) != 1 {
			t.Errorf("%s must warn once:\n%s", command, output)
		}
	}
	for _, command := range []string{"runshim install", "runshim check"} {
		rt.Contains(t, m.OK(command), "Run `runshim require`")
	}
}

func TestEveryRouteTakesTheGuardOut(t *testing.T) {
	t.Parallel()
	m := clone(t, deployed(t, rig.Setup{}, oneService()))
	m.OK("$TF init")
	for route, script := range map[rig.Route]string{rig.Installed: "runshim run -- $TF plan", rig.Runshim: "$TF plan"} {
		// The one warning is the CLI's own.
		output := m.On(route).OK(script)
		if rt.Contains(t, output, "No changes.", "Warning: Provider development overrides"); strings.Count(output, "Warning") != 1 {
			t.Errorf("%s:\n%s", script, output)
		}
	}
	rt.Contains(t, m.OK("runshim compare"), "1 with upstream, 0 with runshim")

	vendored := clone(t, m)
	vendored.OK("$TF init && runshim vendor && rm -r .terraform")
	vendored.Quiet("unset TF_CLI_CONFIG_FILE && $TF init -lockfile=readonly && $TF plan")

	m.OK(`runshim mirror "$HOME/mirror"`)
	m.WriteFiles(files{"versions.tf": "terraform {\n required_providers {\n google = { source = \"runshim.local/runshim/google\" }\n }\n}"})
	m.OK(`$TF state replace-provider -auto-approve hashicorp/google runshim.local/runshim/google && $TF init -plugin-dir="$HOME/mirror"`)
	m.Quiet("runshim check && $TF plan")
}
