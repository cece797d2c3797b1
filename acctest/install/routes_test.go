package install

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

// onEachCLI tries a route from an applied repository, and then from a clone of it.
func onEachCLI(t *testing.T, files func() map[string]string, route func(*testing.T, *repo)) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.Terraform115, tools.Terraform15, tools.Terraform114, tools.OpenTofu111) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			route(t, deployed(t, rig.Setup{CLI: cli}, files()))
		})
	}
}

func unchanged(t *testing.T, before map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(before, rt.Tree(t, dir)); diff != "" {
		t.Errorf("%s changed:\n%s", dir, diff)
	}
}

func TestInstall(t *testing.T) {
	onEachCLI(t, withChildModule, func(t *testing.T, r *repo) {
		original := r.Read(lockFile) + "\n# A note of the user's.\n"
		rt.Must(t, r.Write(lockFile, original))
		rt.Contains(t, r.Runshim(0, "install").Stdout, "Committing that is optional")
		committed := r.Read(lockFile)
		r.TF(0, "init")
		r.lockIs(committed)
		if plan := r.plansQuietly(); strings.Contains(plan.Output(), "Warning") {
			t.Error(plan.Output())
		}

		clone := r.clone(t)
		clone.Setenv("TF_DATA_DIR", filepath.Join(clone.Home, "data dir"))
		rt.Contains(t, clone.Runshim(1, "check").Stderr, "run `runshim install`")
		rt.Contains(t, clone.Runshim(0, "install").Stdout, "Ran `"+r.CLI.Command()+" init -backend=false`")
		clone.lockIs(committed)
		rt.Contains(t, clone.Runshim(0, "check").Stdout, r.Registry()+"/hashicorp/google-beta "+upstream+" goes through", "(this build)", "child/main.tf:7")
		clone.plansQuietly()

		rt.Contains(t, r.Runshim(0, "uninstall").Stderr, "does not honour ignore lists")
		r.lockIs(original)
		r.plansNoisily()
	})
}

func TestDevOverrides(t *testing.T) {
	onEachCLI(t, oneService, func(t *testing.T, r *repo) {
		cli := r.CLI.Command()
		before := rt.Tree(t, r.Dir)
		r.Runshim(0, "run", "--", cli, "plan", "-detailed-exitcode")
		r.Runshim(0, "run", "--", r.Binary(), "check")
		unchanged(t, before, r.Dir)
		r.plansNoisily()

		// With no state, an init that saw the override would install nothing.
		clone := r.clone(t)
		rt.Must(t, os.Remove(filepath.Join(clone.Dir, "terraform.tfstate")))
		rt.Contains(t, clone.Runshim(1, "run", "--", cli, "plan", "-no-color").Stderr, "runshim", "RUNSHIM_UPSTREAM")
		clone.Runshim(0, "run", "--", cli, "init")
		clone.lockIs(r.Read(lockFile))
		rt.Must(t, clone.Write("terraform.tfstate", r.Read("terraform.tfstate")))

		// The lines that the documentation gives for doing it by hand.
		bin, err := machine.Rig.Bin()
		rt.Must(t, err)
		lines := regexp.MustCompile(`(?s)  dev_overrides \{.*?\}\n`).FindString(rt.Read(t, "../../docs/install.md"))
		clone.configure("provider_installation {\n" + strings.ReplaceAll(lines, "/opt/runshim", bin) + clone.mirrorBlock() + "}\n")
		rt.Contains(t, clone.Runshim(0, "check").Stdout, "dev_overrides in")
		clone.plansQuietly()
	})
}

func TestSourceReplacement(t *testing.T) {
	onEachCLI(t, oneService, func(t *testing.T, r *repo) {
		original, mirror := r.Read(lockFile), filepath.Join(r.Home, "team mirror")
		there, back, _ := strings.Cut(r.Runshim(0, "mirror", mirror).Stdout, "To switch back")
		block := regexp.MustCompile(`(?s)filesystem_mirror \{.*?\}\n`).FindString(there)
		source := regexp.MustCompile(`(?s)google = \{.*?\}\n`).FindString(there)

		r.configure("provider_installation {\n" + block + r.mirrorBlock() + "}\n")
		r.files["versions.tf"] = fmt.Sprintf("terraform {\nrequired_providers {\n%s}\n}\n", source)
		rt.Must(t, r.Write("versions.tf", r.files["versions.tf"]))
		r.follow(there)
		rt.Contains(t, r.Runshim(0, "check").Stdout, "source replacement")
		r.plansQuietly()

		clone := r.clone(t)
		clone.configure("provider_installation {\n" + block + "}\n")
		clone.TF(0, "init", "-lockfile=readonly")
		clone.plansQuietly()

		rt.Must(t, os.Remove(filepath.Join(r.Dir, "versions.tf")))
		r.follow(back)
		r.lockIs(original)
		r.plansNoisily()
	})
}
