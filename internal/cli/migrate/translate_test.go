package migrate

import (
	"strings"
	"testing"

	rt "runshim/internal/repotest"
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
		"one of the arguments":       {"v2_service", one, `[template[0].containers[0].args[0], template.0.containers.0.command.1]`, "template[0].containers[0].args[0] template[0].containers[0].command[1]", ""},
		"one of the network's tags":  {"v2_service", "", `[template[0].vpc_access[0].network_interfaces[0].tags[0]]`, "template[0].vpc_access[0].network_interfaces[0].tags[0]", ""},
		"all":                        {"v2_job", "", "all", "*", ""},
		"a mapping":                  {"domain_mapping", "", `[metadata[0].labels, metadata[0].annotations["serving.knative.dev/creator"]]`, "metadata[0].labels", ""},
		"an annotation has it":       {"v2_service", `annotations = { "runshim/ignore" = "traffic" }`, `[traffic, build_config]`, "build_config", ""},

		"a hidden annotation":     {"v2_service", `annotations = { "runshim/ignore" = "traffic" }`, `[annotations, traffic]`, "traffic", "runshim annotation"},
		"Terraform's own option":  {"v2_service", "", `[deletion_protection, traffic]`, "traffic", "deletion_protection\n    Why: lists cover"},
		"an ignored name":         {"v2_service", "", `[name, traffic]`, "traffic", "name\n    Why: lists cover"},
		"a variable by position":  {"v2_service", one, `[template[0].containers[0].env[1].value]`, "", "env.NAME"},
		"a key that would expand": {"v2_service", "", `[labels["a*"], labels["a,b"], labels["a\"b"]]`, "", `labels["a*"], labels["a,b"], labels["a"b"]`},
		"no path":                 {"v2_service", "", `[labels[var.key], "*"]`, "", "not an attribute path"},
		"no list":                 {"v2_service", "", `var.ignored`, "", "not an attribute path"},
	} {
		t.Run(name, func(t *testing.T) {
			repository(t, files{"main.tf": "locals { none = {} }\n" + block(c.resourceType, "this", "name = \"api\"\n"+c.body, c.entries)})
			lists := ""
			if c.fields != "" {
				lists = ": " + c.fields
			}
			expect(t, lists, c.reason)
		})
	}
}

func TestADisabledRuleCoversNothing(t *testing.T) {
	main := block("v2_job", "this", `name = "api"`, "[client, launch_stage]")
	repository(t, files{"main.tf": main, ".runshim.hcl": `disable = ["client-marks"]`})
	expect(t, ": client", "")

	repository(t, files{"main.tf": main})
	t.Setenv("RUNSHIM_DISABLE", "all")
	expect(t, "", "client, launch_stage\n    Why: the rule `ignore` is disabled")
}

func TestAFieldThatAListCoversGetsNoIgnore(t *testing.T) {
	const (
		body  = "name = \"api\"\nlabels = { team = \"a\", tier = var.tier }\ntemplate {\ncontainers { image = \"a\" }\n}"
		image = "[template[0].containers[0].image]"
		env   = "[template[0].containers[0].env]"
		part  = "may cover part of it"
	)
	for list, c := range map[string]struct {
		entries string
		added   bool
		reason  string
	}{
		`share { fields = ["image"] }`:                                {image, false, ""},
		`share { fields = ["*"] }`:                                    {image, false, ""},
		`share { fields = ["template.containers.image"] }`:            {image, false, ""},
		`share { fields = ["template.0.containers[0]"] }`:             {image, false, ""},
		`share { fields = ["label.own*"] }`:                           {`[labels["owner"]]`, false, ""},
		`share { fields = ["labels.owner"] }`:                         {`[labels.owner]`, false, ""},
		`ignore { fields = ["template"] }`:                            {image, false, ""},
		`allow { fields = ["env.*"] }`:                                {env, false, ""},
		`allow { fields = ["image"] }`:                                {image, false, "not what the configuration declares"},
		"enforce {\nfields = [\"image\"]\nnames = [\"*\"]\n}":         {image, false, "an enforce list covers it"},
		`share { fields = ["env.RELEASE"] }`:                          {env, false, part},
		`share { fields = ["image.app"] }`:                            {image, false, part},
		`share { fields = ["traffic"] }`:                              {"all", false, part},
		`share { fields = ["template.containers[1].image"] }`:         {image, true, ""},
		`share { fields = ["env.*", "labels"] }`:                      {image, true, ""},
		"share {\nfields = [\"*\"]\nexcept = [\"image\"]\n}":          {image, true, ""},
		"share {\nfields = [\"image\"]\nnames = [\"a*\"]\n}":          {image, false, ""},
		"share {\nfields = [\"image\"]\nnames = [\"web\"]\n}":         {image, true, ""},
		"share {\nfields = [\"image\"]\nlabels = { team = \"a\" }\n}": {image, false, ""},
		"share {\nfields = [\"image\"]\nlabels = { team = \"b\" }\n}": {image, true, ""},
		"share {\nfields = [\"image\"]\nlabels = { tier = \"b\" }\n}": {image, false, part},
	} {
		for _, inBlock := range []bool{false, true} {
			t.Run(list, func(t *testing.T) {
				to, all := Run.ToSettingsFiles, files{"main.tf": block("v2_service", "this", body, c.entries), ".runshim.hcl": list}
				home := ".runshim.hcl"
				if inBlock {
					to, home = Run.ToProviderBlocks, "provider.tf"
					all[home], all[".runshim.hcl"] = "provider \"google\" {\nrunshim {\n"+list+"\n}\n}\n", ""
				}
				repository(t, all)
				left := carryOut(t, to, Run{}, ".")
				stayed := strings.Contains(rt.Read(t, "main.tf"), "ignore_changes")
				if added := rt.Read(t, home) != all[home]; added != c.added || stayed != (c.reason != "") || !strings.Contains(left, c.reason) {
					t.Errorf("the entry stayed: %t (%s)\n%s", stayed, left, rt.Read(t, home))
				}
			})
		}
	}
}

func TestAnIgnoreListNeverReachesAResourceThatShares(t *testing.T) {
	repository(t, files{"main.tf": api + deployed("other", "name = \"web\"\nannotations = { \"runshim/share\" = \"traffic\" }")})
	expect(t, "api: traffic", "")
}

func TestHidingNamesOnlyWhatNoRuleWouldHide(t *testing.T) {
	repository(t, files{"main.tf": plain("none", "") + deployed("traffic", "count = 2") + block("v2_job", "all", "", "all") +
		block("v2_job", "marks", "", "[client, deletion_protection]")})
	addresses, err := Hiding(".")
	if got := strings.Join(addresses, " "); err != nil || got != "google_cloud_run_v2_service.traffic google_cloud_run_v2_job.all" {
		t.Errorf("got %q, %v", got, err)
	}
}
