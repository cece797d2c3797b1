package migrate

import (
	"slices"
	"strings"
	"testing"

	"runshim/normalize"
)

func TestTranslation(t *testing.T) {
	const (
		one     = "template {\ncontainers { image = \"a\" }\n}"
		two     = "template {\ncontainers { image = \"a\" }\ncontainers {\nimage = \"b\"\nname = \"b\"\n}\n}"
		dynamic = "template {\ndynamic \"containers\" {\nfor_each = var.all\ncontent { image = containers.value }\n}\n}"
		image   = "template[0].containers[0].image"
		client  = `metadata[0].annotations["run.googleapis.com/client-name"]`
	)
	annotated := func(value string) string { return "metadata { annotations = " + value + " }" }
	for name, c := range map[string]struct{ resourceType, body, entries, fields, reason string }{
		"what rules cover":           {"v2_service", one, `[client, client_version, launch_stage, template[0].revision, template[0].containers[0].name, template[0].labels["commit-sha"]]`, "", ""},
		"what rules cover on v1":     {"service", annotated(`{ team = var.team }`), `[` + client + `, template[0].metadata[0].name, metadata[0].labels["cloud.googleapis.com/location"]]`, "", ""},
		"a configured mark":          {"v2_job", `client = "terraform"`, `[client, client_version]`, "client", ""},
		"a configured revision":      {"v2_service", "template { revision = var.revision }", `[template[0].revision]`, "template[0].revision", ""},
		"a configured key":           {"service", annotated(`merge(local.none, { "run.googleapis.com/client-name" = "tf" })`), "[" + client + "]", client, ""},
		"keys from a variable":       {"service", annotated(`var.annotations`), "[" + client + "]", client, ""},
		"a named container":          {"v2_service", two, `[template[0].containers[0].name, template[0].containers[1].name]`, "template[0].containers[1].name", ""},
		"a preview stage":            {"v2_service", `launch_stage = "BETA"`, `[launch_stage]`, "", ""},
		"a stage that can only fall": {"v2_service", `launch_stage = "GA"`, `[launch_stage]`, "launch_stage", ""},
		"keys that depend on values": {"service", "", `[metadata[0].annotations["run.googleapis.com/ingress"], metadata[0].labels.managed-by]`, `metadata[0].annotations["run.googleapis.com/ingress"] metadata[0].labels["managed-by"]`, ""},
		"whole maps":                 {"v2_service", "", `[annotations, template[0].labels]`, "annotations template[0].labels", ""},
		"a numeric key":              {"v2_service", "", `[labels["0"]]`, `labels["0"]`, ""},
		"the only image":             {"v2_service", one, "[" + image + "]", "image", ""},
		"the first of two images":    {"v2_service", two, "[" + image + "]", image, ""},
		"a generated container":      {"v2_service", dynamic, "[" + image + ", template[0].containers[0].name]", image, ""},
		"both scaling blocks":        {"v2_service", "", `[scaling, template[0].scaling]`, "scaling", ""},
		"the outer scaling block":    {"v2_service", "", `[scaling]`, "scaling[0]", ""},
		"the inner scaling block":    {"v2_service", "", `[template[0].scaling]`, "template[0].scaling", ""},
		"a pool":                     {"v2_worker_pool", "", `[scaling, instance_splits]`, "scaling traffic", ""},
		"legacy spellings":           {"v2_service", one, `["client", "traffic", template.0.containers.0.args, "template[0].containers[0].env"]`, "traffic template[0].containers[0].args template[0].containers[0].env", ""},
		"all":                        {"v2_job", "", "all", "*", ""},
		"a mapping":                  {"domain_mapping", "", `[metadata[0].labels, metadata[0].annotations["serving.knative.dev/creator"]]`, "metadata[0].labels", ""},
		"an annotation has it":       {"v2_service", `annotations = { "runshim/ignore" = "traffic" }`, `[traffic, build_config]`, "build_config", ""},

		"a hidden annotation":     {"v2_service", `annotations = { "runshim/ignore" = "traffic" }`, `[annotations, traffic]`, "traffic", "runshim annotation"},
		"Terraform's own option":  {"v2_service", "", `[deletion_protection, traffic]`, "traffic", "deletion_protection\n    Why: lists cover"},
		"an ignored name":         {"v2_service", "", `[name, traffic]`, "", "may not be its name"},
		"a variable by position":  {"v2_service", one, `[template[0].containers[0].env[1].value]`, "", "env.NAME"},
		"a key that would expand": {"v2_service", "", `[labels["a*"], labels["a,b"], labels["a\"b"]]`, "", `labels["a*"], labels["a,b"], labels["a"b"]`},
		"no path":                 {"v2_service", "", `[labels[var.key], "*"]`, "", "not an attribute path"},
		"no list":                 {"v2_service", "", `var.ignored`, "", "not an attribute path"},
	} {
		t.Run(name, func(t *testing.T) {
			repository(t, files{"main.tf": "locals { none = {} }\n" + block(c.resourceType, "this", "name = \"api\"\n"+c.body, c.entries)})
			lists := ""
			if c.fields != "" {
				lists = "api: " + c.fields
			}
			expect(t, lists, c.reason)
		})
	}
}

func TestADisabledRuleCoversNothing(t *testing.T) {
	main := block("v2_job", "this", `name = "api"`, "[client, launch_stage]")
	repository(t, files{"main.tf": main, ".runshim.hcl": `disable = ["client-marks"]`})
	expect(t, "api: client", "")

	repository(t, files{"main.tf": main})
	t.Setenv("RUNSHIM_DISABLE", "all")
	expect(t, "", "client, launch_stage\n    Why: the rule `ignore` is disabled")
}

// A rule's doc is generated from its own table of keys, with the value where only one counts.
func TestCoveredKeysAreTheRules(t *testing.T) {
	for _, covered := range coveredKeys {
		i := slices.IndexFunc(normalize.Rules(), func(rule normalize.Rule) bool { return rule.Name == covered.rule })
		for _, key := range covered.keys {
			if i < 0 || !strings.Contains(normalize.Rules()[i].Doc, "`"+key+"`") {
				t.Errorf("%s does not keep %s", covered.rule, key)
			}
		}
	}
}
