package status

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

const wantedFleet = `  NAME         READY  IMAGE                       TRAFFIC                  WRITTEN (UTC)     BY
  canary       yes    (earlier revision)           90% canary-00001-rev    2025-01-01 00:03  pipeline@example.com
                      gcr.io/demo/app:2            10% canary-00002-rev
  deployed     yes    gcr.io/demo/app:2           100% deployed-00002-rev  2025-01-01 00:02  pipeline@example.com
! failed       NO     (earlier revision)          100% failed-00001-rev    2025-01-01 00:02  pipeline@example.com
      Not ready: The revision is not ready and cannot serve traffic. The user-provided container failed to start.
      The template's image gets no traffic: gcr.io/demo/app:2, in revision failed-00002-rev.
  job (job)    yes    gcr.io/demo/app:2           -                        2025-01-01 00:02  pipeline@example.com
! mined        yes    docker.io/stranger/miner:1  100% mined-00003-rev     2025-01-01 00:03  pipeline@example.com
      Untrusted image: docker.io/stranger/miner:1
      A plan stops here.
  pool (pool)  yes    (earlier revision)          100% pool-00001-rev      2025-01-01 00:03  pipeline@example.com
      The template's image gets no instances: gcr.io/demo/app:2, in revision pool-00002-rev.
  rolled       yes    (earlier revision)          100% rolled-00001-rev    2025-01-01 00:03  pipeline@example.com
      The template's image gets no traffic: gcr.io/demo/app:2, in revision rolled-00002-rev.
! tainted      yes    gcr.io/demo/app:2           100% tainted-00002-rev   2025-01-01 00:02  pipeline@example.com
      Tainted: the next apply replaces it.
      A plan stops here.
  v1           yes    (earlier revision)          100% v1-00001-rev        2025-01-01 00:03  pipeline@example.com
      The template's image gets no traffic: gcr.io/demo/app:2, in revision v1-00002-rev.

google_cloud_run_service.v1
  image     share     gcr.io/demo/app:2 (not serving), configured gcr.io/demo/app:1
  traffic   share     100% v1-00001-rev, not configured
google_cloud_run_v2_job.job
  image   share     gcr.io/demo/app:2, configured gcr.io/demo/app:1
google_cloud_run_v2_service.this["canary"]
  image     share     gcr.io/demo/app:2, configured gcr.io/demo/app:1
  traffic   share     10% latest (tag next) + 90% canary-00001-rev, configured 100% latest
google_cloud_run_v2_service.this["deployed"]
  image   share     gcr.io/demo/app:2, configured gcr.io/demo/app:1
google_cloud_run_v2_service.this["failed"]
  image   share     gcr.io/demo/app:2 (not serving), configured gcr.io/demo/app:1
google_cloud_run_v2_service.this["mined"]
  image   share     docker.io/stranger/miner:1, configured gcr.io/demo/app:1
  A plan stops here, since it would leave an untrusted image. That error names the ways on.
google_cloud_run_v2_service.this["rolled"]
  image     share     gcr.io/demo/app:2 (not serving), configured gcr.io/demo/app:1
  traffic   share     100% rolled-00001-rev, configured 100% latest
google_cloud_run_v2_service.this["tainted"]
  image   share: an apply would revert it (gcr.io/demo/app:2, configured gcr.io/demo/app:1)
  The plan replaces it, and a replacement keeps nothing.
  A plan stops here, since it would undo a deploy. That error names the ways on.
google_cloud_run_v2_worker_pool.pool
  image     share     gcr.io/demo/app:2 (not serving), configured gcr.io/demo/app:1
  traffic   share     100% pool-00001-rev, not configured

3 resources need attention:
  failed: not ready
  mined: untrusted image, a plan stops
  tainted: a plan stops, tainted, drift that nothing keeps
`

func TestTheFleetAfterAnIncident(t *testing.T) {
	t.Parallel()
	m := applied(t, rig.Setup{}, "fleet")
	for _, ref := range m.Emulator.Refs() {
		rt.Must(t, m.Emulator.Deploy(emulator.GitHubAction, ref, set("image", "gcr.io/demo/app:2")))
	}
	rt.Contains(t, m.Runshim(0, "status", "--detailed-exitcode").Stdout, "All is ready, and the next apply keeps every difference shown.")

	pool, v1 := emulator.Ref{Kind: emulator.WorkerPool, Name: "pool"}, emulator.Ref{Kind: emulator.ServiceV1, Name: "v1"}
	for _, ref := range []emulator.Ref{service("rolled"), pool, v1} {
		rt.Must(t, m.Emulator.RollBack(ref, 1))
	}
	m.edit("canary", emulator.Change{Path: "traffic", JSON: `[
		{"type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST", "percent": 10, "tag": "next"},
		{"type": "TRAFFIC_TARGET_ALLOCATION_TYPE_REVISION", "percent": 90, "revision": "canary-00001-rev"}]`})
	m.edit("mined", set("image", "docker.io/stranger/miner:1"))
	rt.Must(t, m.Emulator.FailLastWrite(service("failed")))
	m.On(rig.Runshim).TF(0, "taint", `google_cloud_run_v2_service.this["tainted"]`)

	if diff := cmp.Diff(wantedFleet, m.Runshim(2, "status", "--detailed-exitcode").Output()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	wantJSON(t, m.Runshim(0, "status", "--json").Stdout, map[string]string{
		"root_modules.0.attention.#.problems": `[["not_ready"], ["untrusted_image", "plan_stops"], ["plan_stops", "tainted", "drift"]]`,
		`root_modules.0.fleet.#(name=="rolled")`: `{
			"address": "google_cloud_run_v2_service.this[\"rolled\"]", "type": "google_cloud_run_v2_service", "name": "rolled", "location": "us-central1",
			"ready": true, "reason": "", "images": [{"image": "gcr.io/demo/app:2", "untrusted": false}],
			"latest_revision": "rolled-00002-rev", "images_serve": false,
			"traffic": [{"revision": "rolled-00001-rev", "percent": 100, "tags": [], "latest": false}],
			"last_modifier": "pipeline@example.com", "update_time": "2025-01-01T00:03:00Z"}`,
	})
}

func TestFieldsInIgnoreChanges(t *testing.T) {
	for _, setup := range rig.Sample([]rig.Setup{
		{CLI: tools.Terraform115, Upstream: tools.LatestUpstream},
		{CLI: tools.OpenTofu111, Upstream: machine.SmallUpstream},
		{CLI: tools.Terraform15, Upstream: "5.42.0"},
	}...) {
		t.Run(setup.CLI.Version+"/"+setup.Upstream, func(t *testing.T) {
			t.Parallel()
			m := applied(t, setup, "ignore-changes")
			m.edit("some", remove("env.MODE"), set("label.team", "b"), emulator.Change{Path: "template.scaling.minInstanceCount", JSON: "3"})
			for _, ref := range m.Emulator.Refs() {
				rt.Must(t, m.Emulator.Deploy(emulator.GitHubAction, ref, set("image", "gcr.io/demo/app:2"), set("env.ADDED", "1")))
			}
			rt.Must(t, m.Emulator.RollBack(service("some"), 1))

			const deploy = `["image", "ignore_changes", "gcr.io/demo/app:2", "gcr.io/demo/app:1"], ["env.ADDED", "ignore_changes", "1"]`
			wantJSON(t, m.Runshim(0, "status", "--json", "--show-values", "--detailed-exitcode").Stdout, map[string]string{
				"root_modules.0.warnings": `[]`,
				"root_modules.0.resources.#.fields.#.[field,list,live,configured]": `[[` + deploy + `], [` + deploy + `], [` + deploy + `], [` + deploy + `,
					["env.MODE", "ignore_changes", "strict"], ["label.team", "ignore_changes", "b", "a"],
					["template.scaling.min_instance_count", "ignore_changes", "3"], ["traffic", "ignore_changes", "100% some-00001-rev"]]]`,
			})
		})
	}
}

// wantJSON requires a document to have a value at each gjson path.
func wantJSON(t *testing.T, document string, wanted map[string]string) {
	t.Helper()
	for path, want := range wanted {
		if diff := cmp.Diff(gjson.Parse(want).Value(), gjson.Get(document, path).Value()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}
