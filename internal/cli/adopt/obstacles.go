package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/roots"
	"runshim/internal/tfconfig"
)

// holdBack finds what cannot be edited. A root module stays as it is unless each of its own
// configurations can have the block, and so do those that share a provider block with it.
func (p *planner) holdBack() error {
	sharing := p.sharingABlock()
	for _, root := range p.roots {
		for _, file := range root.OldGuardFiles {
			if !isOnlyOldGuard(file) {
				root.held = file.Name + " holds more than runshim wrote: move what is yours to another file"
			}
		}
		for _, provider := range root.providers {
			if err := p.examine(provider); err != nil {
				return err
			}
		}
	}
	for _, group := range sharing {
		for _, other := range group {
			if first := group[0]; first.needsEdit() && !reflect.DeepEqual(first.include, other.include) {
				first.root.held = fmt.Sprintf("it shares provider %s with %s, and they need different files in include: write that by hand, with a local value",
					first, other.root.path)
			}
		}
	}
	for again := true; again; {
		again = false
		for _, group := range sharing {
			i := slices.IndexFunc(group, func(member *provider) bool { return member.root.held != "" })
			for _, member := range group {
				if i >= 0 && member.root.held == "" && member.needsEdit() {
					member.root.held, again = fmt.Sprintf("it shares provider %s with %s, which stays as it is", member, group[i].root.path), true
				}
			}
		}
	}
	return nil
}

// sharingABlock groups the configurations by their provider block. Where one of a group
// gets the runshim block, they all do.
func (p *planner) sharingABlock() [][]*provider {
	var groups [][]*provider
	index := map[hcl.Range]int{}
	for _, root := range p.roots {
		for _, provider := range root.providers {
			if len(provider.Blocks) == 0 || !provider.mayBeEdited() {
				continue
			}
			at := provider.Blocks[0].DefRange
			if _, seen := index[at]; !seen {
				index[at], groups = len(groups), append(groups, nil)
			}
			groups[index[at]] = append(groups[index[at]], provider)
		}
	}
	for _, group := range groups {
		wanted := slices.ContainsFunc(group, func(member *provider) bool { return member.wanted })
		for _, member := range group {
			member.wanted = wanted
		}
	}
	return groups
}

// mayBeEdited is false in a child module, whose other callers would stop without runshim, unless they do already.
func (p *provider) mayBeEdited() bool {
	return p.Module.Parent == nil || !p.Module.Downloaded && (p.HasBlock() || len(p.OldGuardLines()) > 0)
}

// examine notes what stands in the way of a configuration's edit.
func (p *planner) examine(provider *provider) error {
	root := provider.root
	if !provider.needsEdit() {
		return nil
	}
	if !provider.mayBeEdited() {
		at := provider.Blocks[0].DefRange
		provider.byHand = fmt.Sprintf("%s:%d: adopt does not edit provider %s, since the module may have other callers. "+
			"Move that provider block to the root module and run this again, or give it this:\n%s",
			p.short(at.Filename), at.Start.Line, provider, indented(runshimBlock(provider.include), "    "))
		if len(root.OldGuardFiles) > 0 {
			root.held = cmp.Or(root.held, "the runshim block cannot take the place of its guard yet")
		}
		return nil
	}
	repository, err := p.repository()
	if err == nil {
		root.held = cmp.Or(root.held, p.obstacle(provider, repository))
	}
	return err
}

func (p *planner) obstacle(provider *provider, repository roots.Tree) string {
	root := provider.root.Root
	if caller := repository.CallerOf(root.Dir); caller != "" && !provider.HasBlock() {
		return p.short(caller) + " calls it as a module, and with a provider block it would lose its caller's project and default labels"
	}
	blocks := provider.Blocks
	if len(blocks) == 0 {
		if info, err := os.Lstat(filepath.Join(root.Dir, newProvidersFile)); err == nil && !info.Mode().IsRegular() {
			return fmt.Sprintf("it has no block for provider %s: write one, and run this again", provider)
		}
		if required, ok := requiredProviders(root.Module); ok && provider.Local == "" {
			blocks = append(blocks, required)
		}
	}
	for _, block := range blocks {
		if reason := p.obstacleInFile(provider, block.File, repository); reason != "" {
			return fmt.Sprintf("provider %s is in %s, and %s", provider, p.short(block.File.Path), reason)
		}
	}
	return ""
}

func (p *planner) obstacleInFile(provider *provider, file *tfconfig.File, repository roots.Tree) string {
	switch {
	case file.IsOverride():
		return "an override file would disarm a runshim block: move what it sets into the provider block"
	case file.IsJSON() && provider.include != nil:
		names, _ := json.Marshal(provider.include)
		return fmt.Sprintf(`adopt does not edit JSON, which a program may write again: give it "runshim": {"include": %s}`, names)
	case file.IsJSON() && provider.enforcesAll:
		return `adopt does not edit JSON, which a program may write again: give each enforce list "names": ["*"] if it has no selector`
	case file.IsJSON():
		return `adopt does not edit JSON, which a program may write again: move the provider block to a .tf file, or give it "runshim": {}`
	case isForeign(provider.root, file):
		return "that file comes from elsewhere: give this root module a provider block of its own"
	case p.excluded.Has(file.Path):
		return "--exclude leaves that file out"
	}
	for _, dir := range repository.ModulesWith(file.Path) {
		if dir != provider.Module.Dir && !p.rootDirs[dir] {
			return p.short(dir) + " has that file too, and would then need runshim: run adopt in a directory that holds both, and exclude neither"
		}
	}
	return ""
}

// isForeign reports whether a file is vendored, or is another repository's.
func isForeign(root *rootModule, file *tfconfig.File) bool {
	return roots.RepositoryOf(file.Path) != roots.RepositoryOf(root.Root.Dir) || roots.IsVendored(filepath.Dir(file.Path), root.Root.Dir)
}
