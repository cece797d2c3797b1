package main

import (
	"context"
	"fmt"
	"os"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

// A planBenchmark times an empty plan in two like root modules, of which one has runshim installed.
type planBenchmark struct {
	name  string
	fleet fleet
	// cold empties runshim's cache before each plan.
	cold bool
	// noSHA makes every Go program behave as on a processor without SHA instructions.
	noSHA bool
	// pairs is how often each side is timed.
	pairs int
	// goal is the ratio that runshim must not exceed.
	goal float64
}

func planTable() table {
	t := table{heading: "| Empty plan | Pairs | Upstream alone | Through runshim | Ratio | Goal | Ratio of CPU time | Upstream's memory, alone | under runshim | runshim's memory |\n" +
		"|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n"}
	one := fleet{services: 1, variables: 20}
	for _, p := range []planBenchmark{
		{name: "1 service", fleet: one, pairs: 31, goal: 0.68},
		{name: "1 service, no SHA instructions", fleet: one, noSHA: true, pairs: 31, goal: 0.68},
		{name: "1 service, first plan", fleet: one, cold: true, pairs: 5, goal: 1.25},
		{name: "1 service, first plan, no SHA instructions", fleet: one, cold: true, noSHA: true, pairs: 5, goal: 1.25},
		{name: "100 services, after a deploy", fleet: fleet{services: 100, variables: 20, deployed: true}, pairs: 7, goal: 1},
		{name: "1 service of 500 variables, after a deploy", fleet: fleet{services: 1, variables: 500, deployed: true}, pairs: 7, goal: 1},
	} {
		t.benchmarks = append(t.benchmarks, benchmark{p.name, p.run})
	}
	return t
}

// A side is one of the two root modules, with what was measured in it.
type side struct {
	*rig.Workspace
	memory peak
	costs  []cost
}

func (p planBenchmark) run(ctx context.Context, b bench) (string, error) {
	var alone, through side
	sides := []*side{&alone, &through}
	for _, s := range sides {
		var err error
		if s.Workspace, err = b.workspace(ctx); err != nil {
			return "", err
		}
		defer s.Close()
		if err := p.fleet.create(ctx, b, s.Workspace, s == &through); err != nil {
			return "", err
		}
		if p.noSHA {
			s.Setenv("GODEBUG", "cpu.sha=off")
		}
		// This plan warms the caches and is watched for memory, not timed.
		if _, err := p.plan(ctx, s.Workspace, &s.memory); err != nil {
			return "", err
		}
	}
	for pair := range p.pairs {
		// Each side goes first in turn.
		for _, s := range []*side{sides[pair%2], sides[1-pair%2]} {
			took, err := p.plan(ctx, s.Workspace, nil)
			if err != nil {
				return "", err
			}
			s.costs = append(s.costs, took)
		}
	}
	wallAlone, cpuAlone := medians(alone.costs)
	wall, cpu := medians(through.costs)
	return fmt.Sprintf("| %s | %d | %.2f s | %.2f s | **%.2f** | %.2f | %.2f | %s | %s | %s |\n", p.name, p.pairs, wallAlone, wall, wall/wallAlone, p.goal, cpu/cpuAlone,
		megabytes(alone.memory.provider), megabytes(through.memory.child), megabytes(through.memory.provider)), nil
}

// plan fails unless the plan is empty.
func (p planBenchmark) plan(ctx context.Context, w *rig.Workspace, memory *peak) (cost, error) {
	if p.cold {
		if err := os.RemoveAll(cacheOf(w)); err != nil {
			return cost{}, err
		}
	}
	return measure(ctx, w, memory, w.CLIPath, "plan", "-detailed-exitcode", "-no-color")
}

// A fleet is the services of one root module.
type fleet struct {
	services, variables int
	// deployed is set if a pipeline has changed each service since the apply.
	deployed bool
}

// create applies the fleet, through runshim or with upstream alone.
func (f fleet) create(ctx context.Context, b bench, w *rig.Workspace, withRunshim bool) error {
	lifecycle := ""
	commands := [][]string{{w.CLIPath, "init"}}
	if withRunshim {
		commands = append(commands, []string{b.runshim, "install"}, []string{b.runshim, "check"})
	}
	switch {
	case f.deployed && withRunshim:
		if err := w.Write(".runshim.hcl", ignoreList); err != nil {
			return err
		}
	case f.deployed:
		lifecycle = ignoreChanges
	}
	if err := w.Write("main.tf", f.configuration(lifecycle)); err != nil {
		return err
	}
	for _, command := range append(commands, []string{w.CLIPath, "apply", "-auto-approve", "-no-color", "-parallelism=100"}) {
		if _, err := measure(ctx, w, nil, command[0], command[1:]...); err != nil {
			return err
		}
	}
	if !f.deployed {
		return nil
	}
	for _, ref := range w.Emulator.Refs() {
		err := w.Emulator.Deploy(emulator.GitHubAction, ref,
			emulator.Change{Path: "image", JSON: `"us-docker.pkg.dev/demo/apps/app:2"`},
			emulator.Change{Path: "env.RELEASE", JSON: `"2"`})
		if err != nil {
			return err
		}
	}
	return nil
}

// The two ways to keep a deploy out of the plan.
const (
	ignoreList    = `ignore { fields = ["image", "env.RELEASE"] }`
	ignoreChanges = `lifecycle {
    ignore_changes = [
      client, client_version, template[0].revision, template[0].labels,
      template[0].containers[0].name, template[0].containers[0].image, template[0].containers[0].env,
    ]
  }`
)

func (f fleet) configuration(lifecycle string) string {
	return fmt.Sprintf(`
provider "google" {
  project = %q
}

resource "google_cloud_run_v2_service" "app" {
  count    = %d
  name     = "app-${count.index}"
  location = %q

  template {
    containers {
      image = "us-docker.pkg.dev/demo/apps/app:1"

      dynamic "env" {
        for_each = range(%d)
        content {
          name  = "SETTING_${env.value}"
          value = "value-${count.index}-${env.value}"
        }
      }
    }
  }
  %s
}
`, emulator.Project, f.services, emulator.Location, f.variables, lifecycle)
}
