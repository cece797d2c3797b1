package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runshim/internal/cli/install"
	"runshim/internal/locate"
	rt "runshim/internal/repotest"
)

const pinned = "7.0.0"

// invoke runs a command line, and requires its exit status.
func invoke(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	if got := execute(args, &out, &errOut); got != status {
		t.Fatalf("runshim %s: exit status %d, want %d\n%s%s", args, got, status, &out, &errOut)
	}
	return out.String(), errOut.String()
}

// installed returns a repository with a stand-in for runshim in place.
func installed(t *testing.T) *rt.Repo {
	t.Helper()
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	repo, err := locate.Open(".")
	rt.Must(t, err)
	_, err = install.Installer{Repo: repo}.Install(rt.Runshim(t, filepath.Join(r.Home, "runshim"), ""))
	rt.Must(t, err)
	return r
}

func TestWrongUsageExits2(t *testing.T) {
	rt.New(t)
	for line, want := range map[string]string{
		"instal":                                "Did you mean this?\n\tinstall",
		"help nothing":                          "unknown command",
		"install extra":                         "runshim install --help",
		"check -json":                           "--json",
		"-chdir":                                "needs an argument",
		"run":                                   "name the command",
		"mirror a b":                            "at most 1",
		"compare -- terraform apply":            "plan command",
		"compare -- -var=a=b":                   "plan command",
		"compare -- terraform plan --out=saved": "leave out -out",
	} {
		stdout, stderr := invoke(t, 2, strings.Fields(line)...)
		rt.Contains(t, stderr, want)
		if stdout != "" {
			t.Errorf("%s: printed %q", line, stdout)
		}
	}
}

func TestBeforeInitExits1(t *testing.T) {
	r := rt.New(t)
	for _, locked := range []bool{false, true} {
		if locked {
			r.Lock(rt.Google, pinned, "h1:absent")
		}
		for _, command := range []string{"install", "check"} {
			_, stderr := invoke(t, 1, command)
			rt.Contains(t, stderr, "`terraform init`")
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		if !command.Hidden {
			stdout, _ := invoke(t, 0, command.Name(), "-help")
			rt.Contains(t, stdout, "Examples:", "runshim "+command.Name())
		}
	}
}

func TestDoubleDashes(t *testing.T) {
	for line, want := range map[string]string{
		"-chdir=a check":                           "--chdir=a check",
		"-chdir run mirror dir -force":             "--chdir run mirror dir --force",
		"compare -json -h -- tofu -chdir=a plan":   "compare --json -h -- tofu -chdir=a plan",
		"run -chdir a terraform -chdir=b -version": "run --chdir a terraform -chdir=b -version",
	} {
		if got := doubleDashes(strings.Fields(line)); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestChdir(t *testing.T) {
	r := installed(t)
	t.Chdir(r.Home)
	rt.Write(t, "cli.tfrc", `provider_installation { dev_overrides { "hashicorp/google" = "/elsewhere" } }`)
	t.Setenv("TF_CLI_CONFIG_FILE", "cli.tfrc")
	_, stderr := invoke(t, 1, "-chdir="+r.Dir, "check")
	rt.Contains(t, stderr, "sends it to /elsewhere")
	_, stderr = invoke(t, 1, "check", "-chdir", "absent")
	rt.Contains(t, stderr, "-chdir", "absent")
}

func TestCheck(t *testing.T) {
	override := func(t *testing.T, r *rt.Repo, source, dir string) {
		rt.Write(t, filepath.Join(r.Home, ".terraformrc"), `provider_installation { dev_overrides { "`+source+`" = "`+dir+`" } }`)
	}
	for name, c := range map[string]struct {
		arrange func(*testing.T, *rt.Repo)
		status  int
		want    string
	}{
		"installed":   {func(*testing.T, *rt.Repo) {}, 0, rt.Platform + "/upstream/terraform-provider-google_v7.0.0_x5\nIgnore lists: none"},
		"fresh clone": {func(t *testing.T, r *rt.Repo) { rt.Must(t, os.RemoveAll(r.DataDir)) }, 1, "then `runshim install`"},
		"upgrade": {func(t *testing.T, r *rt.Repo) {
			rt.Must(t, os.Remove(r.LockPath()))
			r.Init(rt.Google, "7.1.0")
		}, 1, "7.1.0 does not go through runshim: the package is upstream's own"},
		"beta added": {func(_ *testing.T, r *rt.Repo) { r.Init(rt.Beta, pinned) }, 1, "google-beta 7.0.0 does not go through"},
		"hash missing": {func(t *testing.T, r *rt.Repo) {
			rt.Write(t, r.LockPath(), strings.Replace(rt.Read(t, r.LockPath()), rt.Hash(t, r.Slot(rt.Google, pinned)), "h1:other", 1))
		}, 1, "lacks its hash"},
		"modes dropped": {func(t *testing.T, r *rt.Repo) {
			rt.Must(t, os.Chmod(filepath.Join(r.Slot(rt.Google, pinned), "terraform-provider-google"), 0o644))
		}, 1, "not executable"},
		"overridden by upstream": {func(t *testing.T, r *rt.Repo) {
			override(t, r, "hashicorp/google", filepath.Join(r.Slot(rt.Google, pinned), "upstream"))
		}, 1, ".terraformrc sends it to"},
		"overridden by runshim": {func(t *testing.T, r *rt.Repo) {
			rt.Runshim(t, filepath.Join(r.Home, "terraform-provider-google"), "")
			override(t, r, "hashicorp/google", r.Home)
		}, 0, "route:    dev_overrides in"},
		"overridden by runshim, before init": {func(t *testing.T, r *rt.Repo) {
			rt.Runshim(t, filepath.Join(r.Home, "terraform-provider-google"), "")
			override(t, r, "hashicorp/google", r.Home)
			rt.Must(t, os.RemoveAll(r.DataDir))
		}, 1, "run `terraform init`"},
		"override for another host": {func(t *testing.T, r *rt.Repo) { override(t, r, rt.Tofu, "/elsewhere") }, 0, "installed in place"},
		"reattached":                {func(t *testing.T, _ *rt.Repo) { t.Setenv("TF_REATTACH_PROVIDERS", `{"hashicorp/google": {}}`) }, 1, "TF_REATTACH_PROVIDERS"},
		"wrong RUNSHIM_UPSTREAM":    {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_UPSTREAM", "absent") }, 1, "RUNSHIM_UPSTREAM names"},
		"broken settings":           {func(t *testing.T, _ *rt.Repo) { rt.Write(t, ".runshim.hcl", "ignore {") }, 1, ".runshim.hcl:1"},
		"one rule disabled":         {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_DISABLE", "volume-order") }, 0, "Disabled rules: volume-order"},
		"all rules disabled":        {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_DISABLE", "all") }, 0, "every rule is disabled"},
		"remote backend": {func(t *testing.T, r *rt.Repo) {
			rt.Write(t, filepath.Join(r.DataDir, "terraform.tfstate"), `{"backend": {"type": "cloud"}}`)
		}, 0, "another machine"},
	} {
		t.Run(name, func(t *testing.T) {
			c.arrange(t, installed(t))
			stdout, stderr := invoke(t, c.status, "check")
			if c.status != 0 {
				stdout = ""
			}
			rt.Contains(t, stdout+stderr, c.want)
		})
	}
}

func TestCheckAndUninstallNameTheIgnoreLists(t *testing.T) {
	r := installed(t)
	const annotated = "annotations = {\r\n  \"runshim/ignore\" = \"image\"\r\n}"
	rt.Write(t, ".runshim.hcl", "\nignore {\n fields = [\"image\", \"env.A\"]\n names = [\"api-*\"]\n}")
	rt.Write(t, "main.tf", `# "runshim/ignore" = "image"`)
	rt.Write(t, "prod.tfvars", annotated)
	rt.Write(t, "app/main.tf", annotated)
	rt.Write(t, "terraform.tfstate.d/prod/terraform.tfstate", `{"runshim/ignore": "image"}`)
	rt.Write(t, filepath.Join(r.DataDir, "modules/modules.json"), `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "a", "Dir": "app"}, {"Key": "b", "Dir": "app"}]}`)
	const want = `:
  .runshim.hcl:2: image, env.A (names: api-*)
  app/main.tf:2: runshim/ignore annotation
  prod.tfvars:2: runshim/ignore annotation
  terraform.tfstate.d/prod/terraform.tfstate: runshim/ignore annotation
`
	stdout, _ := invoke(t, 0, "check")
	rt.Contains(t, stdout, want)
	_, stderr := invoke(t, 0, "uninstall")
	rt.Contains(t, stderr, "does not honour ignore lists", want)
}

func TestABrokenSettingsFileDoesNotStopUninstall(t *testing.T) {
	installed(t)
	rt.Write(t, ".runshim.hcl", "ignore {")
	stdout, stderr := invoke(t, 0, "uninstall")
	rt.Contains(t, stdout, "runshim removed")
	rt.Contains(t, stderr, ".runshim.hcl:1")
}
