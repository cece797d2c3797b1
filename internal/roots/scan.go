// Package roots finds the root modules below a directory, and says which of
// them use a file.
package roots

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/lockfile"
	"runshim/internal/tfconfig"
)

// A Tree is the modules in and below a directory. Its paths are absolute, with
// links resolved.
type Tree struct {
	Dir string

	found      []*module // sorted by path
	unreadable []string
	// callers holds, by a module's directory, that of one module that calls it.
	callers map[string]string
	// terragruntSources are the modules of which Terragrunt runs copies.
	terragruntSources map[string]bool
	// linkers counts, by a file's path, the other directories that link to it.
	linkers map[string]int
}

// A module is one directory that a scan has found.
type module struct {
	*tfconfig.Node
	// reached is the module, its Terragrunt source, and all that they call by path.
	reached []*tfconfig.Node
	// computed is true if it may also reach a module through a computed source.
	computed bool
}

// Scan reads each module in and below dir once. It follows no link to a
// directory, and enters no hidden directory, data directory or cache.
func Scan(dir string) (Tree, error) { return scanSkipping(dir, isHidden) }

func isHidden(dir string) bool { return strings.HasPrefix(filepath.Base(dir), ".") }

func scanSkipping(dir string, skip func(dir string) bool) (Tree, error) {
	dir, err := tfconfig.RealPath(dir)
	if err != nil {
		return Tree{}, err
	}
	t := Tree{Dir: dir, callers: map[string]string{}, terragruntSources: map[string]bool{}, linkers: map[string]int{}}
	loader := &tfconfig.Loader{PathsOnly: true}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && path == dir:
			return fmt.Errorf("cannot look for root modules: %w", err)
		case err != nil:
			t.unreadable = append(t.unreadable, path)
		case !entry.IsDir():
		case path != dir && (skip(path) || isGenerated(path)):
			return filepath.SkipDir
		default:
			// A file's faults are for the command that works on it to report.
			if m := (&module{Node: loader.Load(path)}); len(m.Files) > 0 || m.has(lockfile.Name, tfconfig.TerragruntFile) {
				t.add(m, loader)
			}
		}
		return nil
	})
	return t, err
}

// isGenerated reports whether a tool owns the directory. A data directory and
// Terragrunt's cache can have any name, so they are known by their contents too.
func isGenerated(dir string) bool {
	return slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules"}, filepath.Base(dir)) ||
		exists(dir, "modules/modules.json") || exists(dir, ".terragrunt-source-version")
}

func (t *Tree) add(m *module, loader *tfconfig.Loader) {
	t.found, m.reached = append(t.found, m), m.All()
	if m.has(tfconfig.TerragruntFile) {
		for _, source := range tfconfig.TerragruntCalls(m.Dir) {
			m.computed = source.Computed && m.isTerragruntUnit()
			if source.Dir != "" && source.Dir != m.Dir {
				t.terragruntSources[source.Dir], m.reached = true, append(m.reached, loader.Load(source.Dir).All()...)
			}
		}
	}
	for _, node := range m.reached {
		if m.computed = m.computed || node.Call.Computed; node.Call.Dir != "" {
			t.callers[node.Call.Dir] = node.Parent.Dir
		}
	}
	for _, file := range m.Files {
		if filepath.Dir(file.Path) != m.Dir {
			t.linkers[file.Path]++
		}
	}
}

// isTerragruntUnit reports whether the directory has no configuration but what Terragrunt fetches.
func (m *module) isTerragruntUnit() bool { return len(m.Files) == 0 && m.has(tfconfig.TerragruntFile) }

func (m *module) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return exists(m.Dir, name) })
}

func (m *module) hasBackend() bool {
	return slices.ContainsFunc(m.Blocks("terraform"), func(block tfconfig.Block) bool {
		return len(tfconfig.Nested(block.Body, "backend", 1))+len(tfconfig.Nested(block.Body, "cloud", 0)) > 0
	})
}

func (m *module) hasState() bool { return m.has("terraform.tfstate", "terraform.tfstate.d") }

// hasRunFiles reports whether the directory has a file that only a run there needs.
func (m *module) hasRunFiles() bool {
	return m.hasState() || m.has(lockfile.Name, "terraform.tfvars", "terraform.tfvars.json", tfconfig.TerragruntFile)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
	return err == nil
}
