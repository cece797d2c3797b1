package cloudrun

import (
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/record"
	"runshim/normalize/value"
)

// Settings returns the part of a state or plan that a request can set. What only
// the server sets is null in it, and its labels and annotations are all that
// the object has, as if the pin did not split them.
func (s *Shape) Settings(resource *value.Value) *value.Value {
	if !resource.Exists() {
		return resource
	}
	for _, kind := range KeyKinds {
		if m := MapsIn(resource, s.Metadata, kind); m.IsSplit() {
			all := resource.At(m.All)
			if !all.IsKnown() {
				all = resource.At(m.Own)
			}
			resource = resource.With(m.Managed, nil).With(m.All, nil).With(m.Own, all)
		}
	}
	return s.withoutOutputs(resource, "")
}

func (s *Shape) withoutOutputs(block *value.Value, prefix string) *value.Value {
	return block.Map(func(attr *value.Value) *value.Value {
		switch {
		case attr.IsEmpty():
			return attr
		case s.outputs[prefix+attr.Key()]:
			return value.Null(attr.Type())
		case attr.IsBlocks() && Layout[attr.Key()].Role != value.Whole:
			return attr.Map(func(entry *value.Value) *value.Value { return s.withoutOutputs(entry, prefix+attr.Key()+".") })
		}
		return attr
	})
}

// ChangedSettings returns the paths of the settings that are not the same in two states or plans.
func (s *Shape) ChangedSettings(a, b *value.Value) []value.Path {
	return Layout.Changed(s.Settings(a), s.Settings(b))
}

// isOutput reports whether only the server sets the attribute at a path. The maps that
// upstream derives from labels and annotations do not count, since it sends one of them.
func (s *Shape) isOutput(at value.Path) bool {
	var names []string
	for _, step := range at {
		if step.Kind == value.Attr {
			names = append(names, step.Name)
		}
	}
	holdsKeys := slices.ContainsFunc(KeyKinds, func(kind string) bool { return strings.HasSuffix(at.Attribute(), "_"+kind) })
	return s.outputs[strings.Join(names, ".")] && !holdsKeys
}

// localAttributes tell upstream which object is meant and how to treat it.
var localAttributes = []string{
	"id", "name", "location", "project", "timeouts", "deletion_protection", "deletion_policy", "autogenerate_revision_name",
}

// LocalPaths returns the paths that are for upstream, and no settings of the live object.
func (s *Shape) LocalPaths() []value.Path {
	var paths []value.Path
	for _, name := range localAttributes {
		paths = append(paths, value.To(name))
	}
	if s.Knative {
		for _, block := range s.MetadataBlocks() {
			paths = append(paths, block.To("namespace"))
		}
	}
	return paths
}

// IsLocal reports whether a path is at or below one of a shape's localPaths.
func IsLocal(at value.Path) bool {
	return len(at) > 0 && slices.Contains(localAttributes, at[0].Name) || at.Last() == value.Step{Kind: value.Attr, Name: "namespace"}
}

// Object returns a state or plan as the record sees it.
func (s *Shape) Object(resource *value.Value) record.Object {
	settings := s.Settings(resource)
	for _, at := range s.LocalPaths() {
		settings = settings.With(at, nil)
	}
	generation, _ := strconv.ParseInt(resource.At(s.Metadata.To("generation")).Text(), 10, 64)
	// A job has no revisions, so each write makes a new one of it.
	revision := resource.At(s.Metadata.To("generation"))
	if s.LatestCreated != nil {
		revision = resource.At(s.LatestCreated)
	}
	return record.Object{
		Layout: Layout, Settings: settings, Generation: generation, Revision: revision.Text(),
		UID: s.UID(resource), Updated: resource.Get("update_time").Text(),
	}
}

// UID returns the random id that the server has given an object, or "".
func (s *Shape) UID(resource *value.Value) string { return resource.At(s.Metadata.To("uid")).Text() }

// CanHaveRecord is false for a domain mapping, which is never updated.
func (s *Shape) CanHaveRecord(resource *value.Value) bool {
	return !s.Mapping && !resource.At(s.Metadata.To("uid")).IsEmpty()
}

// metadataIdentity names the attributes of a v1 metadata block that the server fills.
var metadataIdentity = []string{"name", "namespace", "generation", "resource_version", "self_link", "uid"}

// Blank returns a block with none of another's settings.
func Blank(block *value.Value) *value.Value {
	isMetadata := block.Type().HasAttribute("resource_version")
	return block.Map(func(attr *value.Value) *value.Value {
		if isMetadata && slices.Contains(metadataIdentity, attr.Key()) {
			return attr
		}
		return nil
	})
}

// withValue is Value.With, but makes each missing single block on the way that like has.
func withValue(resource *value.Value, at value.Path, v, like *value.Value) *value.Value {
	for i := 1; i < len(at) && !v.IsNull() && resource.CanHave(at); i++ {
		if block := at[:i]; block.Last().Kind == value.Index && resource.At(block) == nil && like.At(block).Exists() {
			resource = resource.With(block, Blank(like.At(block)))
		}
	}
	return resource.With(at, v)
}
