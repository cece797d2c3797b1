package migrate

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/cli/guard"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// newProvidersFile takes the provider blocks that a root module lacks.
const newProvidersFile = "runshim.tf"

// ToProviderBlocks plans a runshim block, with its lists, in each provider
// configuration that a Cloud Run resource uses. The guard's override file goes.
// A root module stays as it is unless all of its own configurations can have the block.
func (run Run) ToProviderBlocks(all []*Root) (Plan, error) {
	p, err := run.start(all)
	if err != nil {
		return Plan{}, err
	}
	// One that is held back may hold back those with which it shares a provider's file.
	for p.holdBack(all) {
		clear(p.otherUsers)
	}
	homes := map[string]*home{}
	for _, root := range all {
		p.settle(root, homes)
		if p.held[root] != "" {
			continue
		}
		removals, _ := guard.Removing(root.dir) // holdBack has looked
		for _, removal := range removals {
			p.editOf(root, removal.Path, removal.Before)
		}
	}
	plan, err := p.finish(all)
	for i, m := range plan.Migrations {
		m.Cautions = append(m.Cautions, p.outOfReach(all[i])...)
	}
	return plan, err
}

// holdBack reports whether it has held back a further root module.
func (p *planner) holdBack(all []*Root) (found bool) {
	for _, root := range all {
		if p.held[root] != "" {
			continue
		}
		if reason := p.obstacleToAdopting(root); reason != "" {
			p.held[root], p.migrated[root.dir], p.failed[root.dir], found = reason, false, true, true
		}
	}
	return found
}

func (p *planner) obstacleToAdopting(root *Root) string {
	removals, err := guard.Removing(root.dir)
	if err != nil {
		return err.Error()
	}
	for _, r := range root.configurations() {
		_, hasBlock := r.provider.Runshim()
		switch {
		case tfconfig.Upstream(r.provider.Source) == "":
			if len(removals) > 0 {
				return fmt.Sprintf("%s uses the provider %s, which runshim does not stand in front of", r.address(), r.provider.Source)
			}
		case r.providerModule != root.tree:
			if len(removals) > 0 && !hasBlock {
				return p.inChildModule(r)
			}
		default:
			if reason := p.disarming(r); reason != "" {
				return reason
			}
			if reason := p.obstacleToBlock(r); reason != "" && !hasBlock {
				return reason
			}
		}
	}
	return ""
}

// needingRunshim returns the resources whose provider configurations get the block.
// Without Cloud Run's, those are the others, whose lists nothing would guard.
func (root *Root) needingRunshim() []*resource {
	if len(root.resources) == 0 {
		return root.others
	}
	return root.resources
}

// configurations returns one resource for each provider configuration that gets the block.
func (root *Root) configurations() []*resource {
	var first []*resource
	for _, r := range root.needingRunshim() {
		if !slices.ContainsFunc(first, r.sharesProvider) {
			first = append(first, r)
		}
	}
	return first
}

func (r *resource) sharesProvider(other *resource) bool {
	return r.providerModule == other.providerModule && r.provider.Source == other.provider.Source && r.provider.Alias == other.provider.Alias
}

func (p *planner) disarming(r *resource) string {
	for _, block := range r.provider.Blocks {
		if block.File.IsOverride() {
			return fmt.Sprintf("%s overrides provider %s, which would disarm a runshim block: move what it sets into the provider block, or use `runshim migrate` and `runshim require`",
				p.short(block.File.Path), r.provider)
		}
	}
	return ""
}

// obstacleToBlock says why a configuration of the root module cannot be edited.
func (p *planner) obstacleToBlock(r *resource) string {
	root := r.root
	if usage, err := p.index.Around(root.dir, root.dir); err != nil {
		return err.Error()
	} else if caller := usage.Callers[root.dir]; caller != "" {
		return fmt.Sprintf("%s calls it as a module, and with a provider block it would lose its caller's project and default labels", p.short(caller))
	}
	if len(r.provider.Blocks) == 0 {
		return p.obstacleToNewProvider(r)
	}
	repo, _ := locate.Open(root.dir)
	repo.Dir = root.dir
	if flavor := tfcli.Choose(repo); !slices.ContainsFunc(root.tree.For(flavor).Providers(), func(read tfconfig.Provider) bool { return read.ProviderName == r.provider.ProviderName }) {
		return fmt.Sprintf("%s reads no block for provider %s: give it one", flavor, r.provider)
	}
	for _, block := range r.provider.Blocks {
		if reason := p.obstacleToProviderFile(root, block); reason != "" {
			return fmt.Sprintf("provider %s is in %s, and %s", r.provider, p.short(block.File.Path), reason)
		}
	}
	return ""
}

func (p *planner) obstacleToNewProvider(r *resource) string {
	path := filepath.Join(r.root.dir, newProvidersFile)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() || r.provider.Local == "" || r.provider.Alias != "" {
		return fmt.Sprintf("it has no provider block for %s: write one, and run this again", r.address())
	}
	return ""
}

func (p *planner) obstacleToProviderFile(root *Root, block tfconfig.Block) string {
	switch {
	case block.File.IsJSON():
		return `runshim does not edit JSON, which a program may write again: move the provider block to a .tf file, or add "runshim": {} to it`
	case isForeign(root, block.File):
		return "that file comes from elsewhere: give this root module a provider block of its own"
	case p.Excluded.Has(block.File.Path):
		return "--exclude leaves that file out"
	case len(tfconfig.Generated(block.Body, settings.BlockName)) > 0:
		return "its runshim block is dynamic: list it there by hand"
	}
	return p.otherUser(root, block.File)
}

// settle gives each resource its home. Root modules that link to one file share one.
func (p *planner) settle(root *Root, homes map[string]*home) {
	for _, first := range root.configurations() {
		key := fmt.Sprint(root.dir, first.providerModule.Address, first.provider.Source, first.provider.Alias)
		if len(first.provider.Blocks) > 0 && first.providerModule == root.tree {
			key = first.provider.Blocks[0].DefRange.String()
		}
		if homes[key] == nil {
			homes[key] = &home{write: func(root *Root, lists []list) { p.writeBlock(root, first.provider, lists) }}
		}
		h := homes[key]
		p.homes[first] = h
		h.obstacle = cmp.Or(h.obstacle, p.obstacleToHome(first))
		_, hasBlock := first.provider.Runshim()
		h.unguarded = h.obstacle != "" && !hasBlock
		if missing := root.tree.MissingModules(); len(missing) > 0 {
			h.unread = missing[0]
		}
		for _, r := range root.resources {
			if r.sharesProvider(first) {
				p.homes[r], h.residents = h, append(h.residents, r)
			}
		}
	}
}

func (p *planner) obstacleToHome(r *resource) string {
	switch {
	case tfconfig.Upstream(r.provider.Source) == "":
		return "runshim does not stand in front of the provider " + r.provider.Source
	case r.providerModule != r.root.tree:
		return fmt.Sprintf("%s has a provider block of its own, and adopt edits none in a module that is called", r.providerModule.Address)
	}
	return p.obstacleToBlock(r)
}

// outOfReach names the configurations in child modules that lack the block.
func (p *planner) outOfReach(root *Root) []string {
	var sentences []string
	for _, r := range root.configurations() {
		if _, hasBlock := r.provider.Runshim(); !hasBlock && r.providerModule != root.tree && p.held[root] == "" {
			sentences = append(sentences, p.inChildModule(r)+".")
		}
	}
	return sentences
}

func (p *planner) inChildModule(r *resource) string {
	at := r.provider.Blocks[0].DefRange
	return fmt.Sprintf("%s:%d: %s has its own provider %s, which gets no runshim block: move that provider block to the root module, and run this again",
		p.short(at.Filename), at.Start.Line, r.providerModule.Address, r.provider)
}

func (p *planner) writeBlock(root *Root, provider tfconfig.Provider, lists []list) {
	if len(provider.Blocks) == 0 {
		path := filepath.Join(root.dir, newProvidersFile)
		before, _ := os.ReadFile(path)
		p.addLists(root, path, before, func(text []byte) []byte {
			return appended(text, fmt.Sprintf("provider %q {\n%s}\n", provider.Local, indented(runshimBlock(lists), usualIndent)))
		})
	}
	for _, block := range provider.Blocks {
		if _, hasBlock := (tfconfig.Provider{Blocks: tfconfig.Declaration{block}}).Runshim(); hasBlock && len(lists) == 0 {
			continue
		}
		inFile := tfconfig.Module{Files: []*tfconfig.File{block.File}}.Blocks("provider")
		position := slices.IndexFunc(inFile, func(other tfconfig.Block) bool { return other.DefRange == block.DefRange })
		p.addLists(root, block.File.Path, block.File.Source, func(text []byte) []byte { return withLists(text, position, lists) })
	}
}
