package guard

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
	"runshim/internal/settings"
)

// A survey is every configuration of google and google-beta that a plan of the
// root module can use.
type survey struct {
	// root holds the root module's, also the default ones that have no block.
	root []config
	// newNames holds, by local name, the sources that only child modules can name
	// because the root module has given their usual name to another provider.
	newNames map[string]string
	// unreachable says, for each unguarded block in a child module, what to do.
	unreachable []error

	repo      locate.Repository
	installed []inspect.Module
	sources   map[string]bool
}

func takeSurvey(repo locate.Repository, flavor tfcli.Flavor, leaveOut ...string) (survey, error) {
	root, err := readModule(repo.Dir, flavor, leaveOut...)
	if err != nil {
		return survey{}, err
	}
	s := survey{root: root.wrappedConfigs(), newNames: map[string]string{}, repo: repo, sources: map[string]bool{}}
	if s.installed, err = inspect.ChildModules(repo); err != nil {
		return survey{}, err
	}
	if err := s.visit(root, "", nil); err != nil {
		return survey{}, err
	}
	// Only its lock file says what a Terragrunt unit's module uses.
	if isTerragruntUnit(repo.Dir) {
		for _, pin := range repo.Pins {
			s.sources[strings.TrimPrefix(pin.Address.String(), flavor.Host()+"/")] = true
		}
	}
	for _, source := range slices.Sorted(maps.Keys(s.sources)) {
		s.addDefault(root, source)
	}
	slices.SortFunc(s.root, byName)
	return s, nil
}

// isTerragruntUnit is false for Terragrunt's copy of a unit, which has the module's files too.
func isTerragruntUnit(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "terragrunt.hcl"))
	return err == nil && !settings.InTerragruntCache(dir)
}

// visit surveys a module and those that it calls. A key is as init records it: app.run.
func (s *survey) visit(m module, key string, callers []string) error {
	for local := range m.used {
		if source := m.source(local); wrapped(source) {
			s.sources[source] = true
		}
	}
	if slices.Contains(callers, m.Dir) {
		return nil // the CLI refuses a module that calls itself
	}
	dirs := map[string]string{}
	for _, call := range m.Calls() {
		dirs[call.Name] = call.Dir // an override file's comes last
	}
	for _, name := range slices.Sorted(maps.Keys(dirs)) {
		call := inspect.Module{Key: strings.TrimPrefix(key+"."+name, "."), Dir: dirs[name]}
		if i := slices.IndexFunc(s.installed, func(other inspect.Module) bool { return other.Key == call.Key }); i >= 0 && call.Dir == "" {
			call = s.installed[i]
		}
		if call.Dir == "" {
			return fmt.Errorf("%s is not installed, so its providers are unknown: run `%s init`", call.Address(), m.flavor)
		}
		child, err := readModule(call.Dir, m.flavor)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", call.Address(), err)
		}
		s.addUnreachable(call, child, m.passed(name))
		if err := s.visit(child, call.Key, append(slices.Clip(callers), m.Dir)); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) addUnreachable(call inspect.Module, child module, passed []configName) {
	for _, c := range child.wrappedConfigs() {
		// An empty block is an old way to declare a configuration that the caller passes.
		if c.guarded() || c.empty && slices.Contains(passed, c.configName) {
			continue
		}
		s.unreachable = append(s.unreachable, fmt.Errorf("%s:%d: the guard cannot reach provider %s of %s. Move that block to the root module, or add this line to it:\n  %s",
			inspect.Short(s.repo, c.place.Filename), c.place.Start.Line, c, call.Address(), guardLine(c)))
	}
}

// addDefault adds a provider's default configuration, unless it has a block.
func (s *survey) addDefault(root module, source string) {
	if slices.ContainsFunc(s.root, func(c config) bool { return c.alias == "" && root.source(c.local) == source }) {
		return
	}
	usual := path.Base(source)
	names := append(slices.Sorted(maps.Keys(root.sources)), usual)
	local := "runshim-" + usual
	if i := slices.IndexFunc(names, func(name string) bool { return root.source(name) == source }); i >= 0 {
		local = names[i]
	} else if isTerragruntUnit(root.Dir) {
		local = usual
	} else {
		s.newNames[local] = source
	}
	s.root = append(s.root, config{configName: configName{local: local}, baseless: true})
}
