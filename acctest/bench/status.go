package main

import (
	"context"
	"fmt"
)

const (
	statusPairs = 3
	statusGoal  = 1.3
)

func statusTable() table {
	t := table{heading: "| After a deploy | Pairs | `plan` | `status` | Ratio | Goal | Ratio of CPU time |\n|---|--:|--:|--:|--:|--:|--:|\n"}
	load := fleet{services: 400, variables: 20, deployed: true}
	name := fmt.Sprintf("status of %d services", load.services)
	t.benchmarks = []benchmark{{name, func(ctx context.Context, b bench) (string, error) { return timeStatus(ctx, b, name, load) }}}
	return t
}

// timeStatus runs a plan through runshim and status in turn, in one root module.
func timeStatus(ctx context.Context, b bench, name string, load fleet) (string, error) {
	w, err := b.workspace(ctx)
	if err != nil {
		return "", err
	}
	defer w.Close()
	if err := b.create(ctx, load, w, true); err != nil {
		return "", err
	}
	commands := [2][]string{
		{w.CLIPath, "plan", "-detailed-exitcode", "-no-color"},
		{b.runshim, "status", "--detailed-exitcode", "--", w.CLIPath, "plan"},
	}
	var costs [2][]cost
	pairs := b.limit(statusPairs)
	for pair := range pairs {
		// Each goes first in turn.
		for _, i := range []int{pair % 2, 1 - pair%2} {
			took, err := measure(ctx, w, nil, commands[i][0], commands[i][1:]...)
			if err != nil {
				return "", err
			}
			costs[i] = append(costs[i], took)
		}
	}
	wallPlan, cpuPlan := medians(costs[0])
	wall, cpu := medians(costs[1])
	return fmt.Sprintf("| %s | %d | %.2f s | %.2f s | **%.2f** | %.2f | %.2f |\n", name, pairs, wallPlan, wall, wall/wallPlan, statusGoal, cpu/cpuPlan), nil
}
