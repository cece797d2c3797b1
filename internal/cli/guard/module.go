package guard

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"runshim/internal/cli/tfcli"
	"runshim/internal/cli/tfmodule"
	"runshim/internal/locate"
	"runshim/internal/settings"
)

// A configName names a provider configuration within a module.
type configName struct{ local, alias string }

// String returns the name as a resource's provider argument gives it.
func (n configName) String() string { return strings.TrimSuffix(n.local+"."+n.alias, ".") }

// A config is a provider block, merged with those that override it.
type config struct {
	configName
	place hcl.Range
	// arguments holds what is set, with the text of those that are plain strings.
	arguments map[string]string
	// empty is true if the block sets nothing but its alias and version.
	empty bool
	// baseless is true if no file but an override file has the block.
	baseless bool
}

func (c config) guarded() bool {
	return slices.ContainsFunc(carriers, func(name string) bool { return c.arguments[name] == settings.GuardSentence })
}

// A module is what one CLI reads of a directory, as far as providers go.
type module struct {
	tfmodule.Module
	flavor tfcli.Flavor
	// sources holds the source that required_providers gives each local name.
	sources map[string]string
	// used holds every local name that the module mentions.
	used    map[string]bool
	configs map[configName]config
}

// readModule reads the files that the CLI would, but for those named in leaveOut.
func readModule(dir string, flavor tfcli.Flavor, leaveOut ...string) (module, error) {
	all, err := tfmodule.Read(dir)
	if err != nil {
		return module{}, err
	}
	m := module{tfmodule.Module{Dir: all.Dir}, flavor, map[string]string{}, map[string]bool{}, map[configName]config{}}
	names := slices.DeleteFunc(fileNames(dir, flavor), func(name string) bool { return slices.Contains(leaveOut, name) })
	for _, name := range names {
		path, _ := tfmodule.RealPath(filepath.Join(dir, name))
		if i := slices.IndexFunc(all.Files, func(f *tfmodule.File) bool { return f.Path == path }); i >= 0 {
			m.Files = append(m.Files, all.Files[i])
			m.add(tfmodule.Module{Files: all.Files[i : i+1]}, isOverride(name))
		}
	}
	return m, nil
}

// fileNames returns the configuration files in the order in which the CLI merges
// them. Terraform reads no .tofu file, and for OpenTofu one hides its .tf twin.
func fileNames(dir string, flavor tfcli.Flavor) []string {
	var primary, overrides []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		stem, extension := splitName(name)
		twin := stem + ".tofu" + strings.TrimPrefix(name, stem+extension)
		hasTwin := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == twin })
		read := extension == ".tf"
		if flavor == tfcli.OpenTofu {
			read = extension == ".tofu" || read && !hasTwin
		}
		switch {
		case !read || strings.HasPrefix(name, "."):
		case isOverride(name):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// splitName splits both main.tf and main.tf.json into main and .tf.
func splitName(name string) (stem, extension string) {
	name = strings.TrimSuffix(name, ".json")
	return strings.TrimSuffix(name, filepath.Ext(name)), filepath.Ext(name)
}

func isOverride(name string) bool {
	stem, _ := splitName(name)
	return strings.HasSuffix("_"+stem, "_override")
}

func (m module) add(file tfmodule.Module, override bool) {
	for _, terraform := range file.Blocks("terraform") {
		for _, required := range tfmodule.Nested(terraform.Body, "required_providers", 0) {
			entries, _ := required.Body.JustAttributes()
			for local, entry := range entries {
				m.used[local], m.sources[local] = true, requiredSource(local, entry.Expr)
			}
		}
	}
	for _, block := range slices.Concat(file.Blocks("resource"), file.Blocks("data")) {
		local, _, _ := strings.Cut(block.Labels[0], "_")
		if chosen := tfmodule.Attribute(block.Body, "provider"); chosen != nil {
			local = reference(chosen.Expr).local
		}
		m.used[local] = true
	}
	for _, block := range file.Blocks("provider") {
		m.addConfig(block.Block, override)
	}
}

func (m module) addConfig(block *hcl.Block, override bool) {
	attributes, nestedBlocks := block.Body.JustAttributes()
	name := configName{local: block.Labels[0]}
	if alias, ok := attributes["alias"]; ok {
		name.alias = literal(alias.Expr)
	}
	c, ok := m.configs[name]
	if !ok {
		c = config{configName: name, place: block.DefRange, arguments: map[string]string{}, baseless: override}
	}
	for argument, attribute := range attributes {
		if argument != "alias" && argument != "version" {
			c.arguments[argument] = literal(attribute.Expr)
		}
	}
	c.empty = len(c.arguments) == 0 && !nestedBlocks.HasErrors()
	m.used[name.local], m.configs[name] = true, c
}

func requiredSource(local string, entry hcl.Expression) string {
	pairs, _ := hcl.ExprMap(entry)
	for _, pair := range pairs {
		if literal(pair.Key) == "source" {
			return literal(pair.Value)
		}
	}
	return "hashicorp/" + local
}

// literal returns a plain string's text, and "" for any other expression.
func literal(expr hcl.Expression) string {
	var text string
	_ = gohcl.DecodeExpression(expr, nil, &text)
	return text
}

// reference reads google, google.eu, "google.eu" or OpenTofu's google.eu[each.key].
func reference(expr hcl.Expression) configName {
	steps, diags := hcl.AbsTraversalForExpr(expr)
	if variables := expr.Variables(); diags.HasErrors() && len(variables) > 0 {
		steps = variables[0]
	} else if diags.HasErrors() {
		local, alias, _ := strings.Cut(strings.Split(literal(expr), "[")[0], ".")
		return configName{local, alias}
	}
	name := configName{local: steps.RootName()}
	if len(steps) > 1 {
		alias, _ := steps[1].(hcl.TraverseAttr)
		name.alias = alias.Name
	}
	return name
}

// source returns the address that a local name stands for, without the CLI's own registry.
func (m module) source(local string) string {
	source := strings.ToLower(cmp.Or(m.sources[local], local))
	if !strings.Contains(source, "/") {
		return "hashicorp/" + source
	}
	return strings.TrimPrefix(source, m.flavor.Host()+"/")
}

// wrapped reports whether runshim can stand in front of the provider at a source.
func wrapped(source string) bool {
	return slices.ContainsFunc(locate.Providers(), func(p locate.Provider) bool {
		return strings.HasSuffix("/"+source, "/hashicorp/"+string(p)) || source == p.MirrorAddress().String()
	})
}

// wrappedConfigs returns the configurations of google and google-beta, sorted.
func (m module) wrappedConfigs() []config {
	configs := slices.DeleteFunc(slices.Collect(maps.Values(m.configs)), func(c config) bool { return !wrapped(m.source(c.local)) })
	slices.SortFunc(configs, byName)
	return configs
}

func byName(a, b config) int {
	return cmp.Or(cmp.Compare(a.local, b.local), cmp.Compare(a.alias, b.alias))
}

// passed returns the configurations that a call hands to its module, by their names there.
func (m module) passed(call string) []configName {
	var names []configName
	for _, block := range m.Blocks("module") {
		if providers := tfmodule.Attribute(block.Body, "providers"); providers != nil && block.Labels[0] == call {
			pairs, _ := hcl.ExprMap(providers.Expr)
			for _, pair := range pairs {
				names = append(names, reference(pair.Key))
			}
		}
	}
	return names
}
