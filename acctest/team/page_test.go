package team

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// A section is the code blocks under one heading of a page, by their language.
type section map[string]string

func sectionOf(t *testing.T, page, heading string) section {
	t.Helper()
	_, text, _ := strings.Cut(rt.Read(t, "../../docs/"+page), "\n## "+heading+"\n")
	text, _, _ = strings.Cut(text, "\n## ")
	s := section{}
	for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
		s[block[1]] += block[2]
	}
	if len(s) == 0 {
		t.Fatalf("%s has no code under %q", page, heading)
	}
	return s
}

// follow runs a section's commands in one shell, with each question answered yes.
// What the section shows in a block with no language must be in their output.
func (c checkout) follow(s section) rig.Result {
	c.T.Helper()
	approving := strings.NewReplacer("runshim adopt\n", "runshim adopt -auto-approve\n", "terraform apply\n", "terraform apply -auto-approve\n")
	result := c.Shell(0, approving.Replace(s["sh"]))
	rt.Contains(c.T, result.Stdout, s[""])
	return result
}

func (c checkout) downloadRelease() {
	release := rt.Release(c.T, "1.0.0", map[string]string{tools.Platform: rt.Read(c.T, c.Binary()), "windows_arm64": "another build"})
	rt.Must(c.T, os.Symlink(release, filepath.Join(c.Home, "runshim-release")))
}

func TestTheGuide(t *testing.T) {
	t.Parallel()
	guide := func(heading string) section { return sectionOf(t, "guide.md", heading) }
	c := plainRepository(t)
	c.downloadRelease()
	requestsBefore := len(c.Emulator.Requests())

	c.follow(guide("How do I set a repository up?"))
	c.follow(sectionOf(t, "install.md", "One release for the team"))
	rt.Contains(t, c.Read("jobs/.runshim-release.json"), "windows_arm64")
	c.Shell(0, "git diff --quiet plain -- '*.tfstate' && git add --all && git commit -qm lock")

	teammate := c.clone()
	rt.Contains(t, teammate.follow(guide("What do teammates do?")).Stdout, "No changes.")
	teammate.isClean()
	// One root module fails, and the others are still checked.
	rt.Contains(t, teammate.Shell(1, "runshim check --recursive").Stdout, "1 succeeded, 2 failed (envs/dev, jobs)")

	c.Shell(0, "runshim -chdir=jobs vendor && git add jobs && git commit -qm vendor")
	runner := c.clone()
	runner.Setenv("TF_CLI_CONFIG_FILE", os.DevNull)
	runner.Shell(0, "cd jobs; terraform init -lockfile=readonly; terraform plan -detailed-exitcode")

	c.Shell(0, "git checkout -q plain -- '*.tf'")
	c.follow(guide("How do I go back?"))
	c.Shell(0, "runshim vendor --recursive --remove; runshim lock --recursive --remove; git add --all; git diff --cached --exit-code plain")
	c.Shell(0, eachRootModule+"plan; done")

	sharing := guide("How do I share a service with a pipeline?")["hcl"]
	prod := teammate.Shell(0, "git show $(git rev-list --max-parents=0 HEAD):envs/prod/main.tf").Stdout
	configure := func(provider string) {
		rt.Must(t, teammate.Write("envs/prod/main.tf", strings.Replace(prod, `provider "google" {}`, provider, 1)))
	}
	configure(sharing)
	rt.Contains(t, teammate.Shell(0, "terraform -chdir=envs/prod apply -auto-approve").Stdout, "only saves its record")
	c.WroteNothingSince(requestsBefore, "the guide")

	teammate.Shell(0, "sed -i.old '/containers.0..image/d' modules/app/main.tf && terraform -chdir=envs/prod plan -detailed-exitcode")

	api := emulator.Ref{Kind: emulator.Service, Name: "api-prod"}
	rt.Must(t, c.Emulator.Edit(api, set("env.BYPASS", `"1"`)))
	teammate.follow(guide("The plan is empty. What is live?"))

	rollBack := guide("How do I return to the configuration?")
	list := strings.Index(rollBack["hcl"], "enforce {")
	configure(rollBack["hcl"][:list] + strings.Replace(sharing, "    allow", rollBack["hcl"][list:]+"allow", 1))
	teammate.follow(rollBack)
	c.isLive(api, set("image", `"example.com/app:1"`), set("env.BYPASS", `"1"`))

	teammate.Shell(0, "sed -i.old s/app:1/app:3/ modules/app/main.tf && terraform -chdir=envs/prod apply -auto-approve")
	c.isLive(api, set("image", `"example.com/app:3"`))
}

func TestTheGuideToImporting(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, rig.Setup{})
	web := emulator.Ref{Kind: emulator.Service, Name: "web"}
	rt.Must(t, c.Emulator.Deploy(emulator.Gcloud, web, set("image", `"example.com/app:1"`), set("env.MODE", `"lax"`)))
	importing := sectionOf(t, "guide.md", "How do I import a service?")
	rt.Must(t, c.Write("main.tf", sectionOf(t, "guide.md", "How do I share a service with a pipeline?")["hcl"]+importing["hcl"]))
	c.Shell(0, "terraform init && runshim install")
	rt.Contains(t, c.follow(importing).Stdout, "1 imported")

	rt.Must(t, c.Emulator.Deploy(emulator.Gcloud, web, newImage))
	edited := c.Read("web.tf")
	kept := c.Shell(1, `sed 's/"lax"/"strict"/' generated.txt >web.tf && terraform apply -auto-approve`)
	rt.Contains(t, kept.Unwrapped(), "Delete the line `revision = ...`", "409")

	rt.Must(t, c.Write("web.tf", strings.Replace(edited, `"lax"`, `"strict"`, 1)))
	c.Shell(0, "terraform apply -auto-approve && terraform plan -detailed-exitcode")
	c.isLive(web, newImage, set("env.MODE", `"strict"`))
}
