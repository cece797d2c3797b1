package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
)

// A release is runshim built as users get it: Terraform checksums the installed
// package in every command, so its size counts.
type release struct{ dir string }

func buildRelease(ctx context.Context) (release, error) {
	dir, err := os.MkdirTemp("", "runshim-bench")
	if err != nil {
		return release{}, err
	}
	r := release{dir}
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", r.path(), "runshim")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		r.remove()
		return release{}, fmt.Errorf("building runshim: %w\n%s", err, output)
	}
	return r, nil
}

func (r release) path() string { return filepath.Join(r.dir, tools.Executable("runshim")) }
func (r release) remove()      { _ = os.RemoveAll(r.dir) }

const (
	alone = iota
	shimmed
)

// repositories share a configuration, a state and a Cloud Run project.
type repositories struct {
	sides [2]*rig.Workspace
	api   *emulator.Emulator
	cache string
}

const configuration = `
provider "google" {
  project = %q
}

resource "google_cloud_run_v2_service" "app" {
  count    = %d
  name     = "app-${count.index}"
  location = %q

  template {
    containers {
      image = "us-docker.pkg.dev/demo/apps/app:1"

      dynamic "env" {
        for_each = range(20)
        content {
          name  = "SETTING_${env.value}"
          value = "value-${count.index}-${env.value}"
        }
      }
    }
  }
}
`

func newRepositories(ctx context.Context, r *rig.Rig, runshim release, services int) (_ *repositories, err error) {
	repos := &repositories{api: emulator.Start(emulator.Options{}), cache: filepath.Join(runshim.dir, "cache")}
	defer func() {
		if err != nil {
			repos.close()
		}
	}()
	for side := range repos.sides {
		w, err := r.Workspace(ctx, rig.Setup{Emulator: repos.api})
		if err != nil {
			return nil, err
		}
		repos.sides[side] = w
		w.Setenv("RUNSHIM_CACHE_DIR", repos.cache)
		if err := w.Write("main.tf", fmt.Sprintf(configuration, emulator.Project, services, emulator.Location)); err != nil {
			return nil, err
		}
		if _, err := w.Must(ctx, rig.Installed, "init"); err != nil {
			return nil, err
		}
	}
	if _, err := repos.sides[alone].Must(ctx, rig.Installed, "apply", "-auto-approve"); err != nil {
		return nil, err
	}
	state, err := os.ReadFile(filepath.Join(repos.sides[alone].Dir, "terraform.tfstate"))
	if err != nil {
		return nil, err
	}
	if err := repos.sides[shimmed].Write("terraform.tfstate", string(state)); err != nil {
		return nil, err
	}
	for _, command := range []string{"install", "check"} {
		if result, err := repos.sides[shimmed].Exec(ctx, rig.Installed, runshim.path(), command); err != nil {
			return nil, err
		} else if result.ExitCode != 0 {
			return nil, fmt.Errorf("runshim %s failed:\n%s", command, result.Output())
		}
	}
	return repos, nil
}

func (r *repositories) close() { r.api.Close() }
