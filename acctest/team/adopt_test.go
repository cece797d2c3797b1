package team

import (
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

const blockComment = "# Needs runshim. Run: runshim install"

func TestAdoptTakesAFreshCloneToAProtectedRepository(t *testing.T) {
	t.Parallel()
	c := plainRepository(t)
	requestsBefore := len(c.Emulator.Requests())

	shown := c.Shell(1, "runshim adopt </dev/null")
	rt.Contains(t, shown.Stdout, "+  runshim { "+blockComment, "-      client,", "       template[0].containers[0].image,")
	rt.Contains(t, shown.Stderr, "-auto-approve", "Root modules read: 3 of 3")
	c.isClean()

	done := c.Shell(0, "env -u GOOGLE_OAUTH_ACCESS_TOKEN -u GOOGLE_CREDENTIALS runshim adopt -auto-approve")
	rt.Contains(t, done.Stdout, shown.Stdout, `share { fields = ["image", "traffic"] }`)
	if sent := c.Emulator.Requests()[requestsBefore:]; len(sent) > 0 || strings.Contains(done.Stderr, "Warning") {
		t.Errorf("%d requests were sent\n%s", len(sent), done.Stderr)
	}
	c.Shell(1, "git grep client -- '*.tf'")
	c.Shell(0, `git diff --quiet -- '*.tfstate' && terraform fmt -check -recursive && runshim check --recursive --strict
		git add --all && git commit -qm adopt && runshim adopt -auto-approve && runshim adopt`)
	c.isClean()
	c.Shell(0, eachRootModule+"plan -detailed-exitcode; done")

	c.clone().Shell(0, "runshim install --recursive && runshim check --recursive --strict")
	forgetful := c.clone().Shell(1, "terraform -chdir=jobs init; terraform -chdir=jobs apply -auto-approve")
	rt.Contains(t, forgetful.Stderr, "Unsupported block type", blockComment)
	c.WroteNothingSince(requestsBefore, "adopting")

	// The next service is covered, and the next root module is named.
	rt.Must(t, c.Write("envs/dev/web.tf", "module \"web\" {\n source = \"../../modules/app\"\n name = \"web\"\n}\n"))
	c.Shell(0, "cd envs/dev && terraform get && terraform apply -auto-approve")
	rt.Must(t, c.Emulator.Deploy(emulator.Gcloud, emulator.Ref{Kind: emulator.Service, Name: "web"}, newImage))
	c.Shell(0, "terraform -chdir=envs/dev plan -detailed-exitcode")
	next := c.Shell(1, `mkdir envs/new && git show plain:envs/dev/main.tf >envs/new/main.tf
		(cd envs/new && terraform init && runshim install); runshim check --recursive --strict`)
	rt.Contains(t, next.Stdout, "1 failed (envs/new)")
}

// callingByAddress has a backend that needs credentials, a module that is not fetched yet, and no provider block.
const callingByAddress = `
terraform {
  backend "gcs" { bucket = "nobody-can-reach-this" }
}
module "api" {
  source = "git::file://ORIGIN//modules/MODULE"
  name   = "api"
}
`

func TestAdoptTouchesOnlyRootModulesThatUseCloudRun(t *testing.T) {
	t.Parallel()
	source := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "repository")
	source.WriteFiles(machine.Files{"modules/net/main.tf": "variable \"name\" {}\nresource \"google_compute_network\" \"this\" { name = var.name }"})
	source.Shell(0, `git init -q && git add --all && git commit -qm module && git clone -q . "$HOME/origin"`)
	calling := func(module string) string {
		return strings.NewReplacer("ORIGIN", source.Home+"/origin", "MODULE", module).Replace(callingByAddress)
	}
	c := newCheckout(t, rig.Setup{CLI: tools.OpenTofu111, Upstream: machine.SmallUpstream})
	c.WriteFiles(machine.Files{"app/main.tofu": calling("app"), "net/main.tf": calling("net"), "aws/main.tf": `provider "aws" {}`})
	c.Shell(0, "git init -q && git add --all && git commit -qm plain")

	c.Shell(1, "runshim adopt </dev/null")
	c.isClean()
	c.Shell(0, "runshim adopt -auto-approve && runshim check --recursive --strict && runshim -chdir=aws install && tofu -chdir=app validate")
	const touched = "?? app/.terraform.lock.hcl\n?? app/.terraform/\n?? app/runshim.tf\n"
	if status := c.Shell(0, "git status --porcelain").Stdout; status != touched {
		t.Errorf("these differ:\n%s", status)
	}
}

// dev calls the module by its path, and prod by its address in git, so prod gets the edit without runshim.
func TestACallerThatAdoptDoesNotSeeKeepsItsDeploy(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "repository")
	c.Shell(0, `git init -q && git add --all && git commit -qm plain && git clone -q . "$HOME/origin"`)
	prod := newCheckout(t, c.Twin)
	prod.WriteFiles(machine.Files{"main.tf": "module \"api\" {\nsource = \"git::file://" + c.Home + "/origin//modules/app\"\nname = \"api\"\n}"})
	prod.Shell(0, "terraform init && terraform apply -auto-approve")
	api := emulator.Ref{Kind: emulator.Service, Name: "api"}
	rt.Must(t, c.Emulator.Deploy(emulator.Gcloud, api, newImage))

	c.Shell(0, `runshim adopt -auto-approve --exclude jobs --exclude prod && git commit -qam adopt && git -C "$HOME/origin" pull -q`)
	prod.Shell(0, "terraform get -update && terraform apply -auto-approve")
	prod.Shell(1, "grep client .terraform/modules/api/modules/app/main.tf")
	prod.isLive(api, newImage)
}

func TestAdoptChangesNothingIfOneRootModuleFails(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "repository")
	rt.Must(t, c.Write(".gitignore", ".terraform/\n"))
	rt.Must(t, c.Write("jobs/versions.tf", `terraform { required_version = "< 0.1" }`))
	c.Shell(0, "terraform -chdir=envs/dev init && git init -q && git add --all && git commit -qm plain")

	rt.Contains(t, c.Shell(1, "runshim adopt -auto-approve").Stderr, "jobs: `terraform init` failed", "Unsupported Terraform Core version", "--exclude")
	c.isClean()
	c.Shell(0, "runshim adopt -auto-approve --exclude jobs && git diff --quiet jobs && runshim check --recursive --strict --exclude jobs")
}
