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
	rt.Contains(t, shown.Stdout, "+  runshim { "+blockComment, `+    ignore { fields = ["image"] }`, "-    ignore_changes = [")
	rt.Contains(t, shown.Stderr, "-auto-approve", "Root modules read: 3 of 3")
	c.isClean()

	done := c.Shell(0, "env -u GOOGLE_OAUTH_ACCESS_TOKEN -u GOOGLE_CREDENTIALS runshim adopt -auto-approve")
	rt.Contains(t, done.Stdout, shown.Stdout, "share")
	if sent := c.Emulator.Requests()[requestsBefore:]; len(sent) > 0 || strings.Contains(done.Stderr, "Warning") {
		t.Errorf("%d requests were sent\n%s", len(sent), done.Stderr)
	}
	c.Shell(1, "git grep ignore_changes")
	c.Shell(0, `git diff --quiet -- '*.tfstate' && terraform fmt -check -recursive && runshim check --recursive --strict
		git add --all && git commit -qm adopt && runshim adopt -auto-approve && runshim adopt`)
	c.isClean()
	c.Shell(0, eachRootModule+"plan -detailed-exitcode; done")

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

const guardedRoot = `
terraform {
  backend "gcs" { bucket = "nobody-can-reach-this" }
}
module "app" {
  source = "git::file://SOURCE"
  name   = "api"
}
`

// Its backend needs credentials, its module is not yet fetched, and it has no provider block.
func TestAdoptTakesOverFromTheGuardWithoutItsBackend(t *testing.T) {
	t.Parallel()
	source := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "repository/modules/app")
	source.Shell(0, `git init -q && git add --all && git commit -qm module && git clone -q . "$HOME/app"`)
	c := newCheckout(t, rig.Setup{CLI: tools.OpenTofu111, Upstream: machine.SmallUpstream})
	rt.Must(t, c.Write("main.tf", strings.Replace(guardedRoot, "SOURCE", source.Home+"/app", 1)))
	rt.Must(t, c.Write(".runshim.hcl", `allow { fields = ["env.*"] }`))
	rt.Must(t, c.Write(".gitignore", ".terraform/\n"))
	c.Shell(0, "tofu init -backend=false && runshim require && rm -r .terraform && git init -q && git add --all && git commit -qm guarded")

	rt.Contains(t, c.Shell(1, "runshim adopt </dev/null").Stdout, "--- a/runshim_override.tf\n+++ /dev/null")
	c.isClean()
	rt.Contains(t, c.Shell(0, "runshim adopt -auto-approve").Stderr, "the module comes from elsewhere")
	rt.Contains(t, c.Read("runshim.tf"), "provider \"google\" {\n  runshim { "+blockComment+"\n  }\n}\n")
	rt.Contains(t, c.Shell(0, "test ! -e runshim_override.tf && tofu validate && runshim check --strict").Stdout, "allow env.*")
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
