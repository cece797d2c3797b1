package anytype

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// unknownText is a string that is known only at apply.
const unknownText = "${terraform_data.later.id}"

var (
	mapKeys = []string{"key-a", "key-b", "other"}
	// choices finds the values that an attribute's description allows.
	choices = regexp.MustCompile(`Possible values: \["(.*)"\]`)
)

// A generator makes random values and paths from a real schema.
type generator struct{ *rand.Rand }

func (g generator) percent(n int) bool { return g.IntN(100) < n }

func pick[E any](g generator, items ...E) E { return items[g.IntN(len(items))] }

// settable returns the attributes that a configuration can set to plain values, sorted.
func settable(block *tfjson.SchemaBlock) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(block.Attributes)), func(name string) bool {
		attr := block.Attributes[name]
		ty := attr.AttributeType
		if ty.IsCollectionType() {
			ty = ty.ElementType()
		}
		return name == "id" || attr.WriteOnly || !attr.Optional && !attr.Required || !ty.IsPrimitiveType()
	})
}

func nestedBlocks(block *tfjson.SchemaBlock) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(block.NestedBlocks)), func(name string) bool { return name == "timeouts" })
}

func (g generator) value(ty cty.Type, description string) any {
	switch {
	case ty.IsMapType():
		entries := object{}
		for _, key := range mapKeys {
			if g.percent(60) {
				entries[key] = g.value(ty.ElementType(), "")
			}
		}
		return entries
	case ty.IsCollectionType():
		return []any{g.value(ty.ElementType(), description)}
	case ty == cty.Bool:
		return g.percent(50)
	case ty == cty.Number:
		return 1 + g.IntN(5)
	}
	if match := choices.FindStringSubmatch(description); match != nil {
		return pick(g, strings.Split(match[1], `", "`)...)
	}
	return pick(g, "alpha-one", "bravo-two", "charlie-three")
}

// body returns a block's arguments. Each one that the base has stays as it is,
// unless chance edits or drops it.
func (g generator) body(block *tfjson.SchemaBlock, base object, depth int, unknowns bool) object {
	body := object{}
	for _, name := range settable(block) {
		attr := block.Attributes[name]
		old, had := base[name]
		switch isMap := attr.AttributeType.IsMapType(); {
		case had && !isMap && g.percent(70), had && attr.Required && depth == 0 && g.percent(70):
			body[name] = old
		case unknowns && had && attr.AttributeType == cty.String && g.percent(20):
			body[name] = unknownText
		case unknowns && attr.AttributeType.Equals(cty.Map(cty.String)) && g.percent(20):
			body[name] = pick[any](g, object{"key-a": unknownText, "other": "known"}, "${terraform_data.later.output}")
		case attr.Required, had && g.percent(70), base == nil && g.percent(30), g.percent(5), isMap && g.percent(60):
			body[name] = g.value(attr.AttributeType, attr.Description)
		}
	}
	for _, name := range nestedBlocks(block) {
		nested := block.NestedBlocks[name]
		old, _ := base[name].([]object)
		count := len(old)
		if base == nil && g.percent(50>>depth) || base != nil && g.percent(5) {
			count = 1 + g.IntN(2)
		} else if g.percent(10) {
			count = 0
		}
		if count = max(count, int(nested.MinItems)); nested.MaxItems > 0 {
			count = min(count, int(nested.MaxItems))
		}
		var entries []object
		for i := range count {
			var entry object
			if i < len(old) {
				entry = old[i]
			}
			entries = append(entries, g.body(nested.Block, entry, depth+1, unknowns))
		}
		if entries != nil {
			body[name] = entries
		}
	}
	// Upstream crashes on some blocks when they are empty.
	if names := settable(block); len(body) == 0 && len(names) > 0 {
		body[names[0]] = g.value(block.Attributes[names[0]].AttributeType, block.Attributes[names[0]].Description)
	}
	return body
}

// applied returns the state of a resource that was created with these arguments.
func applied(block *tfjson.SchemaBlock, arguments object) object {
	state := maps.Clone(arguments)
	for name, attr := range block.Attributes {
		_, set := state[name]
		switch source := strings.TrimPrefix(strings.TrimPrefix(name, "terraform_"), "effective_"); {
		case set:
		case source != name && attr.AttributeType.IsMapType():
			state[name] = object{}
			for _, holder := range []string{source, "resource_" + source} {
				if entries, ok := arguments[holder].(object); ok {
					state[name] = entries
				}
			}
		case attr.Computed && attr.AttributeType == cty.String:
			state[name] = "computed"
		}
	}
	for _, name := range nestedBlocks(block) {
		entries := []object{}
		if configured, ok := arguments[name].([]object); ok {
			for _, entry := range configured {
				entries = append(entries, applied(block.NestedBlocks[name].Block, entry))
			}
		}
		state[name] = entries
	}
	return state
}

// A listing is one field of a list, and the entries of ignore_changes that say the same.
type listing struct {
	field   string
	entries []string
}

func (l listing) then(field string, entries ...string) listing {
	longer := listing{field: strings.TrimPrefix(l.field+field, ".")}
	for _, start := range l.entries {
		for _, entry := range entries {
			longer.entries = append(longer.entries, strings.TrimPrefix(start+entry, "."))
		}
	}
	return longer
}

// listings returns ways to name each attribute and block that one of the bodies has.
func (g generator) listings(start listing, block *tfjson.SchemaBlock, bodies []object) []listing {
	var all []listing
	used := func(name string) bool {
		return slices.ContainsFunc(bodies, func(body object) bool { return body[name] != nil })
	}
	for _, name := range slices.DeleteFunc(settable(block), func(name string) bool { return !used(name) }) {
		whole := start.then("."+name, "."+name)
		all = append(all, whole)
		if ty := block.Attributes[name].AttributeType; ty.IsMapType() {
			key := fmt.Sprintf("[%q]", pick(g, mapKeys...))
			all = append(all, whole.then(key, key), whole.then(`["key-*"]`, `["key-a"]`, `["key-b"]`))
		} else if ty.IsListType() {
			all = append(all, whole.then("[0]", "[0]"))
		}
	}
	for _, name := range slices.DeleteFunc(nestedBlocks(block), func(name string) bool { return !used(name) }) {
		whole, nested := start.then("."+name, "."+name), block.NestedBlocks[name]
		if all = append(all, whole); nested.NestingMode != tfjson.SchemaNestingModeList {
			continue
		}
		var inner []object
		for _, body := range bodies {
			entries, _ := body[name].([]object)
			inner = append(inner, entries...)
		}
		first, every := whole.then("[0]", "[0]"), whole.then("", "[0]", "[1]")
		all = append(append(all, first), g.listings(pick(g, first, every), nested.Block, inner)...)
	}
	return all
}

// A sample is one resource: what the state has of it, and what the configuration says.
type sample struct {
	stored
	config object
	// list is that of its type. A nil one is *.
	list []listing
}

func (s sample) address() string { return s.resourceType + "." + s.name }

// samples returns some resources of a type, which share one list.
func (g generator) samples(resourceType string, schema *tfjson.Schema) []sample {
	var samples []sample
	var bodies []object
	for _, event := range []string{"edited", "edited_too", "unknown", pick(g, "created", "tainted")} {
		before := g.body(schema.Block, nil, 0, false)
		s := sample{stored: stored{resourceType, event, schema.Version, event == "tainted", applied(schema.Block, before)}}
		if event == "created" {
			s.attributes = nil
		}
		s.config = g.body(schema.Block, before, 0, event == "unknown")
		samples, bodies = append(samples, s), append(bodies, before, s.config)
	}
	var list []listing
	if all := g.listings(listing{entries: []string{""}}, schema.Block, bodies); len(all) > 0 && !g.percent(8) {
		for range 1 + len(all)/2 {
			list = append(list, pick(g, all...))
		}
	}
	for i := range samples {
		samples[i].list = list
	}
	return samples
}
