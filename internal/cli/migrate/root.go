// Package migrate replaces ignore_changes on Cloud Run resources with what
// runshim's rules do anyway, and with ignore lists in .runshim.hcl or in provider
// blocks. It writes no annotation, since that would change the live resource.
//
// [Read] each root module, and then plan them together as a [Run]: a module that
// several root modules call gives up an entry only if each of them gets its list.
package migrate

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/cli/guard"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// A Root is a root module's Cloud Run resources and settings.
type Root struct {
	dir       string
	tree      *tfconfig.Node
	settings  settings.Settings
	resources []*resource
	// others are the resources of further types that a settings file lists. They
	// keep their ignore_changes, and need runshim all the same.
	others []*resource
}

// A resource is one instance of a resource block.
type resource struct {
	root        *Root
	declaration declaration
	scope       scope
	entries     []entry
	// name is the Cloud Run name, with a * for each part that the files do not decide.
	name string
	// family is name with a * for the key or index too, so it fits the next instance.
	family string
	// place is equal for resources that are certainly in one project and region.
	place string

	// provider is the resource's configuration, which providerModule has.
	provider       tfconfig.Provider
	providerModule *tfconfig.Node
	// lists are those that may count for it, and disabled the rules that do not.
	lists    []existingList
	disabled []string

	translations []translation
}

func (r *resource) resourceType() string { return r.declaration[0].Labels[0] }

// address has no instance keys.
func (r *resource) address() string {
	return r.scope.Qualify(strings.Join(r.declaration[0].Labels, "."))
}

// Read reads the root module in dir, and the modules that it calls.
func Read(dir string) (*Root, error) {
	root, err := read(dir, dir)
	if err == nil && settings.InTerragruntCache(root.dir) {
		return nil, fmt.Errorf("%s is Terragrunt's copy of a module, so edits would be lost: run `runshim adopt` above the units", root.dir)
	}
	return root, err
}

// read takes the settings from dir and the configuration from moduleDir.
func read(dir, moduleDir string) (*Root, error) {
	tree := new(tfconfig.Loader).Load(moduleDir)
	err := tree.Faults()
	if err != nil {
		return nil, err
	}
	if len(tree.Files) == 0 {
		return nil, fmt.Errorf("there is no .tf file in %s: run the command in a root module, or add --recursive", tree.Dir)
	}
	tree.Module = tree.Without(guard.IsOwn)
	root := &Root{dir: tree.Dir, tree: tree}
	if root.settings, err = settings.Load(dir); err != nil {
		return nil, err
	}
	top := newInstance(tree, nil)
	root.addResources(top, top)
	root.addOthers()
	return root, nil
}

func (root *Root) addOthers() {
	var types []string
	for _, list := range root.settings.Lists {
		types = append(types, list.Types...)
	}
	for _, module := range root.tree.All() {
		for _, blocks := range module.Resources(types) {
			r := &resource{root: root, declaration: declaration(blocks), scope: scope{moduleInstance: newInstance(module, nil)}}
			r.provider, r.providerModule = module.ProviderOf(blocks)
			root.others = append(root.others, r)
		}
	}
}

func newInstance(module *tfconfig.Node, caller *scope) *moduleInstance {
	return &moduleInstance{Node: module, caller: caller, values: map[string]cty.Value{}}
}

// addResources adds those of one instance of a module, and of the modules that it
// calls. anyInstance is that module with every key and index above it unknown.
func (root *Root) addResources(m, anyInstance *moduleInstance) {
	for _, blocks := range m.CloudRun() {
		d := declaration(blocks)
		common := resource{root: root, declaration: d, entries: entriesOf(d), family: scope{moduleInstance: anyInstance}.outline(d.expression("name")).pattern}
		common.provider, common.providerModule = m.ProviderOf(blocks)
		for _, s := range m.expand(d) {
			r := common
			r.scope, r.name, r.place = s, s.outline(d.expression("name")).pattern, s.place(d)
			r.lists, r.disabled = r.existingSettings()
			for _, e := range r.entries {
				r.translations = append(r.translations, r.translate(e))
			}
			root.resources = append(root.resources, &r)
		}
	}
	for _, child := range m.Children {
		anyChild := newInstance(child, &scope{moduleInstance: anyInstance})
		for _, s := range m.expand(declaration(child.Call.Declaration)) {
			root.addResources(newInstance(child, &s), anyChild)
		}
	}
}

// place describes a resource's project and region, and the provider
// configuration that supplies them by default.
func (s scope) place(d declaration) string {
	parts := []string{s.outline(d.expression("project")).origin, s.outline(d.expression("location")).origin}
	if provider := d.expression("provider"); provider != nil {
		reference, _ := hcl.AbsTraversalForExpr(provider)
		if alias, ok := secondName(reference); ok {
			parts = append(parts, alias)
		}
	}
	for m := s.moduleInstance; m.caller != nil; m = m.caller.moduleInstance {
		if declaration(m.Call.Declaration).expression("providers") != nil || len(m.Blocks("provider")) > 0 {
			parts = append(parts, m.Address)
		}
	}
	return strings.Join(parts, "\n")
}
