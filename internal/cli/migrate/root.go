// Package migrate replaces ignore_changes on Cloud Run resources with what
// runshim's rules do anyway, and with ignore lists in .runshim.hcl. It writes no
// annotation, since that would be a change to the live resource.
//
// [Read] each root module, and then [Plan] them together: a module that several
// root modules call gives up an entry only if each of them gets its list.
package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/roots"
	"runshim/internal/cli/tfmodule"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/normalize"
)

// A Root is a root module's Cloud Run resources and settings.
type Root struct {
	dir      string
	settings settings.Settings
	// settingsText is the settings file in dir, or nil if there is none.
	settingsText []byte
	resources    []resource
	// missing holds the addresses of the modules that init has not fetched.
	missing []string
	// nested are the root modules further down that would read this one's settings file.
	nested []*Root
}

// A resource is one instance of a resource block.
type resource struct {
	declaration declaration
	scope       scope
	entries     []entry
	// name is the Cloud Run name, with a * for each part that the files do not decide.
	name string
	// place is equal for resources that are certainly in one project and region.
	place string
	// downloaded is true in a module that init fetched.
	downloaded   bool
	translations []translation
}

func (r resource) resourceType() string { return r.declaration[0].Labels[0] }

func (r resource) isV1() bool { return !strings.Contains(r.resourceType(), "_v2_") }

// address has no instance keys.
func (r resource) address() string {
	return r.scope.address + strings.Join(r.declaration[0].Labels, ".")
}

// Read reads the root module in dir, and the modules that it calls.
func Read(dir string) (*Root, error) {
	root, err := readAlone(dir)
	if err != nil {
		return nil, err
	}
	if settings.InTerragruntCache(root.dir) {
		return nil, fmt.Errorf("%s is Terragrunt's copy of a module, so edits would be lost: replace ignore_changes by hand", root.dir)
	}
	tree, err := roots.Scan(root.dir)
	if err != nil {
		return nil, err
	}
	below, _ := tree.Roots()
	for _, dir := range slices.DeleteFunc(below, func(dir string) bool { return dir == root.dir }) {
		nested, err := readAlone(dir)
		if err != nil {
			nested = &Root{dir: dir, missing: []string{"its configuration"}}
		}
		// It is out of reach only if its chain of settings files ends below root.
		if files := nested.settings.Files; len(files) == 0 || !isBelow(filepath.Dir(files[len(files)-1]), root.dir) {
			root.nested = append(root.nested, nested)
		}
	}
	return root, nil
}

func readAlone(dir string) (*Root, error) {
	module, err := tfmodule.Read(dir)
	if err != nil {
		return nil, err
	}
	if len(module.Files) == 0 {
		return nil, fmt.Errorf("there is no .tf file in %s: run the command in a root module, or add --recursive", module.Dir)
	}
	w := walker{Root: &Root{dir: module.Dir}, fetched: map[string]string{}, read: map[string]tfmodule.Module{}}
	if w.settings, err = settings.Load(module.Dir); err != nil {
		return nil, err
	}
	w.settingsText, _ = os.ReadFile(w.settingsPath()) // Load has reported any fault
	if repo, err := locate.Open(module.Dir); err == nil {
		children, err := inspect.ChildModules(repo)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			w.fetched[child.Address()+"."] = child.Dir
		}
	}
	return w.Root, w.walk(&moduleInstance{Module: module, values: map[string]cty.Value{}}, false)
}

// A walker adds the resources of each module instance to a Root.
type walker struct {
	*Root
	fetched map[string]string          // directories, by module address
	read    map[string]tfmodule.Module // by directory
}

func (w walker) walk(m *moduleInstance, downloaded bool) error {
	for _, d := range declarations(m.Module, "resource") {
		if !slices.Contains(normalize.Types(), d[0].Labels[0]) {
			continue
		}
		for _, s := range m.expand(d) {
			r := resource{declaration: d, scope: s, entries: entriesOf(d), name: s.outline(d.expression("name")).pattern, place: s.place(d), downloaded: downloaded}
			for _, e := range r.entries {
				r.translations = append(r.translations, r.translate(e, w.settings.Disabled))
			}
			w.resources = append(w.resources, r)
		}
	}
	calls := m.Calls()
	for _, d := range declarations(m.Module, "module") {
		for _, call := range calls {
			if call.Name != d[0].Labels[0] {
				continue
			}
			if err := w.enter(m, d, call.Dir, downloaded); err != nil {
				return err
			}
		}
	}
	return nil
}

// enter walks each instance of a called module, which is in dir or was fetched.
func (w walker) enter(m *moduleInstance, call declaration, dir string, downloaded bool) (err error) {
	address := m.address + "module." + call[0].Labels[0] + "."
	if dir == "" {
		dir, downloaded = w.fetched[address], true
	}
	if _, err := os.Stat(dir); err != nil {
		w.missing = append(w.missing, strings.TrimSuffix(address, "."))
		return nil
	}
	module, ok := w.read[dir]
	if !ok {
		if module, err = tfmodule.Read(dir); err != nil {
			return err
		}
		w.read[dir] = module
	}
	for _, caller := range m.expand(call) {
		for above := &caller; above != nil; above = above.caller {
			if above.Dir == module.Dir {
				return fmt.Errorf("%s: the module calls itself: correct its source", call[0].DefRange)
			}
		}
		child := &moduleInstance{Module: module, address: address, caller: &caller, call: call, values: map[string]cty.Value{}}
		if err := w.walk(child, downloaded); err != nil {
			return err
		}
	}
	return nil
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
		if m.call.expression("providers") != nil || len(m.Blocks("provider")) > 0 {
			parts = append(parts, m.address)
		}
	}
	return strings.Join(parts, "\n")
}

// isBelow reports whether path lies inside dir, and is not dir itself.
func isBelow(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && relative != "." && filepath.IsLocal(relative)
}
