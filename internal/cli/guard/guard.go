// Package guard writes and checks the override file that makes a root module
// stop when it is run without runshim.
package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
	"runshim/internal/settings"
)

// Files returns the root module's configuration files that hold the guard's
// sentence, whoever wrote them. With none, it has no guard.
func Files(repo locate.Repository) []string {
	var paths []string
	for _, name := range fileNames(repo.Dir, flavorOf(repo)) {
		path := filepath.Join(repo.Dir, name)
		if text, _ := readText(path); settings.HoldsGuard(text) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Check returns the root module's guarded configurations, and an error for each
// one that the guard misses.
func Check(repo locate.Repository) (guarded []string, err error) {
	s, err := takeSurvey(repo, flavorOf(repo))
	if err != nil {
		return nil, fmt.Errorf("cannot check the guard: %w", err)
	}
	repair := "run `runshim require`"
	if settings.InTerragruntCache(repo.Dir) {
		repair = "correct the guard that Terragrunt generates or copies"
	}
	var faults []error
	for _, c := range s.root {
		switch {
		case c.baseless && c.alias != "":
			faults = append(faults, fmt.Errorf("the guard names provider %s, which no longer exists: %s", c, repair))
		case !c.guarded():
			faults = append(faults, fmt.Errorf("the guard misses provider %s: %s", c, repair))
		default:
			guarded = append(guarded, c.String())
		}
	}
	return guarded, errors.Join(append(faults, s.unreachable...)...)
}

// flavorOf returns the CLI that wrote the lock file. Before init, only .tofu files can tell.
func flavorOf(repo locate.Repository) tfcli.Flavor {
	if slices.ContainsFunc(repo.Pins, func(p locate.Pin) bool { return p.OpenTofu }) || len(repo.Pins) == 0 && hasTofuFiles(repo.Dir) {
		return tfcli.OpenTofu
	}
	return tfcli.Terraform
}

func hasTofuFiles(dir string) bool {
	return slices.ContainsFunc(fileNames(dir, tfcli.OpenTofu), func(name string) bool {
		_, extension := splitName(name)
		return extension == ".tofu" && name != tofuFileName
	})
}

// A Change is what became of one file in the root module.
type Change struct {
	File    string
	Removed bool
}

// Write guards each configuration that an override file can reach; Check says
// whether that is all. It writes nothing if it would overwrite the user's text.
func Write(repo locate.Repository) ([]Change, error) {
	wanted, err := overrideFiles(repo)
	if err != nil {
		return nil, err
	}
	return reconcile(repo.Dir, wanted)
}

// Remove deletes what Write wrote.
func Remove(dir string) ([]Change, error) { return reconcile(dir, nil) }

// overrideFiles returns the guard's files by name.
func overrideFiles(repo locate.Repository) (map[string]string, error) {
	flavors := []tfcli.Flavor{flavorOf(repo)}
	if hasTofuFiles(repo.Dir) {
		flavors = []tfcli.Flavor{tfcli.Terraform, tfcli.OpenTofu}
	}
	files := map[string]string{}
	for _, flavor := range flavors {
		s, err := takeSurvey(repo, flavor, ownFiles...)
		if err != nil && flavor != flavorOf(repo) || err == nil && len(s.root) == 0 {
			continue // the module is not written for this CLI
		}
		if err != nil {
			return nil, err
		}
		text, err := s.overrideFile()
		if err != nil {
			return nil, err
		}
		if first, ok := files[fileName]; !ok {
			files[fileName] = text
		} else if text != first {
			files[tofuFileName] = text
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("found no use of google or google-beta in %s: run this in a root module, or in a Terragrunt unit after `terragrunt init`", repo.Dir)
	}
	return files, nil
}

// reconcile makes the guard's files those that are wanted, and no others.
func reconcile(dir string, wanted map[string]string) ([]Change, error) {
	var stale []string
	preambles := map[string]string{}
	for _, name := range ownFiles {
		preamble, present, err := readOwn(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if present != wanted[name] {
			stale, preambles[name] = append(stale, name), preamble
		}
	}
	var changes []Change
	for _, name := range stale {
		var err error
		text, keep := wanted[name]
		if keep {
			err = replace(filepath.Join(dir, name), preambles[name]+text)
		} else {
			err = os.Remove(filepath.Join(dir, name))
		}
		if err != nil {
			return changes, fmt.Errorf("cannot change the guard: %w", err)
		}
		changes = append(changes, Change{name, !keep})
	}
	return changes, nil
}
