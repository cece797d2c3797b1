// Package inspect reports on a repository without changing it: how Terraform
// reaches each provider, which modules need upstream, where ignore lists stand.
package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/terraform-config-inspect/tfconfig"

	"runshim/internal/locate"
)

// Module is one call of a module, as init recorded it. The root module's Key is empty.
type Module struct {
	Key    string
	Source string
	Dir    string
}

// Address returns the module's address, such as module.app.module.run.
func (m Module) Address() string { return "module." + strings.ReplaceAll(m.Key, ".", ".module.") }

// ChildModules returns every module below the root, with absolute directories.
func ChildModules(repo locate.Repository) ([]Module, error) {
	path := filepath.Join(repo.DataDir, "modules", "modules.json")
	src, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var manifest struct{ Modules []Module }
	if err == nil {
		err = json.Unmarshal(src, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (delete it and run `init`): %w", path, err)
	}
	modules := slices.DeleteFunc(manifest.Modules, func(m Module) bool { return m.Key == "" })
	for i, module := range modules {
		if !filepath.IsAbs(module.Dir) {
			modules[i].Dir = filepath.Join(repo.Dir, module.Dir)
		}
	}
	slices.SortFunc(modules, func(a, b Module) int { return strings.Compare(a.Key, b.Key) })
	return modules, nil
}

// Upstreams returns the providers that the module takes from upstream's
// address, by saying so or by naming no source.
func (m Module) Upstreams() []locate.Provider {
	parsed := m.parse()
	sources := map[string]string{} // by local name
	for _, resources := range []map[string]*tfconfig.Resource{parsed.ManagedResources, parsed.DataResources} {
		for _, resource := range resources {
			sources[resource.Provider.Name] = ""
		}
	}
	for name, requirement := range parsed.RequiredProviders {
		sources[name] = strings.ToLower(requirement.Source)
	}
	return slices.DeleteFunc(locate.Providers(), func(provider locate.Provider) bool {
		for name, source := range sources {
			if source == "" && name == string(provider) || strings.HasSuffix("/"+source, "/hashicorp/"+string(provider)) {
				return false
			}
		}
		return true
	})
}

// parse reads what it can: init has already accepted the module.
func (m Module) parse() *tfconfig.Module {
	module := tfconfig.NewModule(m.Dir)
	parser := hclparse.NewParser()
	for _, path := range filesIn(m.Dir, ".tf", ".tofu") {
		parse := parser.ParseHCLFile
		if strings.HasSuffix(path, ".json") {
			parse = parser.ParseJSONFile
		}
		if file, _ := parse(path); file != nil {
			_ = tfconfig.LoadModuleFromFile(file, module)
		}
	}
	return module
}

// filesIn returns the files in dir with one of the extensions, or its JSON form.
func filesIn(dir string, extensions ...string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && slices.Contains(extensions, extension) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
