package owner

import "slices"

// A Mode says how much of a field others own. Where several lists cover a path,
// the greatest mode counts.
type Mode int

// The modes, from the least handed over to the most.
const (
	// Terraform owns what is on no list.
	Terraform Mode = iota
	// Allow lets others set what the configuration does not declare.
	Allow
	// Share lets the last writer win.
	Share
	// Ignore hands the field to others.
	Ignore
)

// Modes returns the modes that a list can have.
func Modes() []Mode { return []Mode{Allow, Share, Ignore} }

// String returns the name of the mode's block in .runshim.hcl.
func (m Mode) String() string { return [...]string{"terraform", "allow", "share", "ignore"}[m] }

// Annotation returns the key under which a resource carries its own list.
func (m Mode) Annotation() string { return "runshim/" + m.String() }

// A Block is one list, from .runshim.hcl or from an annotation.
type Block struct {
	Mode   Mode
	Fields List
	// Except holds the fields that this block leaves out.
	Except List
	// Names, Types and Labels select resources. An empty one selects all.
	Names  []string
	Types  []string
	Labels map[string]string
	// File is empty for an annotation.
	File string
	Line int
}

// CoversType reports whether the block can apply to resources of a type.
func (b Block) CoversType(resourceType string) bool {
	return len(b.Types) == 0 || slices.Contains(b.Types, resourceType)
}

// Selects reports whether the block applies to a resource, given its Cloud Run
// name and its configured labels.
func (b Block) Selects(resourceType, name string, labels map[string]string) bool {
	for key, want := range b.Labels {
		if got, ok := labels[key]; !ok || !Match(want, got) {
			return false
		}
	}
	named := slices.ContainsFunc(b.Names, func(pattern string) bool { return Match(pattern, name) })
	return b.CoversType(resourceType) && (named || len(b.Names) == 0)
}
