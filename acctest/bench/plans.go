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
	name string
	load workload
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
		{name: "1 service", load: one, pairs: 31, goal: 0.6},
		{name: "1 service, no SHA instructions", load: one, noSHA: true, pairs: 31, goal: 0.6},
		{name: "1 service, first plan", load: one, cold: true, pairs: 5, goal: 1.1},
		{name: "1 service, first plan, no SHA instructions", load: one, cold: true, noSHA: true, pairs: 5, goal: 1.1},
		{name: "100 services, after a deploy", load: fleet{services: 100, variables: 20, deployed: true}, pairs: 21, goal: 0.9},
		{name: "1 service of 500 variables, after a deploy", load: fleet{services: 1, variables: 500, deployed: true}, pairs: 7, goal: 1},
		{name: "100 functions that no list names", load: functions{count: 100}, pairs: 7, goal: 1},
		{name: "100 functions under a list, after a deploy", load: functions{count: 100, deployed: true}, pairs: 7, goal: 1.05},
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
	p.pairs = b.limit(p.pairs)
	// What a workload starts ends with the benchmark.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var alone, through side
	for _, s := range []*side{&alone, &through} {
		var err error
		if s.Workspace, err = b.workspace(ctx); err != nil {
			return "", err
		}
		defer s.Close()
		if err := b.create(ctx, p.load, s.Workspace, s == &through); err != nil {
			return "", err
		}
		if p.noSHA {
			s.Setenv("GODEBUG", "cpu.sha=off")
		}
	}
	if err := p.timePairs(ctx, &alone, &through); err != nil {
		return "", err
	}
	wallAlone, cpuAlone := medians(alone.costs)
	wall, cpu := medians(through.costs)
	return fmt.Sprintf("| %s | %d | %.2f s | %.2f s | **%.2f** | %.2f | %.2f | %s | %s | %s |\n", p.name, p.pairs, wallAlone, wall, wall/wallAlone, p.goal, cpu/cpuAlone,
		megabytes(alone.memory.provider), megabytes(through.memory.child), megabytes(through.memory.provider)), nil
}

// timePairs plans on both sides in turn, and notes what each plan took.
func (p planBenchmark) timePairs(ctx context.Context, one, other *side) error {
	sides := []*side{one, other}
	for _, s := range sides {
		// This plan warms the caches and is watched for memory, not timed.
		if _, err := p.plan(ctx, s.Workspace, &s.memory); err != nil {
			return err
		}
	}
	for pair := range p.pairs {
		// Each side goes first in turn.
		for _, s := range []*side{sides[pair%2], sides[1-pair%2]} {
			took, err := p.plan(ctx, s.Workspace, nil)
			if err != nil {
				return err
			}
			s.costs = append(s.costs, took)
		}
	}
	return nil
}

// limit returns how many pairs to time in a benchmark that asks for so many.
func (b bench) limit(pairs int) int {
	if b.maxPairs > 0 {
		return min(pairs, b.maxPairs)
	}
	return pairs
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

// A workload is the resources of one root module.
type workload interface {
	// prepare writes the configuration. It returns what a pipeline does after the first apply.
	prepare(ctx context.Context, w *rig.Workspace, withRunshim bool) (deploy func() error, err error)
}

// create applies a workload, through runshim or with upstream alone, and lets its pipeline deploy.
func (b bench) create(ctx context.Context, load workload, w *rig.Workspace, withRunshim bool) error {
	deploy, err := load.prepare(ctx, w, withRunshim)
	if err != nil {
		return err
	}
	commands := [][]string{{w.CLIPath, "init"}}
	if withRunshim {
		commands = append(commands, []string{b.runshim, "install"}, []string{b.runshim, "check"})
	}
	commands = append(commands, []string{w.CLIPath, "apply", "-auto-approve", "-no-color", "-parallelism=100"})
	if err := runEach(ctx, w, commands); err != nil {
		return err
	}
	return deploy()
}

// runEach stops at the first command that fails.
func runEach(ctx context.Context, w *rig.Workspace, commands [][]string) error {
	for _, command := range commands {
		if _, err := measure(ctx, w, nil, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// provider returns a provider block. Through runshim, it has a runshim block with these lists.
func provider(withRunshim bool, lists string) string {
	block := ""
	if withRunshim {
		block = "runshim {\n" + lists + "\n}"
	}
	return fmt.Sprintf("provider \"google\" {\nproject = %q\n%s\n}\n", emulator.Project, block)
}
