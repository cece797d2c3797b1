package rig_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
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

func TestMain(m *testing.M) { machine.Main(m) }

func workspace(t *testing.T) *rig.Workspace {
	t.Helper()
	return machine.New(t, rig.Setup{}, machine.Files{"main.tf": service}).Workspace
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

func TestOnlyShortTestsLeaveTypesOutOfTheSchema(t *testing.T) {
	schema := func(plain bool) gjson.Result {
		m := machine.New(t, rig.Setup{Plain: plain}, machine.Files{"main.tf": service})
		return gjson.Get(m.On(rig.Upstream).TF(0, "providers", "schema", "-json").Stdout, "provider_schemas.*")
	}
	usual, plain := schema(false), schema(true)
	for _, part := range []string{"provider", "resource_schemas.google_cloud_run_v2_service", "resource_identity_schemas.google_cloud_run_v2_service"} {
		if want := plain.Get(part); !want.Exists() || usual.Get(part).Raw != want.Raw {
			t.Errorf("%s is missing, or is not upstream's own", part)
		}
	}
	const unused = "resource_schemas.google_compute_disk"
	if !plain.Get(unused).Exists() || usual.Get(unused).Exists() == testing.Short() {
		t.Errorf("%s must be left out under -short, and only then", unused)
	}
}
