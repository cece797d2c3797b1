package install

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	"runshim/internal/cli/compare"
	rt "runshim/internal/repotest"
	"runshim/internal/tfcli"
)

const secret = "hunter2"

func (r *repo) compare(args ...string) map[string]compare.Resource {
	r.T.Helper()
	result := r.Runshim(0, append([]string{"compare", "--json"}, args...)...)
	rt.Contains(r.T, result.Stderr, "Planning with upstream alone", "Planning through runshim")
	if strings.Contains(result.Output(), secret) {
		r.T.Errorf("a sensitive value was printed:\n%s", result.Output())
	}
	var report compare.Report
	rt.Must(r.T, json.Unmarshal([]byte(result.Stdout), &report))
	resources := map[string]compare.Resource{}
	for _, resource := range report.Resources {
		resources[strings.Replace(resource.Address, "google_cloud_run_v2_service.", "", 1)] = resource
	}
	return resources
}

func TestCompare(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.OpenTofu111, tools.Terraform15, tools.Terraform115) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			r := deployed(t, rig.Setup{CLI: cli}, map[string]string{
				"module.tf":     `module "child" { source = "./child" }`,
				"child/main.tf": service("google", "gone"),
				"main.tf":       service("google", "smaller"),
			})
			edited := strings.Replace(service("google", "smaller"), `"app:1"`, "var.image", 1)
			rt.Must(t, r.Write("main.tf", edited+service("google", "new")+`variable "image" { sensitive = true }`))

			update := func(n int) compare.Planned { return compare.Planned{Action: tfcli.Update, Changes: n} }
			create, none := compare.Planned{Action: "create"}, compare.Planned{Action: tfcli.NoOp}
			env, ignore := []string{"template.containers.env.value"}, []string{"ignore"}
			want := map[string]compare.Resource{
				"module.child.gone": {Upstream: update(1), Runshim: none, Verdict: compare.Gone, Vanished: env, Rules: ignore},
				"smaller":           {Upstream: update(2), Runshim: update(1), Verdict: compare.Smaller, Vanished: env, Rules: ignore},
				"new":               {Upstream: create, Runshim: create, Verdict: compare.Same, Vanished: []string{}, Rules: []string{}},
			}
			expect := func(got map[string]compare.Resource) {
				t.Helper()
				if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(compare.Resource{}, "Address")); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			}
			before := rt.Tree(t, r.Dir)
			r.Setenv("TF_CLI_ARGS_plan", "-out=stray -detailed-exitcode")
			expect(r.compare("--", r.CLI.Command(), "plan", "-var=image="+secret))
			unchanged(t, before, r.Dir)
			if left := r.scratch(); len(left) > 0 {
				t.Errorf("left behind: %s", left)
			}

			if cli == tools.OpenTofu111 {
				rt.Contains(t, r.Runshim(1, "compare").Stderr, "`tofu plan` failed with upstream alone", "No value for required variable (main.tf:")
				r.Runshim(0, "install")
				r.Setenv("TF_VAR_image", secret)
				expect(r.compare())
			}
		})
	}
}
