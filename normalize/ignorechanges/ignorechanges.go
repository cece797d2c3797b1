// Package ignorechanges does for an ignore list what Terraform does for
// ignore_changes, on a resource of any type. It puts the prior value at each listed
// path into the request that the provider plans from, and once more into the plan.
package ignorechanges

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/merge"
)

// A Type is a resource type with the ignore lists that name it.
type Type struct {
	name   string
	schema Schema
	lists  []list
	// defaultLabels is the map that the provider gives each resource.
	defaultLabels cty.Value
}

type list struct {
	merge.List
	selection
}

// New returns a type with those of the lists that name it. A field that the type
// lacks is there for another of its list's types.
func New(name string, schema Schema, lists []merge.List, defaultLabels cty.Value) *Type {
	t := &Type{name: name, schema: schema, defaultLabels: defaultLabels}
	for _, l := range lists {
		if l.Mode == merge.Ignore && slices.Contains(l.Types, name) {
			t.lists = append(t.lists, list{l, selection{patternsIn(schema.Type, l.Fields), patternsIn(schema.Type, l.Except)}})
		}
	}
	return t
}

// Name returns the type's name, such as google_pubsub_topic.
func (t *Type) Name() string { return t.name }

// ValueType returns the type of the resource's values.
func (t *Type) ValueType() cty.Type { return t.schema.Type }

// A Request is what Terraform gives a provider to plan from.
type Request struct{ Prior, Config, Proposed cty.Value }

// A Plan is the planning of one resource that exists and is to stay.
type Plan struct {
	// Original is Terraform's request, and Request what to ask the provider.
	Original, Request Request
	// Edited says that the two differ.
	Edited bool

	of         *Type
	selections []selection
}

// Begin applies the lists that select a resource to Terraform's request. No value
// of the request may be null: a resource that is to be created or destroyed has
// nothing to keep.
func (t *Type) Begin(r Request) *Plan {
	p := &Plan{Original: r, Request: r, of: t, selections: t.selecting(r)}
	for _, s := range p.selections {
		// Wherever the configuration has a value, the proposed state has the same.
		edits := keeper{schema: t.schema}.keep(s, nil, r.Prior, p.Request.Config)
		p.Request.Config, p.Request.Proposed = edited(p.Request.Config, edits), edited(p.Request.Proposed, edits)
		p.Edited = p.Edited || len(edits) > 0
	}
	if slices.ContainsFunc(p.selections, selection.isWhole) {
		p.Request.Config = t.withoutOutputs(r.Prior)
	}
	return p
}

// withoutOutputs returns a state as a configuration could have it.
func (t *Type) withoutOutputs(state cty.Value) cty.Value {
	config, _ := cty.Transform(state, func(at cty.Path, v cty.Value) (cty.Value, error) {
		if t.schema.isOutput(at) {
			return cty.NullVal(v.Type()), nil
		}
		return v, nil
	})
	return config
}

// selecting returns the selection of each list that applies to the resource.
func (t *Type) selecting(r Request) []selection {
	name, labels := r.Name(), t.labelsOf(r)
	var selections []selection
	for _, l := range t.lists {
		// Many types spell a name as projects/P/topics/NAME, some only once they are created.
		if l.Selects(t.name, name, labels) || l.Selects(t.name, name[strings.LastIndex(name, "/")+1:], labels) {
			selections = append(selections, l.selection)
		}
	}
	return selections
}

// Name returns the configured name, or else the state's, or else "".
func (r Request) Name() string { return cmp.Or(textOf(r.Config, "name"), textOf(r.Prior, "name")) }

// ID returns the state's id, or "".
func (r Request) ID() string { return textOf(r.Prior, "id") }

// textOf returns an attribute that is a known string, and otherwise "".
func textOf(resource cty.Value, name string) string {
	if !resource.Type().HasAttribute(name) {
		return ""
	}
	if v := resource.GetAttr(name); v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
		return v.AsString()
	}
	return ""
}

// labelsOf returns the labels that the resource and its provider configure.
func (t *Type) labelsOf(r Request) map[string]string {
	labels := map[string]string{}
	if isTextMap(t.schema.Type, "terraform_labels") {
		labels = knownLabels(t.defaultLabels, r.Prior.GetAttr("terraform_labels"))
	}
	if attribute := labelsAttribute(t.schema.Type); attribute != "" {
		maps.Copy(labels, knownLabels(r.Config.GetAttr(attribute), r.Prior.GetAttr(attribute)))
	}
	return labels
}

// knownLabels takes the state's value for each label that is known only at apply.
func knownLabels(configured, state cty.Value) map[string]string {
	if !configured.IsKnown() {
		configured = state
	}
	labels := map[string]string{}
	for key, value := range entriesOf(configured) {
		if !value.IsKnown() {
			value = entriesOf(state)[key]
		}
		if !value.IsNull() {
			labels[key] = value.AsString()
		}
	}
	return labels
}

// Finish returns the plan to give Terraform, from the provider's answer to
// Request. Legacy says that the resource is built on the legacy SDK, which may
// alter what it was given, and whose plans Terraform takes as they come. For any
// other, the error says that Terraform would refuse the plan.
func (p *Plan) Finish(planned cty.Value, legacy bool) (cty.Value, error) {
	prior := p.Original.Prior
	if legacy {
		for _, s := range p.selections {
			planned = edited(planned, keeper{p.of.schema, true}.keep(s, nil, prior, planned))
		}
		return planned, nil
	}
	if at, refused := p.of.schema.refused(nil, prior, p.Original.Config, planned); refused && p.Edited {
		return cty.NilVal, fmt.Errorf("%s is built on the plugin framework, so Terraform would refuse a plan that keeps this value of %s. "+
			"Take the field off the list, and put it in the resource's lifecycle { ignore_changes = [...] }, which serves here", p.of.name, describe(at))
	}
	return planned, nil
}
