package adopt

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"runshim/internal/cli/inspect"
	"runshim/internal/fileedit"
	"runshim/internal/roots"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// A planner plans the edits of several root modules together, since they may share files.
// It writes nothing.
type planner struct {
	loader *tfconfig.Loader
	// dir is the command's directory, with links resolved.
	dir      string
	excluded roots.Exclusions
	roots    []*rootModule
	// rootDirs holds the directory of each of roots.
	rootDirs map[string]bool
	// repository has the modules outside dir too, which may call a root module or link to its files.
	repository func() (roots.Tree, error)
	changes    changes
}

func newPlanner(loader *tfconfig.Loader, dir string, excluded roots.Exclusions) *planner {
	repository := sync.OnceValues(func() (roots.Tree, error) { return roots.ScanRepository(loader, dir) })
	return &planner{loader: loader, dir: dir, excluded: excluded, rootDirs: map[string]bool{}, repository: repository, changes: changes{}}
}

// add takes in a root module, to which path leads from the command's directory.
func (p *planner) add(root *rootModule, path string) {
	root.path, p.rootDirs[root.Root.Dir] = path, true
	p.roots = append(p.roots, root)
}

// A plan is what adopt is about to do.
type plan struct {
	// edits remove an earlier release's guard last, so a kill between two leaves nothing unguarded.
	edits []fileedit.Edit
	diff  string
	// adopted holds the root modules in which runshim is to be installed.
	adopted []*rootModule
	// covered has a line for each kind of entry that goes from ignore_changes.
	covered []string
	// obstacles has a line for each thing that is left to the user, in the root modules at the paths in unfinished.
	obstacles, unfinished []string
}

func (p *planner) plan() (plan, error) {
	if err := p.holdBack(); err != nil {
		return plan{}, err
	}
	var planned plan
	for _, root := range p.roots {
		if obstacles := root.obstacles(); len(obstacles) > 0 {
			planned.obstacles, planned.unfinished = append(planned.obstacles, obstacles...), append(planned.unfinished, root.path)
		}
		if root.held != "" {
			continue
		}
		if root.isConcerned() {
			planned.adopted = append(planned.adopted, root)
		}
		if err := p.edit(root); err != nil {
			return plan{}, err
		}
	}
	planned.covered = p.eraseCovered()
	var err error
	planned.edits, planned.diff, err = p.changes.edits(p.short)
	return planned, err
}

// edit plans the changes to one root module's providers and to the files that they include.
func (p *planner) edit(root *rootModule) error {
	for _, file := range root.OldGuardFiles {
		p.changes.remove(filepath.Join(root.Root.Dir, file.Name), file.Source)
	}
	var mustBeCommitted []string
	for _, provider := range root.providers {
		if !provider.wanted || provider.byHand != "" {
			continue
		}
		if provider.needsEdit() {
			mustBeCommitted = append(mustBeCommitted, p.editProvider(provider)...)
		}
		for _, name := range provider.loaded.Files {
			mustBeCommitted = append(mustBeCommitted, provider.loaded.Path(name))
			if provider.enforcesAll {
				if err := p.editIncluded(provider.loaded.Path(name)); err != nil {
					return err
				}
			}
		}
		root.warnings = append(root.warnings, provider.includeWarnings()...)
	}
	root.warnings = slices.Concat(slices.Compact(root.warnings), root.packageWarnings(), inspect.GitIgnoreWarnings(root.Repo, mustBeCommitted))
	return nil
}

func (p *provider) includeWarnings() []string {
	var warnings []string
	if above := settings.FilesAbove(p.root.Root.Dir); p.include != nil && len(p.include) == 0 {
		warnings = append(warnings, fmt.Sprintf("it gets include = [], because the last release did not look as far up as %s. "+
			"If that file is meant to count, add it.", above[0]))
	}
	if slices.ContainsFunc(p.include, filepath.IsAbs) {
		warnings = append(warnings, "include names a file outside the repository, which every machine that runs it must have.")
	}
	return warnings
}

// short returns a path as it leads from the command's directory.
func (p *planner) short(path string) string {
	if relative, err := filepath.Rel(p.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
