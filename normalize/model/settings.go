package model

import (
	"slices"
	"strings"
)

// Settings returns the part of a state or plan that a request can set. What only
// the server sets is null in it, and its labels and annotations are all that
// the object has, as if the pin did not split them.
func (s *Shape) Settings(resource *Value) *Value {
	if !resource.Exists() {
		return resource
	}
	for _, kind := range []string{Labels, Annotations} {
		if m := resource.KeyMaps(s.Metadata, kind); m.IsSplit() {
			all := resource.At(m.All)
			if !all.IsKnown() {
				all = resource.At(m.Own)
			}
			resource = resource.With(m.Managed, nil, nil).With(m.All, nil, nil).With(m.Own, all, nil)
		}
	}
	return s.withoutOutputs(resource, "")
}

func (s *Shape) withoutOutputs(block *Value, prefix string) *Value {
	return block.Map(func(attr *Value) *Value {
		switch {
		case attr.IsEmpty():
			return attr
		case s.outputs[prefix+attr.key]:
			return &Value{ty: attr.ty, null: true}
		case attr.IsBlocks() && attr.key != "env":
			return attr.Map(func(entry *Value) *Value { return s.withoutOutputs(entry, prefix+attr.key+".") })
		}
		return attr
	})
}

// localAttributes tell upstream which object is meant and how to treat it.
var localAttributes = []string{
	"id", "name", "location", "project", "timeouts", "deletion_protection", "deletion_policy", "autogenerate_revision_name",
}

// IsLocal reports whether a path is for upstream, and no setting of the live object.
func (p Path) IsLocal() bool {
	return len(p) > 0 && slices.Contains(localAttributes, p[0].Name) || p.Last() == Step{Kind: Attr, Name: "namespace"}
}

// IsGroup reports whether the block at a path only groups settings that have
// nothing to do with each other, so that a blank one means the same as none.
func (p Path) IsGroup() bool {
	return p.Last().Kind == Index && (p.Attribute() == "scaling" || p.Attribute() == "metadata")
}

// IsVariable reports whether a path is that of an environment variable.
func (p Path) IsVariable() bool { return p.Last().Kind == Entry && p.Attribute() == "env" }

// IsChoice reports whether the block at a path has alternatives among its parts,
// such as the kinds of probe, of which the server takes only one.
func (p Path) IsChoice() bool {
	name := p.Attribute()
	return p.Last().Kind != Attr && (strings.HasSuffix(name, "_probe") || slices.Contains([]string{"volumes", "vpc_access", "binary_authorization"}, name))
}

// IsWhole reports whether the value at a path is one setting that has no
// settings inside: a text, a number, a list of those, or a variable.
func IsWhole(at Path, v *Value) bool {
	return at.IsVariable() || !v.Type().IsObjectType() && !v.Type().IsMapType() && !v.IsBlocks()
}

// Walk calls visit for each block and each whole setting inside v, which is at
// the given path, outermost first. It leaves out what is null. Visit says
// whether to look inside a block.
func (v *Value) Walk(at Path, visit func(at Path, v *Value) bool) {
	for i, part := range v.Parts() {
		if part.IsNull() {
			continue
		}
		step := v.StepTo(i)
		if step.Kind == Entry && v.Position(step.Name) != i {
			continue // a later variable of the same name wins
		}
		partAt := at.Join(step)
		switch {
		case IsWhole(partAt, part) || part.unknown:
			visit(partAt, part)
		case !part.ty.IsObjectType() || visit(partAt, part):
			part.Walk(partAt, visit)
		}
	}
}

// IsDeclared reports whether a part of a configuration is written in it, or may
// turn out to be. A zero that is written counts.
func IsDeclared(v *Value) bool { return !v.IsNull() && (!v.IsBlocks() || !v.IsEmpty()) }

// ChangedSettings returns the path of each whole setting that is not the same in
// two states or plans, and of each blank block that only one of them has.
func (s *Shape) ChangedSettings(a, b *Value) []Path {
	var paths []Path
	a, b = s.Settings(a), s.Settings(b)
	collect := func(from, other *Value, onlyMissing bool) {
		from.Walk(nil, func(at Path, v *Value) bool {
			twin := other.At(at)
			if Same(v, twin) {
				return false
			}
			isLeaf := IsWhole(at, v) || v.unknown || v.IsBlank() && twin.IsNull()
			if isLeaf && (!onlyMissing || twin.IsNull()) {
				paths = append(paths, at)
			}
			return true
		})
	}
	collect(a, b, false)
	collect(b, a, true)
	return paths
}

// NameOneObject reports whether a configuration as it is written, and one to which
// ignore_changes has been applied, are of the same Cloud Run object.
func NameOneObject(written, applied *Value) bool {
	differs := func(attr string) bool {
		return !written.Get(attr).IsNull() && !Same(written.Get(attr), applied.Get(attr))
	}
	return written.Name() != "" && !slices.ContainsFunc([]string{"name", "location", "project"}, differs)
}
