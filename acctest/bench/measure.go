package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"runshim/acctest/proctree"
	"runshim/acctest/rig"
)

// A cost is what one command took. cpu includes the processes under it.
type cost struct{ wall, cpu time.Duration }

// measure runs a command, which must succeed. If memory is not nil, it is
// sampled meanwhile, which slows the command down.
func measure(ctx context.Context, w *rig.Workspace, memory *peak, program string, args ...string) (cost, error) {
	var output bytes.Buffer
	cmd := w.Command(ctx, rig.Installed, program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()

	var ticks <-chan time.Time
	if memory != nil {
		ticks = time.Tick(5 * time.Millisecond)
	}
	for {
		select {
		case <-ticks:
			memory.watch(cmd.Process.Pid)
		case err := <-done:
			if err != nil {
				return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &output)
			}
			return cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
		}
	}
}

// medians returns seconds.
func medians(costs []cost) (wall, cpu float64) {
	var walls, cpus []time.Duration
	for _, c := range costs {
		walls, cpus = append(walls, c.wall), append(cpus, c.cpu)
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return walls[len(walls)/2].Seconds(), cpus[len(cpus)/2].Seconds()
}

// A peak is the most memory that any provider of a plan had, and any
// provider's child.
type peak struct{ provider, child int }

func (p *peak) watch(cli int) {
	for _, provider := range proctree.Children(cli) {
		// Between fork and exec, a child reports its parent's memory.
		if proctree.Program(provider) == proctree.Program(cli) {
			continue
		}
		p.provider = max(p.provider, proctree.PeakMemory(provider))
		for _, child := range proctree.Children(provider) {
			p.child = max(p.child, proctree.PeakMemory(child))
		}
	}
}

func megabytes(bytes int) string {
	if bytes == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d MB", bytes/1e6)
}
