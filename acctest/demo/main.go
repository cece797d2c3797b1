// Demo shows real plans with and without runshim, made against the emulator.
// It exits with status 1 if a case does not behave as it is described.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, cases, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, cases []demoCase, out, progress io.Writer) error {
	r, err := rig.New(progress)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := prepare(ctx, r, cases); err != nil {
		return err
	}

	_, _ = fmt.Fprintf(out, "\nEvery plan below is made now, by Terraform %s and the real google provider,\n"+
		"against a Cloud Run emulator on this machine.\nUnchanged lines and closing braces are left out.\n", tools.Terraform115.Version)
	var summary strings.Builder
	fmt.Fprintf(&summary, "\n%-56s %8s %8s\n", "Changed lines", "upstream", "runshim")
	for i, c := range cases {
		title := fmt.Sprintf("%d. %s", i+1, c.title)
		_, _ = fmt.Fprintf(out, "\n%s\n%s (google %s)\n%s\n", strings.Repeat("=", 74), title, c.upstream, c.story)
		without, with, err := c.play(ctx, r, out)
		if err != nil {
			return fmt.Errorf("%s: %w", c.title, err)
		}
		fmt.Fprintf(&summary, "%-56s %8d %8d\n", title, without, with)
	}
	_, err = io.WriteString(out, summary.String())
	return err
}

// prepare fetches and builds first, so that progress does not interrupt a case.
func prepare(ctx context.Context, r *rig.Rig, cases []demoCase) error {
	if _, err := r.Tools.Path(ctx, tools.Terraform115); err != nil {
		return err
	}
	for _, c := range cases {
		if _, err := r.Tools.Mirror(ctx, c.upstream); err != nil {
			return err
		}
	}
	_, err := r.Bin()
	return err
}
