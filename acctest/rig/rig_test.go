package rig_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

const service = `
resource "google_cloud_run_v2_service" "api" {
  name     = "api"
  location = "us-central1"
  template {
    containers { image = "example.com/app:1" }
  }
}`

func workspace(t *testing.T) *rig.Workspace {
	t.Helper()
	r, err := rig.New(os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	w, err := r.Workspace(t.Context(), rig.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	if err := w.Write("main.tf", service); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestInitInstallsFromTheMirror(t *testing.T) {
	w := workspace(t)
	if _, err := w.Must(t.Context(), rig.Installed, "plan"); err == nil {
		t.Fatal("plan worked before init")
	}
	for _, args := range [][]string{{"init"}, {"apply", "-auto-approve"}} {
		if _, err := w.Must(t.Context(), rig.Installed, args...); err != nil {
			t.Fatal(err)
		}
	}
	if _, ok := w.Emulator.Get(emulator.Ref{Kind: emulator.Service, Name: "api"}); !ok {
		t.Error("the service did not reach the emulator")
	}
}

func TestEndingTheContextStopsACommand(t *testing.T) {
	w := workspace(t)
	hold := w.Emulator.HoldWrites()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		select {
		case <-hold.Arrived():
			cancel()
			hold.Release()
		case <-ctx.Done():
		}
	}()
	if _, err := w.Run(ctx, rig.Upstream, "apply", "-auto-approve"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestTheCallersEnvironmentStaysOut(t *testing.T) {
	t.Setenv("GOOGLE_CREDENTIALS", "the user's")
	w := workspace(t)
	w.Setenv("RUNSHIM_UPSTREAM", "")
	w.Setenv("TF_VAR_release", "2")
	environ := w.Environ(rig.Runshim)
	for _, variable := range environ {
		if strings.HasPrefix(variable, "GOOGLE_CREDENTIALS=") || strings.HasPrefix(variable, "RUNSHIM_UPSTREAM=") {
			t.Errorf("the environment has %s", variable)
		}
	}
	for _, want := range []string{"TF_VAR_release=2", "HTTPS_PROXY=" + w.Emulator.URL(), "HOME=" + w.Home} {
		if !slices.Contains(environ, want) {
			t.Errorf("the environment lacks %s", want)
		}
	}
}
