package team

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	"runshim/internal/cli/compare"
	rt "runshim/internal/repotest"
)

func TestCompareUnderTheGuardKnowsListsAndTheRecord(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, rig.Setup{Upstream: smallUpstream}, "compare")
	service := func(name string) emulator.Ref { return emulator.Ref{Kind: emulator.Service, Name: name} }
	c.Emulator.Alter(service("learned"), emulator.Alteration{Action: emulator.Fill, Path: "env.INJECTED", JSON: `"1"`})
	c.shell(0, "$TF init && runshim install && runshim require && $TF apply -auto-approve")
	rt.Must(t, c.Emulator.Edit(service("listed"), newImage, set("env.ADDED", `"1"`)))
	// As after an import, or an apply from before runshim, there is no record.
	rt.Must(t, c.Emulator.Edit(service("adopted"), newImage))
	c.shell(0, `address='google_cloud_run_v2_service.this["adopted"]'
		$TF state rm "$address" && $TF import "$address" us-central1/adopted`)

	var combined compare.Combined
	rt.Must(t, json.Unmarshal([]byte(c.shell(0, "RUNSHIM_REPORT=report runshim compare --recursive --json").Stdout), &combined))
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
	none := compare.Planned{Action: compare.NoOp}
	adopted := got[address("adopted")]
	adopted.Rules = nil // which of them an import sets off is not compare's concern
	got[address("adopted")] = adopted
	if diff := cmp.Diff(map[string]result{
		address("adopted"): {compare.Planned{Action: compare.Update, RecordOnly: true}, compare.Gone, nil},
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
