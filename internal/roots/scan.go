// Package roots finds the root modules below a directory, and says which of
// them use a file.
package roots

import (
	"cmp"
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
	// linkers holds, by a file's path, the other directories that link to it.
	linkers map[string][]string
	// computed is true if a module has a source that depends on variables, and may be a path.
	computed bool
	// unparsed holds the files that could not be read or parsed, and may hold any call.
	unparsed []*tfconfig.File
}

// A module is one directory that a scan has found.
type module struct {
	*tfconfig.Node
	// reached is the module, its Terragrunt source, and all that they call by path.
	reached []*tfconfig.Node
}

// Scan reads each module in and below dir. It follows no link to a
// directory, and enters no hidden directory, data directory or cache.
func Scan(loader *tfconfig.Loader, dir string) (Tree, error) {
	return scanSkipping(loader, dir, isHidden)
}

// ScanRepository is Scan for all of the repository that holds dir, with its hidden
// directories. Without a repository it starts at dir.
func ScanRepository(loader *tfconfig.Loader, dir string) (Tree, error) {
	// A hidden directory with its own .git is another checkout.
	return scanSkipping(loader, cmp.Or(RepositoryOf(dir), dir), func(dir string) bool { return isHidden(dir) && exists(dir, ".git") })
}

func isHidden(dir string) bool { return strings.HasPrefix(filepath.Base(dir), ".") }

func scanSkipping(loader *tfconfig.Loader, dir string, skip func(dir string) bool) (Tree, error) {
	dir, err := tfconfig.RealPath(dir)
	if err != nil {
		return Tree{}, err
	}
	t := Tree{Dir: dir, callers: map[string]string{}, terragruntSources: map[string]bool{}, linkers: map[string][]string{}}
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
			if m := (&module{Node: loader.Load(path, tfconfig.BothCLIs, "")}); len(m.Files) > 0 || m.has(lockfile.Name, tfconfig.TerragruntFile) {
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
		source := loader.TerragruntSource(m.Dir)
		t.computed = t.computed || source.Computed && m.isTerragruntUnit()
		if source.Dir != "" && source.Dir != m.Dir {
			t.terragruntSources[source.Dir] = true
			m.reached = append(m.reached, loader.Load(source.Dir, tfconfig.BothCLIs, "").All()...)
		}
	}
	for _, node := range m.reached {
		if t.computed = t.computed || node.Call.Computed; node.Call.Dir != "" {
			t.callers[node.Call.Dir] = node.Parent.Dir
		}
	}
	for _, file := range m.Files {
		t.addLink(m.Dir, file.Path)
		if file.Err != nil {
			t.unparsed = append(t.unparsed, file)
		}
	}
	for _, name := range runFiles {
		if path, err := filepath.EvalSymlinks(filepath.Join(m.Dir, name)); err == nil {
			t.addLink(m.Dir, path)
		}
	}
}

func (t *Tree) addLink(dir, target string) {
	if filepath.Dir(target) != dir {
		t.linkers[target] = append(t.linkers[target], dir)
	}
}

// runFiles are those that only a run in their directory needs, beside state.
var runFiles = []string{lockfile.Name, "terraform.tfvars", "terraform.tfvars.json", tfconfig.TerragruntFile}

// isTerragruntUnit reports whether the directory has no configuration but what Terragrunt fetches.
func (m *module) isTerragruntUnit() bool { return len(m.Files) == 0 && m.has(tfconfig.TerragruntFile) }

func (m *module) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return exists(m.Dir, name) })
}

func (m *module) hasState() bool { return m.has("terraform.tfstate", "terraform.tfstate.d") }

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
	return err == nil
}
