package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/internal/install"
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
		"version -json":                         "--json",
		"mirror -recursive":                     "--recursive",
		"compare -recursive tofu -chdir=a plan": "leave out the plan command's -chdir",
		"-chdir":                                "needs an argument",
		"run":                                   "name the command",
		"completion csh":                        "unknown command",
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
		for command, next := range map[string]string{"install": "`terraform init`", "check": "`runshim install`"} {
			_, stderr := invoke(t, 1, command)
			rt.Contains(t, stderr, next)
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
	_, stderr = invoke(t, 1, "check", "-chdir", "cli.tfrc")
	rt.Contains(t, stderr, "-chdir", "is a file")
	if dir, err := os.Getwd(); err != nil || dir != r.Home || os.Getenv("TF_CLI_CONFIG_FILE") != "cli.tfrc" {
		t.Errorf("the process's directory or environment changed: %s, %v", dir, err)
	}
}

func TestCompletion(t *testing.T) {
	const noFiles, directories = ":4\n", ":16\n"
	for line, want := range map[string][]string{
		"unins":                   {"uninstall\t", noFiles},
		"install --rec":           {"--recursive\t", noFiles},
		"install ":                {noFiles},
		"check --chdir ":          {directories},
		"mirror ":                 {directories},
		"rules server-keys serve": {"server-defaults\t", noFiles},
	} {
		stdout, _ := invoke(t, 0, strings.Split("__complete "+line, " ")...)
		rt.Contains(t, stdout, want...)
		if lines := strings.Count(stdout, "\n"); lines != len(want) {
			t.Errorf("%q completes to:\n%s", line, stdout)
		}
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		stdout, _ := invoke(t, 0, "completion", shell)
		rt.Contains(t, stdout, "__complete")
	}
}

func TestHelpStartsWithTheEverydayCommands(t *testing.T) {
	stdout, _ := invoke(t, 0, "--help")
	var names []string
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(stdout, -1) {
		names = append(names, match[1])
	}
	const want = "adopt install status check compare run lock vendor mirror uninstall rules version completion help"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got %s", got)
	}
}

const (
	settingsFile = ".runshim.hcl"
	plainGoogle  = `provider "google" {}` + "\n"
	aliasEU      = `provider "google" { alias = "eu" }` + "\n"
	shareImage   = `share { fields = ["image"] }` + "\n"
)

type textByName = map[string]string

func writeAll(t *testing.T, files textByName) {
	t.Helper()
	for name, text := range files {
		rt.Write(t, name, text)
	}
}

func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, rt.Tree(t, ".")); diff != "" {
		t.Errorf("files changed (-want +got):\n%s", diff)
	}
}
