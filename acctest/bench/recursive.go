package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"runshim/acctest/rig"
)

// The numbers of root modules between which the growth is taken.
const (
	few  = 10
	many = 50
)

const recursiveRuns = 3

// recursiveCommands leave the root modules as they found them.
var recursiveCommands = []string{"install", "check", "uninstall"}

func recursiveTable() table {
	return table{
		fmt.Sprintf("| Command | %d root modules | %d root modules | Growth | Goal | Growth of CPU time | Disk added to each |\n|---|--:|--:|--:|--:|--:|--:|\n", few, many),
		[]benchmark{{"recursive", runRecursive}, {"adopt", runAdopt}},
	}
}

func runRecursive(ctx context.Context, b bench) (string, error) {
	small, errSmall := timeRepository(ctx, b, few)
	large, errLarge := timeRepository(ctx, b, many)
	if err := errors.Join(errSmall, errLarge); err != nil {
		return "", err
	}
	rows := ""
	for _, command := range recursiveCommands {
		rows += growthRow(command+" --recursive", small[command], large[command])
	}
	return rows, nil
}

func growthRow(command string, small, large commandCost) string {
	wallSmall, cpuSmall := medians(small.costs)
	wall, cpu := medians(large.costs)
	return fmt.Sprintf("| `%s` | %.2f s | %.2f s | **%.1f** | %d | %.1f | %.0f MB |\n",
		command, wallSmall, wall, wall/wallSmall, many/few, cpu/cpuSmall, float64(large.added)/many/1e6)
}

// add runs runshim once more.
func (c commandCost) add(ctx context.Context, b bench, w *rig.Workspace, args ...string) (commandCost, error) {
	before, errBefore := size(w.Dir)
	took, errRun := measure(ctx, w, nil, b.runshim, args...)
	after, errAfter := size(w.Dir)
	return commandCost{append(c.costs, took), after - before}, errors.Join(errBefore, errRun, errAfter)
}

func runAdopt(ctx context.Context, b bench) (string, error) {
	small, errSmall := timeAdoption(ctx, b, few)
	large, errLarge := timeAdoption(ctx, b, many)
	if err := errors.Join(errSmall, errLarge); err != nil {
		return "", err
	}
	return growthRow("adopt -auto-approve", small, large), nil
}

const (
	sharedModule = `variable "name" {}
resource "google_cloud_run_v2_service" "this" {
  name     = var.name
  location = "us-central1"
  template {
    containers { image = "example.com/app:1" }
  }
  lifecycle { ignore_changes = [client, template[0].containers[0].image] }
}
`
	callingRoot = `provider "google" {}
module "app" {
  source = "../app"
  name   = "app-%d"
}
`
)

// timeAdoption starts from a fresh clone, whose root modules share one module.
// Most of the time is init's, so it runs once.
func timeAdoption(ctx context.Context, b bench, modules int) (commandCost, error) {
	w, err := b.workspace(ctx)
	if err != nil {
		return commandCost{}, err
	}
	defer w.Close()
	w.Setenv("PATH", filepath.Dir(w.CLIPath))
	err = errors.Join(w.Write(".git/HEAD", ""), w.Write("app/main.tf", sharedModule))
	for i := range modules {
		err = errors.Join(err, w.Write(fmt.Sprint(i, "/main.tf"), fmt.Sprintf(callingRoot, i)))
	}
	if err != nil {
		return commandCost{}, err
	}
	return commandCost{}.add(ctx, b, w, "adopt", "-auto-approve")
}

// A commandCost is what one command took in a repository.
type commandCost struct {
	costs []cost
	added int64 // bytes
}

func timeRepository(ctx context.Context, b bench, modules int) (map[string]commandCost, error) {
	w, err := b.workspace(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := createRepository(ctx, w, modules); err != nil {
		return nil, err
	}
	results := map[string]commandCost{}
	for range recursiveRuns {
		if err := os.RemoveAll(cacheOf(w)); err != nil {
			return nil, err
		}
		for _, command := range recursiveCommands {
			if results[command], err = results[command].add(ctx, b, w, command, "--recursive"); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// createRepository runs init in one root module, and copies it. Each links to upstream in one mirror.
func createRepository(ctx context.Context, w *rig.Workspace, modules int) error {
	if err := w.Write("0/main.tf", provider(true, ignoreList)+fleet{services: 1, variables: 20}.resource("")); err != nil {
		return err
	}
	if _, err := w.Must(ctx, rig.Installed, "-chdir=0", "init"); err != nil {
		return err
	}
	for i := 1; i < modules; i++ {
		if err := os.CopyFS(filepath.Join(w.Dir, fmt.Sprint(i)), os.DirFS(filepath.Join(w.Dir, "0"))); err != nil {
			return err
		}
	}
	return nil
}

// size adds up the files under dir, following no link.
func size(dir string) (total int64, err error) {
	err = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total, err
}
