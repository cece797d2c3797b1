package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"runshim/acctest/proctree"
	"runshim/acctest/rig"
)

// A peak is the most memory that any provider of a plan had, and any
// provider's child.
type peak struct{ provider, child int }

// plan times one plan, which must find no change.
func plan(ctx context.Context, w *rig.Workspace, watchMemory bool) (time.Duration, peak, error) {
	var output bytes.Buffer
	cmd := w.Command(ctx, rig.Installed, w.CLIPath, "plan", "-detailed-exitcode", "-no-color")
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, peak{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()

	var memory peak
	var ticks <-chan time.Time
	if watchMemory {
		ticks = time.Tick(5 * time.Millisecond)
	}
	for {
		select {
		case <-ticks:
			memory.watch(cmd.Process.Pid)
		case err := <-done:
			if err != nil {
				err = fmt.Errorf("the plan is not empty: %w\n%s", err, output.String())
			}
			return time.Since(start), memory, err
		}
	}
}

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
