package tfconfig

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/locate"
	"runshim/internal/tfcli"
)

// A ProviderName names a provider configuration within a module.
type ProviderName struct{ Local, Alias string }

// String returns the name as a resource's provider argument gives it.
func (n ProviderName) String() string { return strings.TrimSuffix(n.Local+"."+n.Alias, ".") }

// A Provider is one configuration of a provider.
type Provider struct {
	ProviderName
	// Source is the provider's address, without the CLI's own registry.
	Source string
	// Blocks are its provider blocks in the order of merging. A default
	// configuration may have none.
	Blocks Declaration
}

// Upstream returns the provider that runshim stands in front of at a source, or "".
func Upstream(source string) locate.Provider {
	for _, p := range locate.Providers() {
		if strings.HasSuffix("/"+source, "/hashicorp/"+string(p)) || source == p.MirrorAddress().String() {
			return p
		}
	}
	return ""
}

func (m *Module) findProviders() []Provider {
	var all []Provider
	for _, block := range m.Blocks("provider") {
		name := ProviderName{Local: block.Labels[0]}
		if alias := Attribute(block.Body, "alias"); alias != nil {
			name.Alias = literal(alias.Expr)
		}
		if i := slices.IndexFunc(all, func(p Provider) bool { return p.ProviderName == name }); i >= 0 {
			all[i].Blocks = append(all[i].Blocks, block)
		} else if source := m.Source(name.Local); Upstream(source) != "" {
			all = append(all, Provider{name, source, Declaration{block}})
		}
	}
	return all
}

// isEmpty reports whether the configuration sets nothing but its alias and version.
func (p Provider) isEmpty() bool {
	return !slices.ContainsFunc(p.Blocks, func(block Block) bool {
		attributes, nestedBlocks := block.Body.JustAttributes()
		delete(attributes, "alias")
		delete(attributes, "version")
		return len(attributes) > 0 || nestedBlocks.HasErrors()
	})
}

// findRequired returns the source that required_providers gives each local name.
func (m *Module) findRequired() map[string]string {
	sources := map[string]string{}
	for _, terraform := range m.Blocks("terraform") {
		for _, required := range Nested(terraform.Body, "required_providers", 0) {
			entries, _ := required.Body.JustAttributes()
			for local, entry := range entries {
				sources[local] = local
				pairs, _ := hcl.ExprMap(entry.Expr)
				for _, pair := range pairs {
					if literal(pair.Key) == "source" {
						sources[local] = literal(pair.Value)
					}
				}
			}
		}
	}
	return sources
}

// Source returns the address that a local name stands for, without the CLI's own registry.
func (m *Module) Source(local string) string {
	source := strings.ToLower(cmp.Or(m.required[local], local))
	if !strings.Contains(source, "/") {
		return "hashicorp/" + source
	}
	return strings.TrimPrefix(source, cmp.Or(m.flavor, tfcli.Terraform).Host()+"/")
}

// localName returns the name by which the module can refer to a source, or "".
func (m *Module) localName(source string) string {
	for _, local := range append(slices.Sorted(maps.Keys(m.required)), string(Upstream(source))) {
		if m.Source(local) == source {
			return local
		}
	}
	return ""
}

func (m *Module) findSources() []string {
	locals := slices.Collect(maps.Keys(m.required))
	for _, block := range m.Blocks("provider") {
		locals = append(locals, block.Labels[0])
	}
	for _, resource := range slices.Concat(m.declarations("resource"), m.declarations("data")) {
		locals = append(locals, resource.providerName().Local)
	}
	sources := map[string]bool{}
	for _, local := range locals {
		if source := m.Source(local); Upstream(source) != "" {
			sources[source] = true
		}
	}
	return slices.Sorted(maps.Keys(sources))
}

func (d Declaration) providerName() ProviderName {
	if chosen := d.last("provider"); chosen != nil {
		return reference(chosen.Expr)
	}
	local, _, _ := strings.Cut(d[0].Labels[0], "_")
	return ProviderName{Local: local}
}

// reference reads google, google.eu, "google.eu" or OpenTofu's google.eu[each.key].
func reference(expr hcl.Expression) ProviderName {
	steps, diags := hcl.AbsTraversalForExpr(expr)
	if variables := expr.Variables(); diags.HasErrors() && len(variables) > 0 {
		steps = variables[0]
	} else if diags.HasErrors() {
		local, alias, _ := strings.Cut(strings.Split(literal(expr), "[")[0], ".")
		return ProviderName{local, alias}
	}
	name := ProviderName{Local: steps.RootName()}
	if len(steps) > 1 {
		alias, _ := steps[1].(hcl.TraverseAttr)
		name.Alias = alias.Name
	}
	return name
}

// OwnProviders returns the configurations that the module does not take from its
// caller. An empty block is an old way to declare one that the caller passes.
func (n *Node) OwnProviders() []Provider {
	return slices.DeleteFunc(slices.Clone(n.Providers), func(p Provider) bool {
		_, passed := n.passedAs(p.Source, p.Alias)
		return passed && p.isEmpty()
	})
}

// passedAs returns the caller's name for a configuration that the call hands over.
func (n *Node) passedAs(source, alias string) (ProviderName, bool) {
	if providers := n.Call.Declaration.last("providers"); providers != nil {
		pairs, _ := hcl.ExprMap(providers.Expr)
		for _, pair := range pairs {
			if here := reference(pair.Key); here.Alias == alias && n.Source(here.Local) == source {
				return reference(pair.Value), true
			}
		}
	}
	return ProviderName{}, false
}

// ProviderOf returns the configuration that one of the module's resources uses,
// and the module that has it. Its Local is empty if that module has no name for it.
func (n *Node) ProviderOf(resource Declaration) (Provider, *Node) {
	name := resource.providerName()
	return n.provider(n.Source(name.Local), name.Alias)
}

func (n *Node) provider(source, alias string) (Provider, *Node) {
	for _, own := range n.OwnProviders() {
		if own.Source == source && own.Alias == alias {
			return own, n
		}
	}
	if n.Parent == nil {
		return Provider{ProviderName: ProviderName{n.localName(source), alias}, Source: source}, n
	}
	if name, passed := n.passedAs(source, alias); passed {
		source, alias = n.Parent.Source(name.Local), name.Alias
	}
	return n.Parent.provider(source, alias)
}
