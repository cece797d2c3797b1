package migrate

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runshim/normalize/fieldpath"
)

const couldCover = "could cover google_cloud_run_v2_service.other"

func TestAListCoversItsResourcesAndNoOthers(t *testing.T) {
	web := plain("other", `name = "web"`)
	for name, c := range map[string]struct{ main, names, reason string }{
		"locals and functions":          {"locals {\na = format(\"%s-v%d\", local.b, 2)\nb = lower(\"API\")\n}\n" + deployed("this", "name = local.a") + web, "api-v2", ""},
		"count":                         {deployed("this", "count = 2\nname = \"api-${count.index}\"") + web, "api-*", ""},
		"for_each":                      {deployed("this", "for_each = { a = var.x, b = 2 }\nname = \"${each.key}-api\"") + web, "*-api", ""},
		"a next key could be another's": {deployed("this", "for_each = { a = 1 }\nname = each.key") + web, "", couldCover},
		"for_each alone":                {deployed("this", "for_each = { a = 1 }\nname = each.key"), " ", ""},
		"an ignored name":               {block("v2_service", "this", `name = "api"`, "[name, traffic]") + web, "", "may not be its name"},
		"switched off":                  {deployed("this", "count = 0\nname = \"api\"") + web, "api", ""},
		"a default may be replaced":     {`variable "env" { default = "dev" }` + "\n" + deployed("this", `name = "api-${var.env}"`) + web, "api-*", ""},
		"a pattern through a local":     {`locals { name = "${terraform.workspace}-api" }` + "\n" + deployed("this", "name = local.name") + web, "*-api", ""},
		"a known start":                 {deployed("this", `name = format("api-%s", var.env)`) + web, "api-*", ""},
		"a cycle":                       {"locals {\na = \"x${local.b}${local.b}\"\nb = \"${local.a}\"\n}\n" + deployed("this", "name = local.b") + plain("other", "name = var.x"), "", couldCover},
		"another type":                  {deployed("this", "name = var.name") + block("v2_job", "other", `name = "job"`, ""), "v2_service", ""},
		"another with the entry":        {deployed("this", "name = var.name") + deployed("other", `name = "web"`), " ", ""},
		"unknown instances":             {deployed("this", "for_each = var.all\nname = each.key") + web, "", couldCover},
		"an unknown function":           {deployed("this", `name = try(md5("a"), "api")`) + web, "", couldCover},
		"one name in two regions":       {deployed("this", "name = \"api\"\nlocation = \"a\"") + plain("other", "name = \"api\"\nlocation = \"b\""), "", couldCover},
		"unknown in the same region":    {deployed("this", "name = \"api\"\nlocation = var.region") + plain("other", "name = var.name\nlocation = var.region"), "api", ""},
		"unknown in another region":     {deployed("this", "name = \"api\"\nlocation = var.region") + plain("other", "name = var.name\nlocation = var.second"), "", couldCover},
		"unknown under an alias":        {deployed("this", `name = "api"`) + plain("other", "name = var.name\nprovider = google.eu"), "", couldCover},
		"a module not yet fetched":      {deployed("this", "name = var.name") + call("m", "acme/app/google", ""), "", "run `init` first"},
		"a full resource name":          {deployed("this", `name = "projects/p/locations/l/services/api"`) + web, "", "may not be its name"},

		"one module twice":       {call("a", "./app", `names = ["a", "b"]`) + call("c", "./app", "names = [\"c\"]\nsuffix = var.env") + web, "*-svc: traffic; *-*", ""},
		"a module with for_each": {call("a", "./app", "for_each = toset([\"a\", \"b\"])\nnames = [each.key]") + web, "*-svc", ""},
		"one call is unknown":    {call("a", "./app", `names = ["a"]`) + call("c", "./app", "names = var.all\nsuffix = var.env") + plain("other", `name = "my-web"`), "", couldCover},
	} {
		t.Run(name, func(t *testing.T) {
			repository(t, files{"main.tf": c.main, "app/main.tf": "variable \"names\" { type = set(string) }\nvariable \"suffix\" { default = \"svc\" }\n" +
				deployed("this", "for_each = var.names\nname = \"${each.key}-${var.suffix}\"")})
			lists := ""
			if c.names != "" {
				lists = strings.TrimSpace(c.names) + ": traffic"
			}
			expect(t, lists, c.reason)
		})
	}
}

func TestOverlapMissesNoSharedName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[ab]{1,5}`).Draw(t, "name")
		blur := func() string {
			var pattern strings.Builder
			for _, letter := range name {
				pattern.WriteString(rapid.SampledFrom([]string{string(letter), "*", string(letter) + "*"}).Draw(t, "part"))
			}
			return pattern.String()
		}
		if a, b := blur(), blur(); !fieldpath.Match(a, name) || !overlap(a, b) {
			t.Fatalf("%s fits %s and %s", name, a, b)
		}
	})
	for _, pair := range [][2]string{{"a", "b"}, {"a-*", "b-*"}, {"*-a", "*-b"}, {"a-*", "a"}} {
		if overlap(pair[0], pair[1]) {
			t.Errorf("%s overlap", pair)
		}
	}
}
