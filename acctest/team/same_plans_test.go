package team

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

// An outsideEdit is what someone does to a resource of testdata/ignoring. The
// resource's ignore_changes hides it all.
type outsideEdit struct {
	kind    emulator.Kind
	name    string
	tool    emulator.Tool // none for a plain client of the API
	changes []emulator.Change
}

func (e outsideEdit) ref() emulator.Ref { return emulator.Ref{Kind: e.kind, Name: e.name} }

var (
	newImage = set("image", `"example.com/app:2"`)

	outsideEdits = []outsideEdit{
		{emulator.Service, "deployed", emulator.GitHubAction, []emulator.Change{newImage}},
		{emulator.Service, "sidecar", "", []emulator.Change{newImage}},
		{emulator.Service, "paths", "", []emulator.Change{
			set("containers.0.args", `["--fast"]`), set("containers.0.resources.limits.memory", `"1Gi"`),
			set("env.MODE", `"theirs"`), set("env.ADDED", `"1"`), set("template.scaling.minInstanceCount", "2"),
			set("label.owner", `"them"`), set("template.annotation.note", `"theirs"`), set("ingress", `"INGRESS_TRAFFIC_INTERNAL_ONLY"`),
		}},
		{emulator.Service, "blocks", "", []emulator.Change{
			set("label.owner", `"them"`), set("annotation.note", `"theirs"`), set("template.scaling.minInstanceCount", "2"),
			set("traffic.0.tag", `"live"`), set("template.vpcAccess.connector", `"projects/demo-project/locations/us-central1/connectors/theirs"`),
		}},
		{emulator.Service, "all", emulator.Gcloud, []emulator.Change{newImage, set("env.ADDED", `"1"`), set("template.timeout", `"60s"`)}},
		{emulator.Service, "argument", "", []emulator.Change{set("containers.0.args", `["--theirs","--ours"]`)}},
		{emulator.Service, "each-a", "", []emulator.Change{newImage}},
		{emulator.Service, "each-b", "", []emulator.Change{newImage}},
		{emulator.Job, "deployed", emulator.Gcloud, []emulator.Change{newImage, set("template.taskCount", "3")}},
		{emulator.ServiceV1, "old", emulator.Gcloud, []emulator.Change{
			newImage, set("annotation.note", `"theirs"`), set("template.annotation.autoscaling.knative.dev/maxScale", `"7"`),
		}},
	}
	// newerEdits are for testdata/ignoring-newer.
	newerEdits = []outsideEdit{
		{emulator.Service, "scaled", "", []emulator.Change{set("scaling.minInstanceCount", "3")}},
		{emulator.WorkerPool, "pool", "", []emulator.Change{newImage, set("env.ADDED", `"1"`), set("scaling.manualInstanceCount", "4")}},
	}
)

// changing returns the addresses of the resources that a plan would change.
func (c checkout) changing(environment string) []string {
	c.T.Helper()
	var addresses []string
	for line := range strings.Lines(c.Shell(0, environment+" $TF plan -json").Stdout) {
		switch message := gjson.Parse(line); {
		case strings.HasPrefix(message.Get("diagnostic.summary").Str, "runshim"):
			c.T.Errorf("the plan warns: %s", message.Get("diagnostic"))
		case message.Get("type").Str == "planned_change":
			addresses = append(addresses, strings.TrimPrefix(message.Get("change.resource.addr").Str, "google_cloud_run_"))
		}
	}
	return slices.Sorted(slices.Values(addresses))
}

func (c checkout) plans(environment string, want ...string) {
	c.T.Helper()
	if diff := cmp.Diff(want, c.changing(environment)); diff != "" {
		c.T.Fatalf("resources that change (-want +got):\n%s\n%s", diff, c.Shell(0, environment+" $TF plan").Output())
	}
}

func TestPlansAreTheSameAfterAdopt(t *testing.T) {
	t.Parallel()
	for _, setup := range rig.Sample(
		rig.Setup{CLI: tools.Terraform115, Upstream: tools.LatestUpstream},
		rig.Setup{CLI: tools.OpenTofu111, Upstream: machine.SmallUpstream},
		rig.Setup{CLI: tools.Terraform15, Upstream: machine.SmallUpstream},
	) {
		withRecord := setup.CLI == tools.OpenTofu111
		t.Run(setup.CLI.String(), func(t *testing.T) {
			t.Parallel()
			fixtures, edits := []string{"ignoring"}, outsideEdits
			// No ignore_changes hides these changes to services.
			drifts := map[string]emulator.Change{
				"plain":   set("description", `"theirs"`),
				"sidecar": set("containers.1.args", `["--theirs"]`),
				"paths":   set("containers.0.resources.limits.cpu", `"2"`),
			}
			if setup.Upstream == tools.LatestUpstream {
				fixtures, edits = append(fixtures, "ignoring-newer"), slices.Concat(edits, newerEdits)
				drifts["scaled"] = set("template.scaling.maxInstanceCount", "9")
			}
			c := newCheckout(t, setup, fixtures...)
			c.Shell(0, "$TF init && $TF apply -auto-approve")
			for _, edit := range edits {
				if edit.tool == "" {
					rt.Must(t, c.Emulator.Edit(edit.ref(), edit.changes...))
				} else {
					rt.Must(t, c.Emulator.Deploy(edit.tool, edit.ref(), edit.changes...))
				}
			}
			c.plans("")
			if withRecord {
				// Under ignore_changes, a plan is given live values as if they were configured.
				c.Setenv("TF_VAR_account", "earlier@example.com")
				c.Shell(0, "runshim install && $TF apply -auto-approve")
			}

			c.Shell(0, "runshim adopt -auto-approve && $TF fmt -check && runshim check --strict")
			c.Shell(1, "grep -E 'client|revision' *.tf")
			c.plans("")

			// What was not hidden still shows, and is put right without undoing the rest.
			var drifted []string
			for _, name := range slices.Sorted(maps.Keys(drifts)) {
				drifted = append(drifted, "v2_service."+name)
				rt.Must(t, c.Emulator.Edit(emulator.Ref{Kind: emulator.Service, Name: name}, drifts[name]))
			}
			c.plans("", drifted...)
			c.Shell(0, "$TF apply -auto-approve -var=account=other@example.com")
			for _, edit := range edits {
				c.isLive(edit.ref(), edit.changes...)
			}
			c.plans("TF_VAR_account=other@example.com")
		})
	}
}
