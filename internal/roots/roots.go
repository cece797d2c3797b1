package roots

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
	"runshim/internal/tfconfig"
)

// Skipped is a directory that the user might take for a root module to work on.
type Skipped struct {
	Dir    string
	Reason string
	// Runnable is true if it has no sure sign of a root module, but can be run as it is,
	// and may have Cloud Run resources.
	Runnable bool
	// WithoutGoogle is true for a root module in which runshim has nothing to do.
	WithoutGoogle bool
}

// Roots returns the root modules that use google or google-beta, sorted by path.
func (t Tree) Roots() (dirs []string, skipped []Skipped) {
	for _, m := range t.found {
		skip := func(reason string) { skipped = append(skipped, Skipped{Dir: m.Dir, Reason: reason}) }
		switch google := m.mayUseGoogle(); {
		case m.isTerragruntUnit():
			if m.has(lockfile.Name) && google {
				skip("Terragrunt runs it in its cache, so use `runshim run` or a Terragrunt hook")
			}
		case t.onlyLends(m):
			if t.isRoot(m) && google {
				skip("other directories link to its files; if it is a root module too, run `init` there")
			}
		case t.isRoot(m) && t.isVendoredExample(m):
			skip("it is vendored; if it is a root module of yours, run `init` there")
		case t.isRoot(m) && google:
			dirs = append(dirs, m.Dir)
		case t.isRoot(m):
			skipped = append(skipped, Skipped{Dir: m.Dir, Reason: "it uses neither google nor google-beta", WithoutGoogle: true})
		case t.isCalled(m):
		case m.Err() != nil:
			skip(strings.TrimSuffix(m.Err().Error(), "."))
		case google:
			const reason = "it has no lock file, backend or provider block; if it is a root module, run `init` there"
			skipped = append(skipped, Skipped{Dir: m.Dir, Reason: reason, Runnable: t.isRunnable(m)})
		}
	}
	for _, dir := range t.unreadable {
		skipped = append(skipped, Skipped{Dir: dir, Reason: "it cannot be read"})
	}
	return dirs, skipped
}

// TerragruntUnits returns the directories with a terragrunt.hcl that are not just
// the top of other such directories, sorted by path.
func (t Tree) TerragruntUnits() []string {
	var dirs []string
	for _, m := range t.found {
		if !m.has(tfconfig.TerragruntFile) {
			continue
		}
		if last := len(dirs) - 1; last >= 0 && IsBelow(m.Dir, dirs[last]) {
			dirs = dirs[:last]
		}
		dirs = append(dirs, m.Dir)
	}
	return dirs
}

func (t Tree) isCalled(m *module) bool { return t.callers[m.Dir] != "" || t.terragruntSources[m.Dir] }

// isRoot tells a root module from a child module. A child module may have a
// provider block, and `validate` leaves it a lock file, so those count only where
// no module calls it.
func (t Tree) isRoot(m *module) bool {
	if m.Backend() != "" && !t.terragruntSources[m.Dir] || m.hasState() {
		return true
	}
	return !t.isCalled(m) && (len(m.Blocks("provider")) > 0 || m.has(runFiles...))
}

// isRunnable tells a root module that was never run from a module that waits for
// its first caller, which would have a variable for that caller to set, and no file of values.
func (t Tree) isRunnable(m *module) bool {
	if t.computed || len(t.unreadable) > 0 || slices.ContainsFunc(t.unparsed, func(file *tfconfig.File) bool { return mayCall(file, m.Dir) }) {
		return false // it may have a caller after all
	}
	way, _ := filepath.Rel(cmp.Or(RepositoryOf(m.Dir), t.Dir), m.Dir)
	if IsVendored(m.Dir, t.Dir) || slices.Contains(strings.Split(way, string(filepath.Separator)), "modules") {
		return false
	}
	valueFiles, _ := fs.Glob(os.DirFS(m.Dir), "*.tfvars*")
	needsValues := slices.ContainsFunc(m.Blocks("variable"), func(v tfconfig.Block) bool { return tfconfig.Attribute(v.Body, "default") == nil })
	return (len(valueFiles) > 0 || !needsValues) && (m.UsesCloudRun() || len(m.MissingModules()) > 0)
}

// mayCall reports whether the text of a file that does not parse could hold a path to dir, or is unknown.
func mayCall(file *tfconfig.File, dir string) bool {
	const nul = 0 // as in UTF-16
	text := file.Source
	return text == nil || slices.Contains(text, nul) ||
		bytes.Contains(text, []byte("source")) && (IsBelow(file.Path, dir) || bytes.Contains(text, []byte(filepath.Base(dir))))
}

// onlyLends reports whether the directory holds files for modules to link to, and
// has no sign of a root module apart from those.
func (t Tree) onlyLends(m *module) bool {
	isLent := func(name string) bool { return len(t.linkers[filepath.Join(m.Dir, name)]) > 0 }
	if m.hasState() || m.has(".terraform") || !slices.ContainsFunc(m.Files, func(file *tfconfig.File) bool { return isLent(file.Name) }) {
		return false
	}
	kept := m.Only(func(file *tfconfig.File) bool { return !isLent(file.Name) })
	return kept.Backend() == "" && len(kept.Blocks("provider")) == 0 &&
		!slices.ContainsFunc(runFiles, func(name string) bool { return m.has(name) && !isLent(name) })
}

// CallerOf returns the directory of a module that calls the one in dir, or "".
func (t Tree) CallerOf(dir string) string { return t.callers[dir] }

// ModulesWith returns the directories of the modules that hold a file or link to it,
// but for one that only lends it.
func (t Tree) ModulesWith(path string) []string {
	dirs := slices.Clip(t.linkers[path])
	if i := slices.IndexFunc(t.found, func(m *module) bool { return m.Dir == filepath.Dir(path) }); i >= 0 && !t.onlyLends(t.found[i]) {
		dirs = append(dirs, t.found[i].Dir)
	}
	return dirs
}

func (t Tree) isVendoredExample(m *module) bool {
	return IsVendored(m.Dir, t.Dir) && m.Backend() == "" && !m.hasState() && !m.has(lockfile.Name)
}

// mayUseGoogle trusts the lock file for what downloaded modules need. Without a
// readable one, any such module may need google.
func (m *module) mayUseGoogle() bool {
	repo, err := locate.Open(m.Dir)
	if len(repo.Pins) > 0 || err != nil && m.has(lockfile.Name) {
		return true
	}
	return slices.ContainsFunc(m.reached, func(node *tfconfig.Node) bool { return len(node.Sources) > 0 || node.Missing && err != nil })
}

// vendorNames are the usual names of a directory that holds copies of other people's code.
var vendorNames = []string{
	"vendor", "vendored", "_vendor", ".vendor", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules", ".external_modules", ".terraform",
}

// IsVendored reports whether the way from base to dir leads through such a directory.
func IsVendored(dir, base string) bool {
	way, _ := filepath.Rel(base, dir)
	return slices.ContainsFunc(strings.Split(way, string(filepath.Separator)), func(name string) bool { return slices.Contains(vendorNames, strings.ToLower(name)) })
}

// IsBelow reports whether path lies inside dir, and is not dir itself.
func IsBelow(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && relative != "." && filepath.IsLocal(relative)
}

// RepositoryOf returns the nearest directory with .git at or above path, or "".
func RepositoryOf(path string) string {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if exists(path, ".git") {
			return path
		}
	}
	return ""
}
