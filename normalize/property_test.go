package normalize

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"runshim/normalize/cloudrun"
	"runshim/normalize/explain"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// TestMain seeds the properties. Flags override it: see make soak.
func TestMain(m *testing.M) {
	// Under -short, rapid takes a fifth of the samples.
	checks := map[bool]string{true: "5000", false: "2000"}[slices.Contains(os.Args, "-test.short=true")]
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// valueOf returns the value that Terraform gets. No sample may panic, or fail a run
// unless it would undo a deploy or has several containers that could be taken for each other.
func (s sample) valueOf(t *rapid.T, out Outcome, upstream *value.Value) *value.Value {
	several := slices.ContainsFunc(s.all(), func(v **value.Value) bool { return s.shape.ContainersOf(*v).Len() > 1 })
	if several && out.Stop != nil && strings.Contains(out.Stop.Detail, "which container is which") {
		t.Skip("the containers have two readings")
	}
	if out.Stop != nil && out.Stop.Summary != StopSummary || out.Doubt != nil {
		t.Fatal(out.Stop, out.Doubt)
	}
	return s.decoded(cmp.Or(out.Value, upstream))
}

func (s sample) refresh(t *rapid.T) (*value.Value, []explain.Hit) {
	out := s.OnRead(ReadCall{State: s.state, Fresh: s.read})
	return s.valueOf(t, out, s.read), out.Hits
}

// plan plans from the state as it is after a refresh by upstream alone.
func (s sample) plan(t *rapid.T, config, planned *value.Value) (*value.Value, Outcome) {
	out := s.OnPlan(PlanCall{State: s.read, Config: config, Planned: planned, Private: s.private})
	return s.valueOf(t, out, planned), out
}

// drawKnownSample draws a sample as it is in the plan made during apply.
func drawKnownSample(t *rapid.T) sample {
	s := drawSample(t)
	if !s.config.IsWhollyKnown() {
		t.Skip("a planted example has an unknown value")
	}
	return s
}

func TestEveryRuleFiresOften(t *testing.T) {
	applies, fires := map[string]int{}, map[string]int{}
	firesOn := map[string]bool{}
	for _, s := range schemas() {
		for _, p := range s.plantings() {
			_, _, hits := p.run(t)
			firesOn[p.rule+s.String()] = firesOn[p.rule+s.String()] || fired(hits, p.rule)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		_, read := s.refresh(t)
		_, plan := s.plan(t, s.config, s.planned)
		for _, r := range allRules {
			if firesOn[r.Name+s.String()] {
				applies[r.Name]++
				if fired(read, r.Name) || fired(plan.Hits, r.Name) {
					fires[r.Name]++
				}
			}
		}
	})
	for _, r := range allRules {
		t.Logf("%s fires in %d of %d samples", r.Name, fires[r.Name], applies[r.Name])
		if edits(r) && (fires[r.Name] == 0 || fires[r.Name]*100 < applies[r.Name]*5) {
			t.Errorf("%s fires in fewer than 5%% of the samples that it applies to: give it an example that holds among other values", r.Name)
		}
	}
}

func TestAChangeOutsideEveryScopeSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawKnownSample(t)
		plan, _ := s.plan(t, s.config, s.planned)
		j, planned, got := s.judge(s.read), settingsOf(s.planned), settingsOf(plan)
		for _, at := range differences(planned, got) {
			if !j.allows(at, got[at], planned[at]) {
				t.Fatalf("%s: upstream planned %q and the rules %q; the state has %q", at, planned[at], got[at], j.state[at])
			}
		}
	})
}

func TestReadHidesNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		state, _ := s.refresh(t)
		j, fresh, got := s.judge(s.state), settingsOf(s.read), settingsOf(state)
		for _, at := range differences(fresh, got) {
			respelt := matches(`.*\.(cpu|memory|size_limit)`, at) && fresh[at] != omitted && got[at] != omitted && j.allows(at, got[at], fresh[at])
			if !respelt && !slices.ContainsFunc(s.planted, func(p planting) bool {
				before, after := settingsOf(p.into(s.read, cmp.Or(p.Read, p.Config))), settingsOf(p.into(s.read, p.State))
				return !p.Shows && before[at] == fresh[at] && after[at] == got[at]
			}) {
				t.Fatalf("%s: upstream read %q and the rules %q", at, fresh[at], got[at])
			}
		}
	})
}

func TestReadKeepsTheOrderOfARepeatedVariable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		state, _ := s.refresh(t)
		for i, container := range s.shape.ContainersOf(s.read).Parts() {
			if fresh := container.Get("env"); fresh.RepeatsKey() && !slices.Equal(lines(fresh), lines(s.shape.ContainersOf(state).Parts()[i].Get("env"))) {
				t.Fatalf("container %d: %v was reordered", i, lines(fresh))
			}
		}
	})
}

func TestRulesAreIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawKnownSample(t)
		read, _ := s.refresh(t)
		again := s.valueOf(t, s.OnRead(ReadCall{State: s.state, Fresh: read}), read)
		if diff := gocmp.Diff(lines(read), lines(again)); diff != "" {
			t.Fatalf("read:\n%s", diff)
		}
		plan, out := s.plan(t, s.config, s.planned)
		again, outAgain := s.plan(t, s.config, plan)
		if fired(append(out.Hits, outAgain.Hits...), "container-moves") || s.shape.ContainersOf(plan).Len() != s.shape.ContainersOf(s.planned).Len() {
			again = plan // the rules take the containers to be as upstream plans them
		}
		s.Disabled = append(s.Disabled, "omitted-settings") // the one rule that adds a change
		nothing, _ := s.plan(t, s.config, s.read)
		for name, pair := range map[string][2]*value.Value{"plan": {plan, again}, "plan of nothing": {s.read, nothing}} {
			for _, at := range differences(settingsOf(pair[0]), settingsOf(pair[1])) {
				if !matches(`\.etag|\.metadata\.0\.resource_version`, at) {
					t.Fatalf("%s, with the hits %v:\n%s", name, outAgain.Hits, gocmp.Diff(lines(pair[0]), lines(pair[1])))
				}
			}
		}
	})
}

// incompatibility is Terraform's test of the plan made during apply, and of the
// state after it: whatever the plan knew must stand.
func incompatibility(at string, first, final *value.Value) string {
	switch ty := first.Type(); {
	case !first.IsKnown():
	case !first.Exists() || !final.Exists() || ty.IsPrimitiveType():
		if first.IsNull() != final.IsNull() || !final.IsKnown() || first.Text() != final.Text() {
			return fmt.Sprintf("%s was %v, now %v", at, lines(first), lines(final))
		}
	case ty.IsSetType():
		for _, side := range [][2]*value.Value{{first, final}, {final, first}} {
			for _, a := range side[0].Parts() {
				if !slices.ContainsFunc(side[1].Parts(), func(b *value.Value) bool { return incompatibility("", a, b) == "" || incompatibility("", b, a) == "" }) {
					return fmt.Sprintf("%s: nothing correlates with %v", at, lines(a))
				}
			}
		}
	case first.Len() != final.Len():
		return fmt.Sprintf("%s had %v, now %v", at, lines(first), lines(final))
	default:
		for i, part := range first.Parts() {
			other := final.Parts()[i]
			if ty.IsMapType() {
				other = final.Get(part.Key())
			}
			if problem := incompatibility(at+"."+cmp.Or(part.Key(), fmt.Sprint(i)), part, other); problem != "" {
				return problem
			}
		}
	}
	return ""
}

// withNullsOf returns a plan with null in place of each zero where the state has null.
func withNullsOf(state, plan *value.Value) *value.Value {
	if plan.Type().IsPrimitiveType() && plan.IsEmpty() && state.IsNull() {
		return nil
	}
	position := -1
	return plan.Map(func(part *value.Value) *value.Value {
		position++
		step := plan.StepTo(position)
		if plan.Type().IsListType() {
			step = value.Step{Kind: value.Index, Index: position}
		}
		return withNullsOf(state.Step(step), part)
	})
}

func TestAPlanWithUnknownsIsCompatibleWithTheFinalOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawKnownSample(t)
		config, planned := s.obscure(t, s.config, s.planned)
		first, out := s.plan(t, config, planned)
		final, finalOut := s.plan(t, s.config, s.planned)
		if c := (cloudrun.Change{Shape: s.shape, State: s.read, Next: final}); value.Identical(final, s.read) || onlySavesRecord(c) {
			// Like upstream's SDK, the rules answer "no change" with the state, nulls included.
			first = withNullsOf(final, first)
		}
		if problem := incompatibility("", first, final); problem != "" {
			t.Fatalf("%s\nfirst: %v\nfinal: %v", problem, out.Hits, finalOut.Hits)
		}
	})
}

func TestWithoutOrderListsKeepTheConfigurationsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawKnownSample(t)
		s.Lists = slices.DeleteFunc(s.Lists, func(block merge.List) bool { return slices.Contains(block.Fields, cloudrun.Order) })
		plan, _ := s.plan(t, s.config, s.planned)
		c := cloudrun.Change{Shape: s.shape, Next: s.planned}
		for _, at := range append(c.VolumesAndMounts(), c.InContainers("env")...) {
			at = s.planned.ByPosition(at)
			configured, state, got := s.planned.At(at), s.read.At(at), plan.At(at)
			for i, entry := range configured.Parts() {
				// An entry stays at its sensitive mark. One that does not is not printed,
				// as it is where the state has it, or follows cloudsql's move.
				now := slices.IndexFunc(got.Parts(), func(e *value.Value) bool { return e.Name() == entry.Name() })
				facing := state.Step(value.Step{Kind: value.Index, Index: max(now, 0)})
				afterCloudSQL := slices.ContainsFunc(configured.Parts()[:i], func(e *value.Value) bool { return e.Name() == "cloudsql" })
				stays := now < 0 || got.Len() > i && got.Parts()[i].Name() == entry.Name() || entry.Name() == "cloudsql"
				if configured.Type().IsListType() && !stays && !value.Same(got.Parts()[now], facing) && (!afterCloudSQL || facing.Name() != entry.Name()) {
					t.Fatalf("%s: configured %v\nstate %v\nplanned %v", at, lines(configured), lines(state), lines(got))
				}
			}
		}
	})
}

// TestApplySendsThePlanAndReturnsIt applies to a server that stores what it is sent, and
// on which nobody else has written.
func TestApplySendsThePlanAndReturnsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawKnownSample(t)
		plan, planned := s.plan(t, s.config, s.planned)
		if s.shape.Mapping || value.Identical(plan, s.read) || planned.Stop != nil {
			return
		}
		var sent *value.Value
		out := s.applyThrough(Remote{
			Read: func(*value.Value, bool) (*value.Value, error) { return cmp.Or(sent, s.read), nil },
			Write: func(sending WriteRequest) WriteResult {
				sent = s.decoded(sending.Planned)
				return WriteResult{State: sent}
			},
		}, ApplyCall{State: s.read, Config: s.config, Planned: plan, PlannedPrivate: planned.Private})
		returned := s.valueOf(t, out, sent)
		if problem := incompatibility("", plan, returned.With(s.shape.Version, plan.At(s.shape.Version))); problem != "" {
			t.Fatalf("the new state does not fit the plan: %s", problem)
		}
		if sent == nil {
			if changes := differences(settingsOf(s.read), settingsOf(returned)); len(changes) > 0 {
				t.Fatalf("nothing was written, though the plan changes %v", changes)
			}
			return
		}
		want, got := settingsOf(plan), settingsOf(sent)
		for _, at := range differences(want, got) {
			if !s.maySend(at, got[at], want[at]) {
				t.Fatalf("%s: the plan has %q, and %q was sent\n%v", at, want[at], got[at], out.Hits)
			}
		}
	})
}

// maySend reports whether an update may send another value than its plan has.
func (s sample) maySend(at, sent, planned string) bool {
	config := settingsOf(s.config)
	switch {
	case config.has(at, sent) && sent != omitted:
		// The configuration's own spelling or stage.
		return true
	case sent != omitted:
		return false
	}
	if config[at] == omitted && (planned == unknown || isDocumentedDefault(at, planned)) {
		return true
	}
	// An entry that only kept others in place, a value that only kept the plan quiet, a learned one, or an inherited name.
	return s.modeOf(at).HandsOver() && settingsOf(s.read).has(at, omitted) || config[at] == omitted && (settingsOf(s.planned)[at] != planned ||
		s.judge(s.read).isLearned(at, planned, omitted) || matches(`\.template\.0\.(revision|metadata\.0\.name)`, at))
}
