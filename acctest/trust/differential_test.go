package trust

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

var (
	firstSeed = flag.Int("seed", 0, "the differential test's first seed")
	seeds     = flag.Int("seeds", 4, "how many seeds the differential test runs")
)

const (
	steps   = 4
	perKind = 4
)

// A seed picks its setup in turn. Worker pools need upstream 6.
var setups = []rig.Setup{
	{CLI: tools.Terraform115, Upstream: "7.33.0"},
	{CLI: tools.Terraform15, Upstream: "5.42.0"},
	{CLI: tools.OpenTofu111, Upstream: "6.49.2"},
}

// servers are one that is as learning assumes, and one against each assumption. A seed picks its own in turn.
var servers = []emulator.Options{{}, {UncountedWrites: true}, {UncountedNoOps: true}, {KeepsOmitted: true}}

// eachSeed runs a test for each seed, or under -short for the first.
func eachSeed(t *testing.T, test func(t *testing.T, seed int)) {
	var all []int
	for i := range *seeds {
		all = append(all, *firstSeed+i)
	}
	for _, seed := range rig.Sample(all...) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			test(t, seed)
		})
	}
}

// TestDifferential makes random edits and deploys to two projects, and applies
// one through runshim and the other through upstream alone.
func TestDifferential(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(t *testing.T, seed int) {
		setup, server := setups[seed%len(setups)], servers[seed%len(servers)]
		server.Respell, server.ServiceMaximum = seed%2 == 0, seed%8 < 2
		d := differential{t: t, server: server, random: rand.New(rand.NewPCG(uint64(seed), 0)), alone: newWorkspace(t, setup), shimmed: newWorkspace(t, setup)}
		for _, w := range []workspace{d.alone, d.shimmed} {
			w.Emulator.SetOptions(server)
		}
		for _, kind := range []emulator.Kind{emulator.Service, emulator.Job, emulator.ServiceV1, emulator.WorkerPool} {
			for i := 0; i < perKind && (kind != emulator.WorkerPool || setup.Upstream >= "6"); i++ {
				d.models = append(d.models, newModel(emulator.Ref{Kind: kind, Name: fmt.Sprint(kind, "-", i)}, d.random))
			}
		}
		for step := 0; step < steps && !t.Failed(); step++ {
			d.step(step)
		}
	})
}

type differential struct {
	t              *testing.T
	server         emulator.Options
	random         *rand.Rand
	alone, shimmed workspace
	models         []*model
}

func (d differential) step(step int) {
	t := d.t
	if step > 0 {
		for _, m := range d.models {
			m.edit(d.random)
		}
		d.deploy(false)
	}
	for shimmed, w := range map[bool]workspace{false: d.alone, true: d.shimmed} {
		configuration, err := render(d.models, step, shimmed)
		rt.Must(t, err)
		w.configure(configuration)
	}
	rt.Must(t, d.shimmed.SetBlock(blockOf(d.models)))

	// Every other step has a deploy between the plan and its apply.
	apply, atPlan := []string{"apply", "-auto-approve"}, d.live()
	if step%2 == 1 {
		d.shimmed.must(rig.Runshim, "plan", "-out=saved")
		d.deploy(true)
		apply = append(apply, "saved")
	}
	before := d.live()
	earlier, earlierAlone := len(d.shimmed.Emulator.Requests()), len(d.alone.Emulator.Requests())
	d.alone.must(rig.Upstream, "apply", "-auto-approve")
	output := d.shimmed.must(rig.Runshim, apply...)

	for i, m := range d.models {
		want := m.withKept(d.configuredSettings(m), atPlan[i], before[i])
		if diff := cmp.Diff(want, liveSettings(d.shimmed.Emulator, m.Ref)); diff != "" || len(want) == 0 {
			t.Errorf("step %d, %+v (-upstream +runshim):\n%s", step, *m, diff)
		}
		// Nothing is sent beyond what upstream alone sends and what the lists keep.
		if allowed := sentSettings(d.alone.Emulator.Requests()[earlierAlone:], m.Ref); allowed != nil {
			allowed = m.withKept(allowed, atPlan[i], before[i])
			for at, value := range sentSettings(d.shimmed.Emulator.Requests()[earlier:], m.Ref) {
				// The older pins have no attribute for a service's own maximum, so the proxy carries it.
				isCarried := at == ".scaling.maxInstanceCount" && value == before[i][at]
				if allowed[at] != value && !isCarried {
					t.Errorf("step %d, %+v: runshim sends %s = %q, and upstream alone %q", step, *m, at, value, allowed[at])
				}
			}
		}
		if step == 0 || strings.Contains(output, "."+m.Ref.Name+": Modifying") {
			m.record(atPlan[i], liveSettings(d.alone.Emulator, m.Ref))
		}
	}
	for _, request := range d.shimmed.Emulator.Requests() {
		if request.Status == 400 || request.Status == 409 {
			t.Errorf("step %d: %s %s got %d", step, request.Method, request.Ref, request.Status)
		}
	}
	// On a server that keeps what an update omits, a deletion does not work, and must go on showing.
	if !d.server.KeepsOmitted {
		d.shimmed.must(rig.Runshim, "plan", "-detailed-exitcode")
	}
}

// configuredSettings returns those that upstream alone has left, but for a deleted maximum on v1.
// Upstream leaves that live, and runshim returns it to the server's default.
func (d differential) configuredSettings(m *model) map[string]string {
	const maximum = ".spec.template.metadata.annotations.autoscaling.knative.dev/maxScale"
	settings := liveSettings(d.alone.Emulator, m.Ref)
	if m.Ref.Kind == emulator.ServiceV1 && m.Max == 0 {
		if settings[maximum] = "100"; d.server.ServiceMaximum {
			delete(settings, maximum)
		}
	}
	return settings
}

// live returns the settings of each object on runshim's side.
func (d differential) live() []map[string]string {
	var all []map[string]string
	for _, m := range d.models {
		all = append(all, liveSettings(d.shimmed.Emulator, m.Ref))
	}
	return all
}

// deploy makes the same outside changes to about half the objects of both sides.
func (d differential) deploy(afterPlan bool) {
	for _, m := range d.models {
		if d.random.IntN(2) == 0 {
			continue
		}
		deploy := m.deploy(d.random, liveSettings(d.shimmed.Emulator, m.Ref), afterPlan)
		for _, w := range []workspace{d.alone, d.shimmed} {
			rt.Must(d.t, w.Emulator.Deploy(deploy.tool, m.Ref, deploy.changes...))
		}
	}
}
