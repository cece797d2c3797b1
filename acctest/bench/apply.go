package main

import (
	"context"
	"fmt"

	"runshim/acctest/emulator"
)

// An applyBenchmark times the apply of an edit to each service, in two like root modules.
// In one, runshim is installed and protects them.
type applyBenchmark struct {
	name     string
	services int
	// pairs is how often each side is timed.
	pairs int
	// goal is the ratio that runshim must not exceed.
	goal float64
}

func applyTable() table {
	a := applyBenchmark{name: "An edit to 20 protected services", services: 20, pairs: 7, goal: 1.1}
	return table{
		heading:    "| Apply | Pairs | Upstream alone | Through runshim | Ratio | Goal | Ratio of CPU time |\n|---|--:|--:|--:|--:|--:|--:|\n",
		benchmarks: []benchmark{{a.name, a.run}},
	}
}

func (a applyBenchmark) run(ctx context.Context, b bench) (string, error) {
	if b.maxPairs > 0 {
		a.pairs = min(a.pairs, b.maxPairs)
	}
	const variables = 20
	var alone, through side
	sides := []*side{&alone, &through}
	for _, s := range sides {
		var err error
		if s.Workspace, err = b.workspace(ctx); err != nil {
			return "", err
		}
		defer s.Close()
		if err := b.create(ctx, fleet{services: a.services, variables: variables}, s.Workspace, s == &through); err != nil {
			return "", err
		}
	}
	for pair := range a.pairs {
		// The edit adds a variable, and the next removes it. Each side goes first in turn.
		edited := fleet{services: a.services, variables: variables + 1 - pair%2}
		for _, s := range []*side{sides[pair%2], sides[1-pair%2]} {
			if _, err := edited.prepare(ctx, s.Workspace, s == &through); err != nil {
				return "", err
			}
			if err := a.apply(ctx, s); err != nil {
				return "", err
			}
		}
	}
	wallAlone, cpuAlone := medians(alone.costs)
	wall, cpu := medians(through.costs)
	return fmt.Sprintf("| %s | %d | %.2f s | %.2f s | **%.2f** | %.2f | %.2f |\n",
		a.name, a.pairs, wallAlone, wall, wall/wallAlone, a.goal, cpu/cpuAlone), nil
}

// apply times one apply. It fails unless that writes each service once.
func (a applyBenchmark) apply(ctx context.Context, s *side) error {
	before := countWrites(s.Emulator)
	took, err := measure(ctx, s.Workspace, nil, s.CLIPath, "apply", "-auto-approve", "-no-color")
	if err != nil {
		return err
	}
	if writes := countWrites(s.Emulator) - before; writes != a.services {
		return fmt.Errorf("the apply made %d writes to %d services", writes, a.services)
	}
	s.costs = append(s.costs, took)
	return nil
}

func countWrites(api *emulator.Emulator) int {
	var n int
	for _, request := range api.Requests() {
		if request.IsWrite() {
			n++
		}
	}
	return n
}
