package anytype

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

const buildVariables = "buildConfig.environmentVariables."

// lateFunctions holds the arguments of functions that have a value known only at apply.
var lateFunctions = map[string]string{
	"alone":  `service_config { environment_variables = { MODE = "one", KEY = local.late } }`,
	"edited": `service_config { environment_variables = { MODE = var.input, KEY = local.late, (var.input) = "on" } }`,
	"whole":  `service_config { environment_variables = { for pair in split(",", local.late) : "KEY" => pair } }`,
	"null":   `service_config { environment_variables = { KEY = local.late, GONE = local.late == "one" ? "here" : null } }`,
	"beside": "description = var.input\n" + `service_config { environment_variables = { KEY = local.late } }`,
	"listed": `service_config { environment_variables = { KEY = local.late, RELEASE_ID = local.late } }`,
	"kept":   `service_config { environment_variables = { KEY = "one", RELEASE_ID = local.late } }`,
	"build":  `build_config { environment_variables = { MODE = "one", KEY = local.late } }`,
}

// lateConfiguration returns those functions, under a provider with this runshim block.
func lateConfiguration(block string) string {
	text := fmt.Sprintf(`
provider "google" {
  %s
}
variable "input" {}
resource "terraform_data" "late" { input = var.input }
locals { late = terraform_data.late.output }
`, block)
	for name, arguments := range lateFunctions {
		text += fmt.Sprintf("resource \"google_cloudfunctions2_function\" %[1]q {\nname = %[1]q\nlocation = \"us-central1\"\n%s\n}\n",
			name, arguments)
	}
	return text
}

const releaseList = `runshim {
  ignore {
    types  = ["google_cloudfunctions2_function"]
    names  = ["listed", "kept"]
    fields = ["service_config.environment_variables[\"RELEASE_*\"]"]
  }
}`

// hasInput requires that each function has the variables of an input, and these values of RELEASE_ID.
func (api *functionAPI) hasInput(input, release string) {
	api.root.T.Helper()
	others := map[string]map[string]string{
		"alone":  {variables + "MODE": "one"},
		"edited": {variables + "MODE": input, variables + input: "on"},
		"null":   {variables + "GONE": map[string]string{"one": "here"}[input]},
		"beside": {"description": input},
		"listed": {variables + "RELEASE_ID": release},
		"kept":   {variables + "RELEASE_ID": release, variables + "KEY": "one"},
		"build":  {variables + "KEY": "", buildVariables + "KEY": input, buildVariables + "MODE": "one"},
	}
	for name := range lateFunctions {
		want := map[string]string{variables + "KEY": input}
		maps.Copy(want, others[name])
		api.has(name, want)
	}
}

func TestAVariableThatIsKnownOnlyAtApplyArrives(t *testing.T) {
	t.Parallel()
	// Only 5.38.0 has the fault in a creation, and 4.84.0 does not have it at all.
	for _, setup := range rig.Sample(
		rig.Setup{Upstream: tools.LatestUpstream}, rig.Setup{Upstream: "6.49.2", CLI: tools.OpenTofu111},
		rig.Setup{Upstream: "5.42.0", CLI: tools.Terraform15}, rig.Setup{Upstream: "5.38.0"}, rig.Setup{Upstream: "4.84.0"},
	) {
		t.Run(setup.Upstream, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t, setup)
			api, through := r.serveFunctions(), r.On(rig.Runshim)
			r.write("main.tf", lateConfiguration(releaseList))
			through.TF(0, "apply", "-auto-approve", "-var=input=one")
			api.hasInput("one", "one")

			for _, name := range []string{"listed", "kept"} {
				api.set(name, map[string]string{variables + "RELEASE_ID": "deployed"})
			}
			through.TF(0, "apply", "-auto-approve", "-var=input=two")
			api.hasInput("two", "deployed")
			api.has("edited", map[string]string{variables + "one": ""})

			r.write("main.tf", lateConfiguration(""))
			through.TF(0, "apply", "-auto-approve", "-var=input=three")
			api.hasInput("three", "three")
		})
	}
}

func TestUnknownKeysCanBeExplainedAndDisabledOnAFunction(t *testing.T) {
	t.Parallel()
	r := newRoot(t, rig.Setup{Upstream: smallUpstream})
	api, through := r.serveFunctions(), r.On(rig.Runshim)
	r.write("main.tf", lateConfiguration(releaseList))
	through.TF(0, "apply", "-auto-approve", "-var=input=one")

	r.Setenv("RUNSHIM_EXPLAIN", "1")
	plan := through.TF(0, "plan", "-var=input=two").Unwrapped()
	rt.Contains(t, plan, "runshim: google_cloudfunctions2_function listed (", "unknown-keys: service_config[0].environment_variables")
	if strings.Contains(plan, "function.kept will be") {
		t.Errorf("a value that the list ignores is planned:\n%s", plan)
	}

	// This is what upstream alone does: it misses one update, and fails in another.
	r.write("main.tf", lateConfiguration(`runshim { disable = ["unknown-keys"] }`))
	r.fails([]string{"apply", "-auto-approve", "-var=input=two"}, "inconsistent final plan", "google_cloudfunctions2_function.beside")
	api.has("alone", map[string]string{variables + "KEY": "one"})
}
