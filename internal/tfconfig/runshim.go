package tfconfig

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/settings"
)

// Runshim returns the runshim block that counts for the configuration, or the
// content of a dynamic one. An override file's replaces any before it.
func (p Provider) Runshim() (block Block, ok bool) {
	for _, provider := range slices.Backward(p.Blocks) {
		if found := append(Nested(provider.Body, settings.BlockName, 0), Generated(provider.Body, settings.BlockName)...); len(found) > 0 {
			return Block{found[0], provider.File}, true
		}
	}
	return Block{}, false
}

// Overrides returns the override files whose blocks are merged with another
// block of the configuration. A CLI drops from a merged block whatever the
// provider does not know, so upstream alone no longer refuses a runshim block.
func (p Provider) Overrides() []*File {
	var files []*File
	for _, block := range p.Blocks {
		if len(p.Blocks) > 1 && block.File.IsOverride() && !slices.Contains(files, block.File) {
			files = append(files, block.File)
		}
	}
	return files
}

// A List is a block inside a runshim block.
type List struct {
	// Block is the list, or the content of a dynamic one.
	Block
	Kind    string
	Dynamic bool
}

// Lists returns a runshim block's lists of the given kinds, in the file's order.
func (b Block) Lists(kinds ...string) []List {
	var lists []List
	for _, kind := range kinds {
		for _, list := range Nested(b.Body, kind, 0) {
			lists = append(lists, List{Block{list, b.File}, kind, false})
		}
		for _, content := range Generated(b.Body, kind) {
			lists = append(lists, List{Block{content, b.File}, kind, true})
		}
	}
	slices.SortFunc(lists, func(a, b List) int { return cmp.Compare(a.DefRange.Start.Byte, b.DefRange.Start.Byte) })
	return lists
}

// Written returns an argument as the file has it, or "" if the block does not
// set it. It is constant if it needs no variable and no function.
func (b Block) Written(argument string) (text string, constant bool) {
	attribute := Attribute(b.Body, argument)
	if attribute == nil {
		return "", true
	}
	_, diags := attribute.Expr.Value(&hcl.EvalContext{})
	return string(attribute.Expr.Range().SliceBytes(b.File.Source)), !diags.HasErrors()
}
