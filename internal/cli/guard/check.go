package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// Files returns the root module's configuration files that hold the guard's
// sentence, whoever wrote them.
func (s Survey) Files() []string {
	var paths []string
	for _, file := range s.Root.Files {
		if settings.HoldsGuard(string(file.Source)) {
			paths = append(paths, filepath.Join(s.repo.Dir, file.Name))
		}
	}
	return paths
}

// Blocks returns the runshim blocks, those of child modules too, each once.
func (s Survey) Blocks() []tfconfig.Block {
	var blocks []tfconfig.Block
	for _, c := range s.Configurations {
		block, ok := c.Runshim()
		if ok && !slices.ContainsFunc(blocks, func(other tfconfig.Block) bool { return other.Body.MissingItemRange() == block.Body.MissingItemRange() }) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// HasGuard reports whether the root module has the sentence or a runshim block.
func (s Survey) HasGuard() bool { return len(s.Files()) > 0 || len(s.Blocks()) > 0 }

// Check returns the root module's configurations that upstream alone refuses, for
// the sentence or for a runshim block. The error names each block that an override
// file disarms and, if the root module has the sentence, each configuration that it misses.
func (s Survey) Check() (guarded []string, err error) {
	if err := s.Err(); err != nil {
		return nil, fmt.Errorf("cannot check the guard: %w", err)
	}
	hasSentence := len(s.Files()) > 0
	var faults []error
	for _, c := range s.Configurations {
		inRoot := c.Module == s.Root
		switch {
		case c.hasBlock() && len(c.Overrides()) > 0:
			faults = append(faults, s.disarmed(c))
		case hasSentence && inRoot && c.IsBaseless() && c.Alias != "":
			faults = append(faults, fmt.Errorf("the guard names provider %s, which no longer exists: %s", c, s.repair()))
		case c.isGuarded() && inRoot:
			guarded = append(guarded, c.String())
		case c.isGuarded() || !hasSentence:
		case inRoot:
			faults = append(faults, fmt.Errorf("the guard misses provider %s: %s", c, s.repair()))
		default:
			faults = append(faults, fmt.Errorf("%s: the guard cannot reach provider %s. Move that block to the root module, or add this line to it:\n  %s = %q",
				s.place(c.Blocks[0].DefRange), c, carriers[len(carriers)-1], settings.GuardSentence))
		}
	}
	return guarded, errors.Join(faults...)
}

func (s Survey) repair() string {
	if settings.InTerragruntCache(s.repo.Dir) {
		return "correct the guard that Terragrunt generates or copies"
	}
	return "run `runshim require`"
}

func (s Survey) disarmed(c Configuration) error {
	var faults []error
	for _, file := range c.Overrides() {
		repair := "move what it sets into the provider block, and delete its own provider block"
		if IsOwn(file) && !settings.InTerragruntCache(s.repo.Dir) {
			repair = "run `runshim adopt`, or delete the file, since the block takes its place"
		}
		faults = append(faults, fmt.Errorf("%s overrides provider %s, which disarms its runshim block, so a run without runshim may not stop: %s",
			s.short(filepath.Join(c.Module.Dir, file.Name)), c, repair))
	}
	return errors.Join(faults...)
}

// Unprotected returns the configurations that Cloud Run resources use, and that
// have neither a runshim block nor the sentence.
func (s Survey) Unprotected() []Configuration {
	return slices.DeleteFunc(slices.Clone(s.Configurations), func(c Configuration) bool { return !c.CloudRun || c.hasBlock() || c.isGuarded() })
}

func (s Survey) place(at hcl.Range) string {
	return fmt.Sprintf("%s:%d", s.short(at.Filename), at.Start.Line)
}

// short returns a path as it leads from the root module, if it lies inside.
func (s Survey) short(path string) string {
	if relative, err := filepath.Rel(s.Root.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
