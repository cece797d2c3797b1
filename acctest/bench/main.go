// Command bench times plans and applies with and without runshim, and commands over many
// root modules. It prints the tables of docs/performance.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"

	"runshim/acctest/rig"
)

// A bench is what every benchmark needs.
type bench struct {
	rig *rig.Rig
	// runshim is built as users get it: Terraform hashes the installed package
	// in every command, so its size counts.
	runshim string
	// maxPairs cuts each benchmark of plans short, unless it is 0.
	maxPairs int
}

// A table is a heading, and benchmarks that each give rows for it.
type table struct {
	heading    string
	benchmarks []benchmark
}

type benchmark struct {
	name string
	run  func(context.Context, bench) (rows string, err error)
}

func main() {
	runshim := flag.String("runshim", "bin/runshim", "the `program` that make build has written")
	only := flag.String("run", "", "run only the benchmarks whose names match this `regexp`")
	maxPairs := flag.Uint("pairs", 0, "time at most this `number` of pairs of plans in each benchmark, for a quick look")
	flag.Parse()
	if err := run(*runshim, *only, int(*maxPairs)); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(runshim, only string, maxPairs int) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return fmt.Errorf("-run: %w", err)
	}
	b := bench{maxPairs: maxPairs}
	if b.runshim, err = filepath.Abs(runshim); err != nil {
		return err
	}
	if _, err := os.Stat(b.runshim); err != nil {
		return fmt.Errorf("run `make build` first: %w", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	if b.rig, err = rig.New(os.Stderr); err != nil {
		return err
	}
	defer b.rig.Close()

	ran := false
	for _, t := range []table{planTable(), blocksTable(), applyTable(), statusTable(), recursiveTable(), largeFileTable()} {
		heading := "\n" + t.heading
		for _, benchmark := range t.benchmarks {
			if !wanted.MatchString(benchmark.name) {
				continue
			}
			fmt.Print(heading)
			heading, ran = "", true
			rows, err := benchmark.run(ctx, b)
			if err != nil {
				return fmt.Errorf("%s: %w", benchmark.name, err)
			}
			fmt.Print(rows)
		}
	}
	if !ran {
		return fmt.Errorf("no benchmark's name matches %q", only)
	}
	return nil
}

// workspace returns an empty root module with a runshim cache of its own.
func (b bench) workspace(ctx context.Context) (*rig.Workspace, error) {
	w, err := b.rig.Workspace(ctx, rig.Setup{})
	if err == nil {
		w.Setenv("RUNSHIM_CACHE_DIR", cacheOf(w))
	}
	return w, err
}

func cacheOf(w *rig.Workspace) string { return filepath.Join(w.Home, "runshim-cache") }
