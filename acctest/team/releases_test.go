package team

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// setUpBy returns a clone of a repository that an earlier release set up and applied, as
// testdata/releases has it. A pipeline has deployed since.
func setUpBy(t *testing.T, release string) checkout {
	archive, err := txtar.ParseFile("testdata/releases/" + release + ".txtar")
	rt.Must(t, err)
	files := machine.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	c := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream})
	// The emulator gives the object the identity that the state has for it.
	creator := newCheckout(t, c.Twin)
	creator.WriteFiles(machine.Files{"main.tf": files["prod/main.tf"]})
	creator.On(rig.Upstream).Shell(0, "$TF apply -auto-approve")
	rt.Must(t, c.Emulator.Deploy(emulator.Gcloud, releasedService, deployedSince...))

	// Upstream's hash depends on who built it.
	const lock, hashes = "prod/.terraform.lock.hcl", "hashes = [\n"
	files[lock] = strings.Replace(files[lock], hashes, hashes+`    "`+rt.Hash(t, c.Mirror.Package(c.Registry(), "google"))+"\",\n", 1)
	c.WriteFiles(files)
	c.Shell(0, "git init -q")
	return c
}

var (
	releasedService = emulator.Ref{Kind: emulator.Service, Name: "api"}
	// Each change is kept by a list in another place.
	deployedSince = []emulator.Change{newImage, set("env.ADDED", `"1"`), set("template.label.owner", `"them"`)}
)

func TestAdoptIsTheStepFromEachEarlierRelease(t *testing.T) {
	t.Parallel()
	for release, alone := range map[string]string{
		"3067c66": "", // it had no guard
		"325c1c3": "This configuration needs runshim",
		"67da22b": "Unsupported block type",
	} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			c := setUpBy(t, release)
			const apply = "$TF -chdir=prod apply -auto-approve"
			if c.Shell(0, "$TF -chdir=prod init"); alone != "" {
				c.Stops(apply, alone)
			}
			rt.Contains(t, c.OK("runshim install --recursive"), "Run `runshim adopt`")
			c.Stops("runshim check --recursive", "Run `runshim adopt`")
			c.Stops(apply)

			c.Shell(0, "runshim adopt -auto-approve && runshim check --recursive && test ! -e prod/runshim_override.tf")
			c.Quiet("$TF -chdir=prod plan")
			c.Shell(0, apply+" -var=description=new")
			c.isLive(releasedService, append(deployedSince, set("description", `"new"`))...)
		})
	}
}

// An earlier release refuses include, so a runner that has only the zip file would stop for ever.
func TestAdoptReplacesAVendoredRunshim(t *testing.T) {
	t.Parallel()
	c := setUpBy(t, "325c1c3")
	c.Shell(0, `cp "$(command -v runshim)" "$HOME/earlier" && echo earlier >>"$HOME/earlier"
		cd prod && $TF init && "$HOME/earlier" vendor && rm -r .terraform`)
	rt.Contains(t, c.OK("runshim adopt -auto-approve && git add --all && git commit -qm adopt"), "replaces the one that is vendored")

	runner := c.clone()
	runner.Setenv("TF_CLI_CONFIG_FILE", "")
	runner.Quiet("cd prod && $TF init -lockfile=readonly >/dev/null && $TF plan")
	rt.Contains(t, runner.OK("runshim -chdir=prod check"), "route: vendored", "(this build)")
}
