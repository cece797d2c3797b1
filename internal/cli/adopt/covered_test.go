package adopt

import (
	"fmt"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
)

func TestOnlyEntriesThatARuleCoversWhateverIsLiveGo(t *testing.T) {
	const client = `metadata[0].annotations["run.googleapis.com/client-name"]`
	annotated := func(value string) string { return "metadata { annotations = " + value + " }" }
	for name, c := range map[string]struct {
		resourceType, body, entry string
		goes                      bool
	}{
		"a client":                 {"v2_service", "", "client", true},
		"a client, in quotes":      {"v2_job", "client_version = null", `"client_version"`, true},
		"a revision":               {"v2_service", "template {}", "template.0.revision", true},
		"a deploy tool's label":    {"v2_service", "template { labels = { team = var.team } }", `template[0].labels["commit-sha"]`, true},
		"an unset launch stage":    {"v2_service", "", "launch_stage", true},
		"a mark on v1":             {"service", annotated(`merge(local.team, var.on ? { a = 1 } : null)`), client, true},
		"a mapping's key":          {"domain_mapping", "", `metadata[0].annotations["serving.knative.dev/creator"]`, true},
		"the image":                {"v2_service", "", image, false},
		"traffic":                  {"v2_service", "", "traffic", false},
		"the template":             {"v2_service", "", "template", false},
		"a path that does nothing": {"v2_service", "", "template[0].containers[0].resources[0].limits.memory", false},
		"a container's name":       {"v2_service", "", "template[0].containers[0].name", false},
		"a configured stage":       {"v2_service", `launch_stage = "BETA"`, "launch_stage", false},
		"a configured client":      {"v2_job", `client = "terraform"`, "client", false},
		"a caller's revision":      {"v2_service", "template { revision = var.revision }", "template[0].revision", false},
		"a generated block":        {"v2_service", "dynamic \"template\" {\ncontent { revision = 1 }\n}", "template[0].revision", false},
		"a caller's keys":          {"service", annotated(`merge(local.team, var.annotations)`), client, false},
		"a computed key":           {"service", annotated(`{ (var.key) = 1 }`), client, false},
		"a key in a local":         {"service", annotated(`local.marks`), client, false},
		"a key by its value":       {"service", "", `metadata[0].labels["managed-by"]`, false},
		"no path":                  {"v2_service", "", "labels[var.key]", false},
	} {
		t.Run(name, func(t *testing.T) {
			const locals = "locals {\nteam = { team = var.team }\nmarks = { \"run.googleapis.com/client-name\" = \"tf\" }\n}\n"
			repository(t, files{"provider.tf": adoptedEmpty, "main.tf": locals + resource(c.resourceType, c.body, "["+c.entry+", ingress]")})
			want := files{}
			if c.goes {
				want["main.tf"] = locals + resource(c.resourceType, c.body, "[ingress]")
			}
			adopt(t, want)
		})
	}
}

func TestARuleThatMayBeOffCoversNothing(t *testing.T) {
	for _, line := range []string{`disable = ["client-marks"]`, `disable = var.off`, `include = ["off.hcl"]`, `include = var.files`} {
		repository(t, files{"main.tf": noisy, "off.hcl": `disable = ["all"]`, "provider.tf": "provider \"google\" {\nrunshim {\n" + line + "\n}\n}\n"})
		adopt(t, files{})
	}
	// Nor does it for the other callers of a module.
	repository(t, files{
		"app/main.tf": noisy, "a/main.tf": adoptedEmpty + call("m", "../app"),
		"b/main.tf": "provider \"google\" {\nrunshim { disable = [\"client-marks\"] }\n}\n" + call("m", "../app"),
	})
	adopt(t, files{})
}

func TestOtherPeoplesFilesKeepTheirEntries(t *testing.T) {
	repository(t, files{
		"provider.tf": adoptedEmpty,
		"main.tf": call("a", "./vendor/a") + call("b", "./submodule") + call("c", "./json") + call("d", "./excluded") +
			call("e", "acme/app/google") + call("f", "./twice"),
		"vendor/a/main.tf": noisy, "submodule/.git": "", "submodule/main.tf": noisy, "excluded/main.tf": noisy,
		"json/main.tf.json": `{"resource": {"google_cloud_run_v2_job": {"j": {"lifecycle": {"ignore_changes": ["client"]}}}}}`,
		"twice/main.tf":     noisy, "twice/override.tf": service,
		".terraform/modules/modules.json": `{"Modules": [{"Key": "e", "Dir": ".terraform/modules/e"}]}`, ".terraform/modules/e/main.tf": noisy,
	})
	adopt(t, files{}, "excluded")
}

func TestManyCallsOfAModuleGetOneBlockAndKeepTheirImage(t *testing.T) {
	calls := ""
	for i := range 40 {
		calls += call(fmt.Sprint("m", i), "../app")
	}
	repository(t, files{
		"app/main.tf": noisy, "dev/main.tf": calls, "dev/provider.tf": plainGoogle,
		"unit/terragrunt.hcl": `terraform { source = "${get_repo_root()}/app" }`,
	})
	planned := adopt(t, files{"app/main.tf": quiet, "dev/provider.tf": adoptedEmpty})
	rt.Contains(t, strings.Join(planned.covered, "\n"), "client (client-marks)")
}
