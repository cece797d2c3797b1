package guard

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// A Configuration is a configuration of google or google-beta that a plan can use.
type Configuration struct {
	tfconfig.Provider
	// Module is the module that has it.
	Module *tfconfig.Node
	// CloudRun is true if a Cloud Run resource uses it.
	CloudRun bool
}

// String names the configuration, and its module unless that is the root module.
func (c Configuration) String() string {
	if c.Module.Parent == nil {
		return c.ProviderName.String()
	}
	return c.ProviderName.String() + " of " + c.Module.Address
}

// sentenceArguments returns the arguments that hold the guard's sentence.
func (c Configuration) sentenceArguments() []string {
	arguments := c.Arguments()
	maps.DeleteFunc(arguments, func(name, text string) bool {
		return text != settings.GuardSentence || !strings.Contains(name, "_custom_endpoint")
	})
	return slices.Sorted(maps.Keys(arguments))
}

func (c Configuration) hasBlock() bool {
	_, ok := c.Runshim()
	return ok
}

// isGuarded reports whether upstream alone refuses the configuration.
func (c Configuration) isGuarded() bool {
	return len(c.sentenceArguments()) > 0 || c.hasBlock() && len(c.Overrides()) == 0
}

// A Survey is a root module's tree of modules, as its CLI reads it.
type Survey struct {
	Root *tfconfig.Node
	// Configurations has the root module's first, sorted by name, the default
	// ones without a block among them.
	Configurations []Configuration

	repo   locate.Repository
	flavor tfcli.Flavor
	// newNames holds, by local name, the sources that only child modules can name
	// because the root module has given their usual name to another provider.
	newNames map[string]string
}

// Take surveys a root module as far as it can be read. [Survey.Err] says what could not.
func Take(repo locate.Repository) Survey { return take(repo, tfcli.Choose(repo)) }

func take(repo locate.Repository, flavor tfcli.Flavor, leaveOut ...string) Survey {
	root := (&tfconfig.Loader{Flavor: flavor}).Load(repo.Dir)
	root.Module = root.Without(func(file *tfconfig.File) bool { return slices.Contains(leaveOut, file.Name) })
	s := Survey{Root: root, repo: repo, flavor: flavor, newNames: map[string]string{}}
	var sources []string
	for _, module := range root.All() {
		sources = append(sources, module.Sources()...)
		for _, provider := range module.OwnProviders() {
			s.Configurations = append(s.Configurations, Configuration{Provider: provider, Module: module})
		}
	}
	// Only its lock file says what a Terragrunt unit's module uses.
	if isTerragruntUnit(repo.Dir) {
		for _, pin := range repo.Pins {
			sources = append(sources, strings.TrimPrefix(pin.Address.String(), flavor.Host()+"/"))
		}
	}
	for _, source := range sources {
		if s.index(root, source, "") < 0 {
			s.addDefault(source)
		}
	}
	slices.SortStableFunc(s.Configurations, func(a, b Configuration) int {
		return cmp.Or(cmp.Compare(a.Module.Address, b.Module.Address), cmp.Compare(a.Local, b.Local), cmp.Compare(a.Alias, b.Alias))
	})
	for _, module := range root.All() {
		for _, resource := range module.CloudRun() {
			provider, owner := module.ProviderOf(resource)
			if i := s.index(owner, provider.Source, provider.Alias); i >= 0 {
				s.Configurations[i].CloudRun = true
			}
		}
	}
	return s
}

func (s Survey) index(module *tfconfig.Node, source, alias string) int {
	return slices.IndexFunc(s.Configurations, func(c Configuration) bool { return c.Module == module && c.Source == source && c.Alias == alias })
}

// addDefault adds a provider's default configuration, which has no block.
func (s *Survey) addDefault(source string) {
	local, usual := s.Root.LocalName(source), string(tfconfig.Upstream(source))
	if local == "" && isTerragruntUnit(s.Root.Dir) {
		local = usual
	} else if local == "" {
		local = "runshim-" + usual
		s.newNames[local] = source
	}
	provider := tfconfig.Provider{ProviderName: tfconfig.ProviderName{Local: local}, Source: source}
	s.Configurations = append(s.Configurations, Configuration{Provider: provider, Module: s.Root})
}

// Err says why the survey may lack a configuration or a resource.
func (s Survey) Err() error {
	if err := s.Root.Faults(); err != nil {
		return err
	}
	if missing := s.Root.MissingModules(); len(missing) > 0 {
		return fmt.Errorf("%s is not installed, so its providers are unknown: run `%s init`", missing[0], s.flavor)
	}
	return nil
}

// isTerragruntUnit is false for Terragrunt's copy of a unit, which has the module's files too.
func isTerragruntUnit(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, tfconfig.TerragruntFile))
	return err == nil && !settings.InTerragruntCache(dir)
}

func hasTofuFiles(dir string) bool {
	return slices.ContainsFunc(tfconfig.Read(dir).Files, func(file *tfconfig.File) bool { return file.IsTofu() && file.Name != tofuFileName })
}
