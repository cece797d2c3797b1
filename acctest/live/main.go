// Live checks that Cloud Run behaves as runshim assumes, in a project of the
// caller's, and then plays the README's story there. With -emulator it runs the
// same suite on loopback. It exits with status 1 if a check is contradicted or cannot be run.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

func main() {
	if err := start(); err != nil {
		fmt.Fprintln(os.Stderr, "live:", err)
		os.Exit(1)
	}
}

func start() error {
	project := flag.String("project", "", "the project's ID")
	region := flag.String("region", "", "a region of Cloud Run")
	emulated := flag.Bool("emulator", false, "run against the emulator, with no project")
	reportPath := flag.String("report", "live-report.md", "where to write the report")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first signal starts the clean-up, and a second ends the process.
	context.AfterFunc(ctx, stop)
	// Ctrl-C also ends a "tee" that reads the output, and that must not end the clean-up.
	signal.Ignore(syscall.SIGPIPE)

	r, err := rig.New(os.Stderr)
	if err != nil {
		return err
	}
	defer r.Close()
	var t target
	if *emulated {
		e := emulator.Start(emulator.Options{})
		defer e.Close()
		t, err = emulatedTarget(ctx, r, e)
	} else {
		t, err = googleTarget(*project, *region)
	}
	if err != nil {
		return err
	}
	return suite{target: t, rig: r, checks: allChecks(), story: story, in: os.Stdin, out: os.Stdout, reportPath: *reportPath}.run(ctx)
}
