package tfconfig

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfcli"
)

// A Configuration is a configuration of google or google-beta that a plan can use.
type Configuration struct {
	// Provider has no local name if only a child module can name its source.
	Provider
	// Module is the module that has it.
	Module *Node
	// CloudRun is true if a Cloud Run resource uses it.
	CloudRun bool
}

// String names the configuration, and its module unless that is the root module.
func (c Configuration) String() string {
	if c.Module.Parent == nil {
		return cmp.Or(c.ProviderName.String(), c.Source)
	}
	return c.ProviderName.String() + " of " + c.Module.Address
}

// HasBlock reports whether the configuration has a runshim block.
func (c Configuration) HasBlock() bool {
	_, ok := c.Runshim()
	return ok
}

// Settings adds the configuration's block, if it has one, as far as it can be read.
func (c Configuration) Settings(base settings.Settings) (settings.Settings, error) {
	if !c.HasBlock() {
		return base, nil
	}
	written, readErr := c.ReadBlock()
	loaded, err := base.WithWrittenBlock(written)
	return loaded, errors.Join(readErr, err)
}

// A Survey is a root module's tree of modules, as its CLI reads it.
type Survey struct {
	Repo locate.Repository
	// Root is without OldGuardFiles.
	Root *Node
	// Configurations has the root module's first, sorted by name, the default
	// ones without a block among them.
	Configurations []Configuration
	// OldGuardFiles are the override files that an earlier release wrote.
	OldGuardFiles []*File

	index map[configurationKey]int
}

type configurationKey struct {
	module        *Node
	source, alias string
}

// Survey reads a root module as far as it can be read. [Survey.Err] says what could not.
func (l *Loader) Survey(repo locate.Repository) Survey {
	root := l.Load(repo.Dir, tfcli.Choose(repo), repo.DataDir)
	s := Survey{Repo: repo, Root: root, index: map[configurationKey]int{}}
	s.OldGuardFiles = l.Read(repo.Dir, BothCLIs).Only(isOldGuardFile).Files
	root.Module = root.Only(func(file *File) bool { return !isOldGuardFile(file) })

	var sources []string
	for _, module := range root.All() {
		sources = append(sources, module.Sources...)
		for _, provider := range module.OwnProviders() {
			s.Configurations = append(s.Configurations, Configuration{Provider: provider, Module: module})
		}
	}
	slices.Sort(sources)
	for _, source := range slices.Compact(sources) {
		if provider, _ := root.provider(source, ""); len(provider.Blocks) == 0 {
			s.Configurations = append(s.Configurations, Configuration{Provider: provider, Module: root})
		}
	}
	slices.SortStableFunc(s.Configurations, func(a, b Configuration) int {
		return cmp.Or(cmp.Compare(a.Module.Address, b.Module.Address), cmp.Compare(a.Local, b.Local), cmp.Compare(a.Alias, b.Alias))
	})
	for i, c := range s.Configurations {
		s.index[configurationKey{c.Module, c.Source, c.Alias}] = i
	}
	for _, module := range root.All() {
		for _, resource := range module.CloudRun {
			if i, ok := s.ConfigurationOf(module, resource); ok {
				s.Configurations[i].CloudRun = true
			}
		}
	}
	return s
}

// ConfigurationOf returns the position in Configurations of the one that a module's
// resource uses. There is none for a provider that runshim does not stand in front of.
func (s Survey) ConfigurationOf(module *Node, resource Declaration) (int, bool) {
	provider, owner := module.ProviderOf(resource)
	i, ok := s.index[configurationKey{owner, provider.Source, provider.Alias}]
	return i, ok
}

// Err says why the survey may lack a configuration or a resource.
func (s Survey) Err() error {
	if err := s.Root.Faults(); err != nil {
		return err
	}
	if missing := s.Root.MissingModules(); len(missing) > 0 {
		return fmt.Errorf("%s is not installed, so its providers are unknown: run `%s init`", missing[0], s.Root.flavor)
	}
	return nil
}

// WithBlocks returns a configuration for each runshim block. A module that is called
// several times counts once.
func (s Survey) WithBlocks() []Configuration {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(s.Configurations), func(c Configuration) bool {
		block, ok := c.Runshim()
		if !ok || seen[block.DefRange.String()] {
			return true
		}
		seen[block.DefRange.String()] = true
		return false
	})
}

// Unprotected returns the configurations that Cloud Run resources use, and that have no runshim block.
func (s Survey) Unprotected() []Configuration {
	return slices.DeleteFunc(slices.Clone(s.Configurations), func(c Configuration) bool { return !c.CloudRun || c.HasBlock() })
}

// LacksGoogle reports whether the directory is a module that certainly uses neither google
// nor google-beta. A lock file speaks for the modules that are not downloaded yet.
func (s Survey) LacksGoogle() bool {
	_, unlocked := os.Stat(s.Repo.LockPath())
	known := s.Root.Faults() == nil && (unlocked == nil || len(s.Root.MissingModules()) == 0)
	return known && len(s.Root.Files) > 0 && len(s.Repo.Pins) == 0 && !s.Root.UsesGoogle()
}
