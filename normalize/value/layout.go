package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A Layout says what a schema does not: which blocks have keys, and which settings
// belong together. It goes by a block's name, at any depth.
type Layout map[string]Block

// A Block describes one kind of nested block.
type Block struct {
	// Key names the attributes that make up an entry's key. With none, entries go by position.
	Key  []string
	Role Role
	// Alternatives names the attributes of a Choice that exclude each other, as its nested blocks do.
	Alternatives []string
}

// IsAlternative reports whether a part of a Choice excludes the others.
func (b Block) IsAlternative(part *Value) bool {
	return part.IsBlocks() || slices.Contains(b.Alternatives, part.key)
}

// A Role says how the settings in a block belong together.
type Role int

// The roles.
const (
	// Plain is a block whose settings cannot stand without the rest of it.
	Plain Role = iota
	// Whole is a block that is one setting, such as a variable.
	Whole
	// Sum is a block that is one setting together with its siblings, such as a share of a total.
	Sum
	// Group is a block of unrelated settings, so that a blank one means the same as none.
	Group
	// Loose is a block of unrelated settings that means something even when it is blank.
	Loose
	// Choice is a block with alternatives among its parts, of which only one may be set.
	Choice
	// Host is a block that holds much of the resource, keyed lists included.
	Host
)

// RoleOf returns the role of the block at a path. Anything else is Plain.
func (l Layout) RoleOf(at Path) Role {
	if kind := at.Last().Kind; kind != Index && kind != Entry {
		return Plain
	}
	return l[at.Attribute()].Role
}

// IsWhole reports whether what is at a path, and has the given type, is one setting
// with no settings inside: a text, a number, a list of those, or a Whole block.
func (l Layout) IsWhole(at Path, ty cty.Type) bool {
	return l.RoleOf(at) == Whole || !ty.IsObjectType() && !ty.IsMapType() && !HoldsBlocks(ty)
}

// Walk calls visit for each block and each whole setting inside v, which is at
// the given path, outermost first. It leaves out what is null. Visit says
// whether to look inside a block.
func (l Layout) Walk(at Path, v *Value, visit func(at Path, v *Value) bool) {
	for i, part := range v.Parts() {
		step := v.StepTo(i)
		// Of two entries with one key, the later counts.
		if part.IsNull() || step.Kind == Entry && v.Position(step.Name) != i {
			continue
		}
		switch partAt := at.Join(step); {
		case l.IsWhole(partAt, part.ty) || part.unknown:
			visit(partAt, part)
		case !part.ty.IsObjectType() || visit(partAt, part):
			l.Walk(partAt, part, visit)
		}
	}
}

// Changed returns the path of each whole setting that is not the same in two
// resources, and of each blank block that only one of them has.
func (l Layout) Changed(a, b *Value) []Path {
	var paths []Path
	collect := func(from, other *Value, onlyMissing bool) {
		l.Walk(nil, from, func(at Path, v *Value) bool {
			twin := other.At(at)
			if Same(v, twin) {
				return false
			}
			isLeaf := l.IsWhole(at, v.ty) || v.unknown || v.IsBlank() && twin.IsNull()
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
