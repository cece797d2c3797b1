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

	"runshim/internal/cli/tfmodule"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// A Tree is the modules in and below a directory. Its paths are absolute, with
// links resolved.
type Tree struct {
	Dir string

	found      []*module          // below Dir, sorted by path
	byDir      map[string]*module // those, and what they call elsewhere
	unreadable []Skipped
}

// A module is what a scan keeps of one directory's configuration.
type module struct {
	dir   string
	files []string
	calls []tfmodule.Call
	// caller is the directory of one module that calls this one.
	caller string

	hasBackend, hasProvider, mentionsGoogle bool
	// isTerragruntSource is true if Terragrunt runs copies of the module.
	isTerragruntSource bool
}

// Scan reads each module in and below dir once. It follows no link to a
// directory, and enters no hidden directory, data directory or cache.
func Scan(dir string) (Tree, error) {
	dir, err := tfmodule.RealPath(dir)
	if err != nil {
		return Tree{}, err
	}
	t := Tree{Dir: dir, byDir: map[string]*module{}}
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && path == dir:
			return fmt.Errorf("cannot look for root modules: %w", err)
		case err != nil:
			t.unreadable = append(t.unreadable, Skipped{path, "it cannot be read"})
		case !entry.IsDir():
		case path != dir && isGenerated(path):
			return filepath.SkipDir
		default:
			if m := t.read(path); len(m.files) > 0 || m.has(lockfile.Name) || m.isTerragruntUnit() {
				t.found = append(t.found, m)
			}
		}
		return nil
	})
	return t, err
}

// isGenerated reports whether a tool owns the directory. A data directory and
// Terragrunt's cache can have any name, so they are known by their contents too.
func isGenerated(dir string) bool {
	name := filepath.Base(dir)
	return strings.HasPrefix(name, ".") || name == "node_modules" ||
		exists(dir, "modules/modules.json") || exists(dir, ".terragrunt-source-version")
}

// read returns the module in dir, and reads those that it calls by path.
func (t Tree) read(dir string) *module {
	if m, ok := t.byDir[dir]; ok {
		return m
	}
	// A file's faults are for the command that works on it to report.
	parsed, _ := tfmodule.Read(dir)
	m := &module{dir: dir, calls: parsed.Calls(), hasProvider: len(parsed.Blocks("provider")) > 0, mentionsGoogle: mentionsGoogle(parsed)}
	t.byDir[dir] = m
	for _, file := range parsed.Files {
		m.files = append(m.files, file.Path)
	}
	for _, block := range parsed.Blocks("terraform") {
		m.hasBackend = m.hasBackend || len(tfmodule.Nested(block.Body, "backend", 1))+len(tfmodule.Nested(block.Body, "cloud", 0)) > 0
	}
	if m.isTerragruntUnit() {
		m.calls = tfmodule.TerragruntCalls(dir)
	}
	for _, call := range m.calls {
		if call.Dir != "" {
			child := t.read(call.Dir)
			child.caller, child.isTerragruntSource = dir, child.isTerragruntSource || m.isTerragruntUnit()
		}
	}
	return m
}

func mentionsGoogle(parsed tfmodule.Module) bool {
	var names []string
	for _, block := range slices.Concat(parsed.Blocks("provider"), parsed.Blocks("resource"), parsed.Blocks("data")) {
		provider, _, _ := strings.Cut(block.Labels[0], "_")
		names = append(names, provider)
	}
	for _, block := range parsed.Blocks("terraform") {
		for _, required := range tfmodule.Nested(block.Body, "required_providers", 0) {
			attributes, _ := required.Body.JustAttributes()
			for name := range attributes {
				names = append(names, name)
			}
		}
	}
	return slices.ContainsFunc(locate.Providers(), func(p locate.Provider) bool { return slices.Contains(names, string(p)) })
}

// withChildren returns m and every module that it reaches by path.
func (t Tree) withChildren(m *module) []*module {
	all, seen := []*module{m}, map[string]bool{m.dir: true}
	for i := 0; i < len(all); i++ {
		for _, call := range all[i].calls {
			if call.Dir != "" && !seen[call.Dir] {
				all, seen[call.Dir] = append(all, t.byDir[call.Dir]), true
			}
		}
	}
	return all
}

// isTerragruntUnit reports whether the directory has no configuration but what Terragrunt fetches.
func (m *module) isTerragruntUnit() bool { return len(m.files) == 0 && m.has(tfmodule.TerragruntFile) }

func (m *module) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return exists(m.dir, name) })
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
	return err == nil
}
