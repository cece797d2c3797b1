package status

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestNoSensitiveValueIsShown(t *testing.T) {
	setups := []rig.Setup{{CLI: tools.Terraform115, Upstream: tools.LatestUpstream}, {CLI: tools.OpenTofu111, Upstream: machine.SmallUpstream}}
	if !testing.Short() {
		setups = append(setups, rig.Setup{CLI: tools.Terraform15, Upstream: machine.SmallUpstream}, rig.Setup{CLI: tools.Terraform115, Upstream: machine.SmallUpstream},
			rig.Setup{CLI: tools.OpenTofu111, Upstream: tools.LatestUpstream})
	}
	for _, setup := range setups {
		t.Run(setup.CLI.Version+"/"+setup.Upstream, func(t *testing.T) {
			t.Parallel()
			m := applied(t, setup, "secrets")
			m.edit("rotated", set("env.TOKEN", "hush-rotated-a"), set("env.PLAIN", "plain-2"), set("env.ADDED", "added"))
			m.edit("shifted", set("env.TOKEN", "hush-rotated-b"), remove("env.FIRST"))
			m.edit("variable", set("env.TOKEN", "hush-rotated-v"), set("env.COMPUTED", "plain-2"))
			m.edit("removed", remove("env.TOKEN"))
			m.edit("named", set("containers.0.env.0.value", "plain-2"))
			m.edit("copied", set("env.URL", "db://me:hush-variable@db"), set("env.hush-variable", "1"), set("image", "gcr.io/demo/app:2"))
			m.edit("others", set("image", "gcr.io/demo/hush-rotated:2"), set("revision", "others-hush-rotated"),
				set("containers.0.args.1", "hush-rotated-g"),
				set("label.rotated", "hush-rotated-e"), remove("label.removed"), set("label.plain", "label-2"),
				set("template.annotation.hush-key", "hush-rotated-in-a-map"))
			rt.Must(t, m.Emulator.Edit(emulator.Ref{Kind: emulator.ServiceV1, Name: "v1"}, set("env.TOKEN", "hush-rotated-h")))

			rt.Must(t, m.Emulator.FailLastWrite(service("others")))

			document := m.showsNoSecret("status", "--json", "--show-values").Stdout
			// Where the variables are a set, one secret marks them all, and the plan does not tell which it is.
			const inList, inSet = `"sensitive":true}`, `"sensitive":false,"withheld":true}`
			secret, beside := inSet, inSet
			if setup.Upstream == machine.SmallUpstream {
				secret, beside = inList, `"sensitive":false,"live":"plain-2"}`
			}
			for address, wanted := range map[string][]string{
				`env["rotated"]`:  {`{"field":"env.TOKEN",` + secret, `{"field":"env.PLAIN",` + beside, `{"field":"env.ADDED","sensitive":false`},
				`env["shifted"]`:  {`{"field":"env.TOKEN",` + secret},
				`env["removed"]`:  {`{"field":"env.TOKEN",` + secret},
				`env["named"]`:    {`{"field":"env.*",` + secret},
				`env["variable"]`: {`{"field":"env.TOKEN","sensitive":true}`, `{"field":"env.COMPUTED",` + beside},
				`env["copied"]`:   {`{"field":"env.URL","sensitive":true}`, `{"field":"image","sensitive":false,"live":"gcr.io/demo/app:2"}`},
				"others": {
					`{"field":"image","sensitive":true}`, `args","sensitive":true}`, `{"field":"annotation.*","sensitive":true}`,
					`{"field":"label.rotated","sensitive":true}`, `{"field":"label.removed","sensitive":true}`, `{"field":"label.plain","sensitive":false,"live":"label-2"}`,
				},
				"v1": {`{"field":"env.TOKEN",` + inSet},
			} {
				rt.Contains(t, address+": "+fieldsOf(document, address), append(wanted, address)...)
			}

			wantJSON(t, document, map[string]string{
				`root_modules.0.fleet.#(name=="others").[ready,images.0.image,traffic.0.[revision,percent]]`: `[false, "(sensitive)", ["(sensitive)", 100]]`,
				`root_modules.0.fleet.#(name=="rotated").[images.0.image,traffic.0.revision]`:                `["gcr.io/demo/app:1", "rotated-00002-rev"]`,
			})

			// With no list, the plan has the configuration's shape, and ends in the stop.
			configuration := rt.Read(t, m.Dir+"/main.tf")
			rt.Must(t, m.Write("main.tf", regexp.MustCompile(`(?s)share \{.*?\}`).ReplaceAllString(configuration, "")))
			rt.Contains(t, m.showsNoSecret("status", "--show-values").Stdout, "env.TOKEN", "A plan stops here")

			if !testing.Short() {
				// The secrets leave the configuration, and only the saved state marks them.
				withoutToken := regexp.MustCompile(`, \["TOKEN", "[^"]*"\]|, rotated = "[^"]*"`).ReplaceAllString(configuration, "")
				rt.Must(t, m.Write("main.tf", strings.Replace(withoutToken, "share {", "ignore {", 1)))
				rt.Contains(t, m.showsNoSecret("status", "--show-values", "--recursive").Stdout, "label.rotated")
			}
		})
	}
}

func (m rootModule) showsNoSecret(args ...string) rig.Result {
	m.T.Helper()
	result := m.Runshim(0, args...)
	if strings.Contains(result.Output(), "hush") {
		m.T.Errorf("runshim %s shows a secret:\n%s", args, result.Output())
	}
	return result
}

// fieldsOf returns a part of each field of the resource whose address has an ending.
func fieldsOf(document, ending string) string {
	for _, resource := range gjson.Get(document, "root_modules.0.resources").Array() {
		if strings.HasSuffix(resource.Get("address").Str, "."+ending) {
			return resource.Get("fields.#.{field,sensitive,withheld,live}|@ugly").Raw
		}
	}
	return ""
}
