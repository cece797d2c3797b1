package team

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
	"runshim/internal/settings"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// A page holds the sections of docs/team.md that have not been run yet.
type page struct{ sections []string }

// follow runs the commands of the next section that has any, in one shell. What
// the section shows in other code blocks must be in their output.
func (p *page) follow(c checkout, heading string) rig.Result {
	c.t.Helper()
	p.sections = slices.DeleteFunc(p.sections, func(section string) bool { return !strings.Contains(section, "```sh") })
	if len(p.sections) == 0 || !strings.HasPrefix(p.sections[0], heading+"\n") {
		c.t.Fatalf("the page's next commands are not under %q", heading)
	}
	var script string
	var shown []string
	for _, block := range codeBlock.FindAllStringSubmatch(p.sections[0], -1) {
		switch language, text := block[1], block[2]; language {
		case "sh":
			script += text
		case "hcl": // as a diff adds it
			shown = append(shown, "+"+strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n+"))
		default:
			shown = append(shown, text)
		}
	}
	p.sections = p.sections[1:]
	result := c.shell(0, script)
	rt.Contains(c.t, result.Stdout, shown...)
	return result
}

const eachRootModule = `for dir in envs/* jobs; do terraform -chdir="$dir" `

// plainRepository returns a fresh clone of a repository that has never seen
// runshim, with deploys that its ignore_changes hide. State is committed, in
// place of a backend.
func plainRepository(t *testing.T) checkout {
	c := newCheckout(t, rig.Setup{Upstream: smallUpstream}, "repository")
	rt.Must(t, c.Write(".gitignore", ".terraform/\n*_override.tf\n"))
	c.shell(0, eachRootModule+`init; terraform -chdir="$dir" apply -auto-approve; done
		git init -q && git add --all && git commit -qm plain && git tag plain`)
	for _, ref := range c.Emulator.Refs() {
		rt.Must(t, c.Emulator.Deploy(emulator.Console, ref, newImage))
	}
	return c.clone()
}

// clone returns another machine with what c has committed, and the same Cloud Run project.
func (c checkout) clone() checkout {
	clone := newCheckout(c.t, rig.Setup{Upstream: smallUpstream, Emulator: c.Emulator})
	clone.Setenv("ORIGIN", c.Dir)
	clone.shell(0, `git clone -q "$ORIGIN" .`)
	return clone
}

func (c checkout) isClean() {
	c.t.Helper()
	if status := c.shell(0, "git status --porcelain").Stdout; status != "" {
		c.t.Errorf("the checkout differs from its commit:\n%s", status)
	}
}

func (c checkout) downloadRelease() {
	path, err := shared.Runshim()
	rt.Must(c.t, err)
	release := rt.Release(c.t, "1.0.0", map[string]string{tools.Platform: rt.Read(c.t, path), "windows_arm64": "another build"})
	rt.Must(c.t, os.Symlink(release, filepath.Join(c.Home, "runshim-release")))
}

func TestThePage(t *testing.T) {
	t.Parallel()
	p := page{strings.Split(rt.Read(t, "../../docs/team.md"), "\n## ")}
	c := plainRepository(t)
	c.downloadRelease()
	requestsBefore := len(c.Emulator.Requests())

	p.follow(c, "1. Initialize")
	p.follow(c, "2. Install and lock")
	rt.Contains(t, c.read("jobs/.terraform.lock.hcl"), "windows_arm64")
	rt.Contains(t, p.follow(c, "3. Replace `ignore_changes`").Stderr, "Warning: envs/prod: a run without runshim", "`runshim require`")
	c.shell(1, "git grep ignore_changes")
	rt.Contains(t, p.follow(c, "4. Guard").Stderr, "git ignores runshim_override.tf")
	if warnings := p.follow(c, "5. Check and commit").Stderr; warnings != "" {
		t.Error(warnings)
	}
	c.shell(0, "git diff --quiet plain -- '*.tfstate'")

	teammate := c.clone()
	forgetful := teammate.shell(1, "terraform -chdir=jobs init; terraform -chdir=jobs apply -auto-approve")
	rt.Contains(t, strings.Join(strings.Fields(forgetful.Stderr), " "), settings.GuardSentence)
	rt.Contains(t, p.follow(teammate, "What teammates do").Stdout, "No changes.")
	teammate.isClean()
	// One root module fails, and the others are still checked.
	rt.Contains(t, teammate.shell(1, "runshim check --recursive").Stdout, "1 succeeded, 2 failed (envs/dev, jobs)")

	report := p.follow(teammate, "Showing what runshim kept out of a plan").Stdout
	rt.Contains(t, report, "No changes.", `"name":"api-prod"`, `"ignore":["template[0].containers[0].image"]`)

	p.follow(c, "Runners that install nothing")
	runner := c.clone()
	runner.Setenv("TF_CLI_CONFIG_FILE", os.DevNull)
	runner.shell(0, "cd jobs; terraform init -lockfile=readonly; terraform plan -detailed-exitcode")

	c.shell(0, "git checkout -q plain -- '*/main.tf' .gitignore")
	p.follow(c, "Going back")
	c.shell(0, "git rm -q '*/.runshim.hcl'; git add --all; git diff --cached --exit-code plain")
	c.shell(0, eachRootModule+"plan; done")

	if i := slices.IndexFunc(p.sections, func(section string) bool { return strings.Contains(section, "```sh") }); i >= 0 {
		t.Errorf("not run: %s", p.sections[i])
	}
	for _, request := range c.Emulator.Requests()[requestsBefore:] {
		if request.Method != http.MethodGet && request.Ref.Name != "" {
			t.Errorf("sent %s for %s", request.Method, request.Ref)
		}
	}

	// The section on share has no commands.
	rt.Contains(t, teammate.shell(0, `cd envs/prod
		sed -i.old 's/^ignore/share/' .runshim.hcl && terraform apply -auto-approve`).Stdout, "only saves its record")
	api := emulator.Ref{Kind: emulator.Service, Name: "api-prod"}
	c.isLive(api, newImage)
	teammate.shell(0, "sed -i.old s/app:1/app:3/ modules/app/main.tf && terraform -chdir=envs/prod apply -auto-approve")
	c.isLive(api, set("image", `"example.com/app:3"`))
}
