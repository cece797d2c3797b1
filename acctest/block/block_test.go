package block

import (
	"fmt"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func onEachCLI(t *testing.T, test func(*testing.T, rig.Setup)) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.Terraform115, tools.OpenTofu111, tools.Terraform15) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			test(t, rig.Setup{CLI: cli})
		})
	}
}

func TestEveryPinHonoursTheBlockOrStops(t *testing.T) {
	pins := rig.Sample(tools.LatestUpstream, "6.49.2", "6.13.0", "6.11.1", "5.42.0", "4.84.0", "3.51.0", "3.0.0")
	onEachCLI(t, func(t *testing.T, setup rig.Setup) {
		for _, setup.Upstream = range pins {
			t.Run(setup.Upstream, func(t *testing.T) {
				c := newCheckout(t, setup, oneService())
				c.On(rig.Runshim).OK("$TF apply -auto-approve")
				c.Set("image", "app:2")
				c.On(rig.Runshim).Quiet("$TF plan", devOverrides)
				c.stopsAlone(rig.Upstream, "$TF apply -auto-approve")
			})
		}
	})
}

func TestEachConfigurationHasItsOwnLists(t *testing.T) {
	const requiresGoogle = "terraform {\nrequired_providers {\ngoogle = { source = \"hashicorp/google\" }\n}\n}\n"
	const includes = `include = ["lists.hcl"]` + "\n"
	content := files{
		"providers.tf": provider("", includes+`allow { fields = ["env.A"] }`) +
			provider(`alias = "other"`, includes+`
dynamic "ignore" {
  for_each = var.kept
  content { fields = ["env.${ignore.value}"] }
}
ignore {
  fields = ["*"]
  names  = []
}`) +
			provider(`alias = "bare"`, includes),
		"beta.tf.json": `{"provider": {"google-beta": {"runshim": {"include": ["${path.module}/lists.hcl"], "allow": {"fields": ["env.C"]}}}}}`,
		"lists.hcl":    `allow { fields = ["env.ALL"] }`,
		"main.tf": `
variable "kept" {
  type    = list(string)
  default = []
}
module "inherits" { source = "./inherits" }
module "given" {
  source    = "./given"
  providers = { google = google.other }
}` + service("other", "provider = google.other") + service("bare", "provider = google.bare") + service("beta", "provider = google-beta"),
		"inherits/main.tf": service("inherits", ""),
		"given/main.tf":    requiresGoogle + service("given", ""),
	}
	kept := map[string]string{"A": "inherits", "B": "other given", "C": "beta", "ALL": "inherits other given beta bare"}
	onEachCLI(t, func(t *testing.T, setup rig.Setup) {
		c := newCheckout(t, setup, content)
		c.On(rig.Runshim).OK("$TF get && $TF apply -auto-approve")
		for variable := range kept {
			c.Set("env."+variable, "set")
		}
		c.On(rig.Runshim).OK(`$TF plan -var 'kept=["B"]' -out=tfplan`)
		// Even an apply that stops writes the state, and so makes the plan stale.
		c.clone("terraform.tfstate tfplan .terraform").stopsAlone(rig.Upstream, "$TF apply tfplan")
		c.clone("terraform.tfstate tfplan .terraform").On(rig.Runshim).Stops("$TF apply tfplan", "cannot read lists.hcl")
		// The block travels in the plan, which needs neither the variable nor the configuration.
		c.On(rig.Runshim).OK("rm providers.tf beta.tf.json && $TF apply tfplan")
		for variable, services := range kept {
			want := map[string]string{"inherits": "", "other": "", "given": "", "beta": "", "bare": ""}
			for name := range strings.FieldsSeq(services) {
				want[name] = "set"
			}
			c.live("env."+variable, want)
		}
	})
}

func TestMistakesStopTheRun(t *testing.T) {
	onEachCLI(t, func(t *testing.T, setup rig.Setup) {
		c := newCheckout(t, setup, files{"main.tf": service("api", "") + `
variable "fields" {
  type    = list(string)
  default = ["image"]
}
resource "terraform_data" "later" { input = "api" }`})
		write := func(arguments, lists string) {
			rt.Must(t, c.Write("provider.tf", provider(arguments, lists)))
		}

		write("", `share { fields = ["imgae"] }`)
		c.On(rig.Runshim).Stops("$TF validate", `Did you mean "image"?`, "provider.tf line 4", `4: share { fields = ["imgae"] }`)
		write("", `share { fields = ["template.spec.timeout_secnds"] }`)
		c.On(rig.Runshim).Stops("$TF validate", `Did you mean "timeout_seconds"?`)
		write(`regoin = "us-central1"`, "")
		c.On(rig.Runshim).Stops("$TF validate", `An argument named "regoin" is not expected here`)
		write("", `share { fields = var.fields }`)
		c.On(rig.Runshim).Stops(`$TF apply -auto-approve -var 'fields=["imgae"]'`, `Did you mean "image"?`)

		const unknown = "%s: this depends on a value that is known only after apply"
		write("", "dynamic \"share\" {\nfor_each = split(\",\", terraform_data.later.output)\ncontent { fields = [\"image\"] }\n}")
		c.On(rig.Runshim).Stops("$TF apply -auto-approve", "runshim.share", fmt.Sprintf(unknown, ""))
		write("", "share {\nfields = [\"image\"]\nnames = [terraform_data.later.output]\n}")
		c.On(rig.Runshim).Stops("$TF apply -auto-approve", fmt.Sprintf(unknown, "runshim.share[0].names"), "6: names = [terraform_data.later.output]")
		rt.Contains(t, c.On(rig.Runshim).OK("RUNSHIM_DISABLE=all $TF plan"), "2 to add", "RUNSHIM_DISABLE switches lists off")
	})
}

// Terraform begins to destroy with an ordinary plan, which here would undo a deploy.
func TestDestroyingIsNotStopped(t *testing.T) {
	onEachCLI(t, func(t *testing.T, setup rig.Setup) {
		c := newCheckout(t, setup, files{"main.tf": provider("", "") + service("api", "")})
		c.On(rig.Runshim).OK("$TF apply -auto-approve")
		c.Set("image", "app:2")
		c.On(rig.Runshim).Stops("$TF plan -out destroy", "would undo a deploy")
		c.On(rig.Runshim).OK("TF_CLI_ARGS_plan=-destroy $TF plan && $TF destroy -auto-approve")
		c.live("image", nil)
	})
}
