// Command bench times a no-change plan in two like repositories, one with
// runshim installed and one without, and prints ratios of medians.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"

	"runshim/acctest/rig"
)

// A benchmark is one row of the table.
type benchmark struct {
	name     string
	services int
	// pairs is how often each side is timed.
	pairs int
	// cold empties runshim's cache before each plan.
	cold bool
}

var benchmarks = []benchmark{
	{"1 service, warm cache", 1, 21, false},
	{"1 service, first plan after install", 1, 21, true},
	{"100 services", 100, 7, false},
	{"1,000 services", 1000, 3, false},
}

func main() {
	most := flag.Int("most", 1000, "skip the plans of more `services` than this")
	flag.Parse()
	if err := run(*most); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(most int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Hour)
	defer cancel()
	r, err := rig.New(os.Stderr)
	if err != nil {
		return err
	}
	defer r.Close()
	runshim, err := buildRelease(ctx)
	if err != nil {
		return err
	}
	defer runshim.remove()

	table := "| Plan | Pairs | Upstream alone | Through runshim | Ratio | Upstream's memory, alone | as the child | runshim's |\n|---|--:|--:|--:|--:|--:|--:|--:|\n"
	for _, b := range benchmarks {
		if b.services > most {
			continue
		}
		fmt.Fprintf(os.Stderr, "%s ...\n", b.name)
		row, err := b.run(ctx, r, runshim)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		fmt.Fprint(os.Stderr, row)
		table += row
	}
	fmt.Print("\n", table)
	return nil
}

func (b benchmark) run(ctx context.Context, r *rig.Rig, runshim release) (string, error) {
	repos, err := newRepositories(ctx, r, runshim, b.services)
	if err != nil {
		return "", err
	}
	defer repos.close()

	// The first pair warms the caches and is watched for memory, not timed.
	var peaks [2]peak
	var times [2][]time.Duration
	for pair := range b.pairs + 1 {
		// Each side goes first in turn.
		for _, side := range []int{pair % 2, 1 - pair%2} {
			if b.cold {
				if err := os.RemoveAll(repos.cache); err != nil {
					return "", err
				}
			}
			took, memory, err := plan(ctx, repos.sides[side], pair == 0)
			switch {
			case err != nil:
				return "", err
			case pair == 0:
				peaks[side] = memory
			default:
				times[side] = append(times[side], took)
			}
		}
	}
	without, with := median(times[alone]).Seconds(), median(times[shimmed]).Seconds()
	return fmt.Sprintf("| %s | %d | %.2f s | %.2f s | **%.2f** | %s | %s | %s |\n", b.name, b.pairs, without, with, with/without,
		megabytes(peaks[alone].provider), megabytes(peaks[shimmed].child), megabytes(peaks[shimmed].provider)), nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func megabytes(bytes int) string {
	if bytes == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d MB", bytes/1e6)
}
