package team

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/internal/cli/compare"
	rt "runshim/internal/repotest"
	"runshim/internal/tfcli"
)

func TestCompareKnowsListsAndTheRecord(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "compare")
	service := func(name string) emulator.Ref { return emulator.Ref{Kind: emulator.Service, Name: name} }
	c.Emulator.Alter(service("learned"), emulator.Alteration{Action: emulator.Fill, Path: "env.INJECTED", JSON: `"1"`})
	c.Shell(0, "$TF init && runshim install && $TF apply -auto-approve")
	rt.Must(t, c.Emulator.Edit(service("listed"), newImage, set("env.ADDED", `"1"`)))
	// As after an import, or an apply from before runshim, there is no record.
	rt.Must(t, c.Emulator.Deploy(emulator.Gcloud, service("adopted"), newImage))
	c.Shell(0, `address='google_cloud_run_v2_service.this["adopted"]'
		$TF state rm "$address" && $TF import "$address" us-central1/adopted`)

	var combined compare.Combined
	rt.Must(t, json.Unmarshal([]byte(c.Shell(0, "RUNSHIM_REPORT=report runshim compare --recursive --json").Stdout), &combined))
	type result struct {
		Runshim compare.Planned
		Verdict compare.Verdict
		Rules   []string
	}
	got := map[string]result{}
	for _, r := range combined.RootModules[0].Resources {
		got[r.Address] = result{r.Runshim, r.Verdict, r.Rules}
	}
	address := func(name string) string { return `google_cloud_run_v2_service.this["` + name + `"]` }
	none := compare.Planned{Action: tfcli.NoOp}
	adopted := got[address("adopted")]
	adopted.Rules = nil // which of them an import sets off is not compare's concern
	got[address("adopted")] = adopted
	if diff := cmp.Diff(map[string]result{
		address("adopted"): {compare.Planned{Action: tfcli.Update, RecordOnly: true}, compare.Gone, nil},
		address("learned"): {none, compare.Gone, []string{"learned"}},
		address("listed"):  {none, compare.Gone, []string{"allow", "share"}},
	}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if want := (compare.Total{Upstream: 3, Gone: 3, RecordOnly: 1}); combined.Total != want {
		t.Errorf("total: %+v, want %+v", combined.Total, want)
	}
	if warnings := combined.RootModules[0].Warnings; len(warnings) != 1 || warnings[0].Address != address("adopted") {
		t.Errorf("want one warning, that a field is left to others: %v", warnings)
	}
	if _, err := os.Stat(filepath.Join(c.Dir, "report")); err == nil {
		t.Error("compare wrote to RUNSHIM_REPORT")
	}
}

func TestCompareAndCheckWithTheBlock(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "compare-block")
	c.Shell(0, "$TF init && runshim install && $TF apply -auto-approve")
	rt.Contains(t, c.Shell(0, "runshim check --strict").Stdout, "main.tf:7: ignore paused (types: google_cloud_scheduler_job)")
	for _, name := range []string{"listed", "unlisted"} {
		rt.Must(t, c.Emulator.Edit(emulator.Ref{Kind: emulator.Service, Name: name}, set("image", `"example.com/app:2"`)))
	}
	result := c.Shell(0, "runshim compare")
	rt.Contains(t, result.Stdout, "Resources that change: 2 with upstream, 1 with runshim (1 gone, 0 smaller, 1 same).")
	rt.Contains(t, result.Stderr, `this["unlisted"]: a plan through runshim stops here.`)

	rt.Must(t, c.Write("main.tf", strings.Replace(c.Read("main.tf"), "paused", "pausd", 1)))
	rt.Contains(t, c.Shell(1, "runshim check").Stderr, "main.tf:", `"paused"`)
}
