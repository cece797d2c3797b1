package status

import (
	"testing"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

const (
	serviceModule = `resource "google_cloud_run_v2_service" "this" {
		name     = "api"
		location = "us-central1"
		template {
			containers { image = "gcr.io/demo/app:1" }
		}
	}`
	encryption = `terraform {
		encryption {
			key_provider "pbkdf2" "key" {
				passphrase = var.passphrase
				iterations = 200000
			}
			method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
			state { method = method.aes_gcm.method }
			plan { method = method.aes_gcm.method }
		}
	}`
	passphrase = `variable "passphrase" { sensitive = true }` + "\n"
)

func TestLaterCommandsGetThePlansVariables(t *testing.T) {
	for cli, configuration := range map[tools.Tool]string{
		tools.OpenTofu111:  `variable "module" {}` + "\n" + `module "api" { source = "./${var.module}" }` + "\n" + encryption,
		tools.Terraform115: `variable "module" { const = true }` + "\n" + `module "api" { source = "./${var.module}" }`,
		// Its later commands refuse variables.
		tools.Terraform15: `variable "module" {}` + "\n" + `module "api" { source = "./service" }`,
	} {
		t.Run(cli.Version, func(t *testing.T) {
			t.Parallel()
			m := machine.New(t, rig.Setup{CLI: cli, Upstream: machine.SmallUpstream}, machine.Files{
				"main.tf": passphrase + configuration, "service/main.tf": serviceModule,
				"secret values.tfvars": `passphrase = "hush, sixteen or more"`,
			}).WithShell()
			m.OK(`for command in init "apply -auto-approve"; do $TF $command -var module=service -var-file="secret values.tfvars"; done`)
			m.Set("image", "gcr.io/demo/app:2")

			rt.Contains(t, m.OK(`export TF_CLI_ARGS=-parallelism=2 TF_CLI_ARGS_plan="-var module=wrong -var-file='secret values.tfvars'"
				runshim status -- $TF plan --var module=service`), "gcr.io/demo/app:2")
			rt.Contains(t, m.OK(`cat secret*.tfvars | runshim compare -- $TF plan -var=module=service -var-file /dev/stdin`), "1 same")
		})
	}
}
