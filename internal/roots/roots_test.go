package roots

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
	"runshim/internal/tfconfig"
)

const (
	provider = "provider \"google\" {}\n"
	resource = "resource \"google_cloud_run_v2_job\" \"this\" {}\n"
	backend  = "terraform {\n  backend \"gcs\" {}\n}\n"
	lock     = ".terraform.lock.hcl"
)

func calls(source string) string { return fmt.Sprintf("module \"m\" { source = %q }\n", source) }

func pins(name string) string {
	return fmt.Sprintf("provider \"registry.terraform.io/hashicorp/%s\" {\n  version = \"7.0.0\"\n}\n", name)
}

// scan writes the files and scans them. A content of "-> TARGET" makes a link.
func scan(t *testing.T, files map[string]string) Tree {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			rt.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			rt.Must(t, os.Symlink(target, path))
		} else {
			rt.Write(t, path, content)
		}
	}
	tree, err := Scan(new(tfconfig.Loader), dir)
	rt.Must(t, err)
	return tree
}

func (t Tree) short(paths ...string) string {
	var names []string
	for _, path := range paths {
		name, _ := filepath.Rel(t.Dir, path)
		names = append(names, filepath.ToSlash(name))
	}
	return strings.Join(names, " ")
}

func TestRoots(t *testing.T) {
	for name, c := range map[string]struct {
		files          map[string]string
		roots, skipped string
	}{
		"each sign of a root module": {map[string]string{
			"main.tf":         provider,
			"backend/main.tf": backend + resource,
			"cloud/main.tf":   "terraform {\n  cloud {}\n}\n" + resource,
			"lock/main.tf":    resource, "lock/" + lock: pins("google-beta"),
			"state/main.tf": resource, "state/terraform.tfstate": "{}",
			"vars/main.tf": resource, "vars/terraform.tfvars": "",
			"unsure/main.tf": resource,
		}, ". backend cloud lock state vars", "unsure"},
		"each kind of file": {map[string]string{
			"broken/main.tf":     provider + "resource {",
			"json/main.tf.json":  `{"terraform": {"backend": {"gcs": {}}, "required_providers": {"google": {}}}}`,
			"linked/provider.tf": "-> ../provider.hcl", "provider.hcl": provider,
			"tofu/main.tofu":          provider,
			"tofujson/main.tofu.json": `{"provider": {"google-beta": {}}}`,
			"windows/main.tf":         "\ufeffprovider \"google\" {\r\n}",
			"other/.main.tf":          provider, "other/main.tf.bak": provider, "other/main.json": `{"provider": {"google": {}}}`,
		}, "broken json linked tofu tofujson windows", ""},
		"a called module is a child, unless it has a backend": {map[string]string{
			"env/main.tf":       backend + calls("../modules/a"),
			"modules/a/main.tf": provider + calls("../b"), "modules/a/" + lock: pins("google"),
			"modules/b/main.tf": resource + calls("../a") + calls("../../both"),
			"both/main.tf":      backend + resource,
		}, "both env", ""},
		"no google": {map[string]string{
			"aws/main.tf":    `provider "aws" {}`,
			"locked/main.tf": calls("acme/vpc/aws"), "locked/" + lock: pins("aws"),
			"stale/main.tf": resource, "stale/" + lock: pins("aws"),
			"unlocked/main.tf": backend + calls("acme/app/google"),
			"unread/main.tf":   "", "unread/" + lock: "<<<<<<<",
		}, "stale unlocked unread", "aws locked"},
		"what tools generate": {map[string]string{
			"a/main.tf": provider, "a/.terraform/modules/m/examples/main.tf": provider,
			"a/data/modules/modules.json": "{}", "a/data/modules/m/main.tf": provider,
			"unit/terragrunt.hcl": "", "unit/" + lock: pins("google"), "unit/.terragrunt-cache/x/y/main.tf": provider,
			"cache/x/.terragrunt-source-version": "", "cache/x/main.tf": provider,
			"node_modules/p/main.tf": provider, ".hidden/main.tf": provider, "terragrunt.hcl": "",
		}, "a", "unit"},
		"a module that Terragrunt runs": {map[string]string{
			"unit/terragrunt.hcl": `terraform { source = "../modules//app" }`, "modules/app/main.tf": backend + resource,
			"inplace/terragrunt.hcl": "", "inplace/main.tf": resource,
		}, "inplace", ""},
		"files that root modules link to": {map[string]string{
			"common/provider.tf": provider, "a/provider.tf": "-> ../common/provider.tf", "b/provider.tf": "-> ../common/provider.tf",
			"jobs/job.tf": resource, "a/job.tf": "-> ../jobs/job.tf",
			"c/main.tf": provider, "d/main.tf": "-> ../c/main.tf",
			"e/main.tf": provider, "e/backend.tf": backend, "f/main.tf": "-> ../e/main.tf",
			"g/main.tf": provider, "g/" + lock: pins("google"), "h/main.tf": "-> ../g/main.tf",
			"common/" + lock: pins("google"), "common/unused.tf": "", "a/" + lock: "-> ../common/" + lock,
		}, "a b d e f g h", "c common"},
		"the examples of a vendored module": {map[string]string{
			"vendor/m/examples/main.tf": provider, "vendor/portal/main.tf": provider + backend,
		}, "vendor/portal", "vendor/m/examples"},
		"links to directories": {map[string]string{
			"a/main.tf": provider + calls("./child"), "a/loop": "-> ..", "again": "-> a", "self": "-> self",
			"a/child": "-> ../m", "m/main.tf": provider,
		}, "a", ""},
	} {
		t.Run(name, func(t *testing.T) {
			tree := scan(t, c.files)
			dirs, skipped := tree.Roots()
			var skippedDirs []string
			for _, s := range skipped {
				skippedDirs = append(skippedDirs, s.Dir)
			}
			if diff := cmp.Diff([]string{c.roots, c.skipped}, []string{tree.short(dirs...), tree.short(skippedDirs...)}); diff != "" {
				t.Errorf("roots and skipped (-want +got):\n%s", diff)
			}
		})
	}
}

func TestExclusions(t *testing.T) {
	dir := scan(t, nil).Dir
	paths := []string{".", "prod", "envs/prod", "envs/prod/eu", "envs/dev", "envs/a [b]", "../modules/old/main.tf"}
	for pattern, want := range map[string]string{
		"prod":                     "prod envs/prod envs/prod/eu",
		"./prod/":                  "prod",
		"envs/*d*":                 "envs/prod envs/prod/eu envs/dev",
		"envs/**/eu":               "envs/prod/eu",
		"a [b]":                    "envs/a [b]",
		"../modules":               "../modules/old/main.tf",
		"old":                      "../modules/old/main.tf",
		".":                        ".",
		".*":                       "",
		"pro":                      "",
		filepath.Join(dir, "prod"): "prod",
	} {
		excluded, err := Exclude(dir, []string{pattern})
		rt.Must(t, err)
		got := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !excluded.Has(filepath.Join(dir, path)) })
		if strings.Join(got, " ") != want {
			t.Errorf("%s leaves out %q, want %q", pattern, got, want)
		}
	}
	for _, pattern := range []string{"", "envs/[a"} {
		_, err := Exclude(dir, []string{pattern})
		rt.Fails(t, err, "not a path or a pattern")
	}
}

func TestAModuleThatMayHaveACallerIsNotRunnable(t *testing.T) {
	for other, want := range map[[2]string]bool{
		{"env/main.tf", provider}:                                                 true,
		{"env/main.tf", "locals {"}:                                               true,
		{"env/main.tf", "locals {\n" + calls("../app")}:                           false,
		{"env/main.tf", provider + `module "m" { source = "../${var.kind}" }`}:    false,
		{"env/terragrunt.hcl", `terraform { source = "${get_repo_root()}/app" }`}: false,
		{"app/variables.tf", `variable "name" {}`}:                                false,
	} {
		_, skipped := scan(t, map[string]string{"app/main.tf": resource, other[0]: other[1]}).Roots()
		if skipped[0].Runnable != want {
			t.Errorf("with %s: %+v", other, skipped[0])
		}
	}
}
