package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"runshim/acctest/rig"
)

func TestEveryCaseBehavesAsDescribed(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	cases := rig.Sample(cases...)
	if err := run(t.Context(), cases, &out, os.Stderr); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	for _, heading := range []string{"With upstream alone: ", "Through runshim: "} {
		if n := strings.Count(out.String(), heading); n != len(cases) {
			t.Errorf("%q appears %d times for %d cases:\n%s", heading, n, len(cases), &out)
		}
	}
}

func TestACaseWithoutAFaultFails(t *testing.T) {
	t.Parallel()
	undisturbed := demoCase{title: "Nothing happens", upstream: "7.33.0", config: "ignore.tf"}
	err := run(t.Context(), []demoCase{undisturbed}, io.Discard, os.Stderr)
	if err == nil || !strings.Contains(err.Error(), "more from upstream") {
		t.Errorf("got %v, want a complaint that upstream shows no more than runshim", err)
	}
}
