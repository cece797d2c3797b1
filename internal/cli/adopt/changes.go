package adopt

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/fileedit"
	"runshim/internal/hclfile"
	"runshim/internal/tfconfig"
)

// changes holds what is to change in each file, by its path.
type changes map[string]*fileChange

type fileChange struct {
	// before is nil for a new file.
	before []byte
	// blocks holds the new text of top-level blocks.
	blocks map[*hclsyntax.Block][]byte
	// appended follows the file's text, and whole takes the place of all of it.
	appended string
	whole    []byte
	removed  bool
}

func (c changes) of(path string, before []byte) *fileChange {
	if c[path] == nil {
		c[path] = &fileChange{before: before, blocks: map[*hclsyntax.Block][]byte{}}
	}
	return c[path]
}

func (c changes) remove(path string, before []byte) { c.of(path, before).removed = true }

// replace gives a top-level block of an HCL file a new text.
func (c changes) replace(block tfconfig.Block, text func(*hclsyntax.Block) []byte) {
	all := block.File.Body.(*hclsyntax.Body).Blocks
	i, _ := slices.BinarySearchFunc(all, block.TypeRange.Start.Byte, func(b *hclsyntax.Block, offset int) int { return b.TypeRange.Start.Byte - offset })
	c.of(block.File.Path, block.File.Source).blocks[all[i]] = text(all[i])
}

// span returns where a block's text starts, with its indent, and where it ends.
func span(source []byte, block *hclsyntax.Block) (start, end int) {
	return len(bytes.TrimRight(source[:block.TypeRange.Start.Byte], " \t")), block.CloseBraceRange.End.Byte
}

func (f *fileChange) after() []byte {
	if f.removed || f.whole != nil {
		return f.whole
	}
	var text []byte
	copied := 0
	for _, block := range slices.SortedFunc(maps.Keys(f.blocks), func(a, b *hclsyntax.Block) int { return a.TypeRange.Start.Byte - b.TypeRange.Start.Byte }) {
		start, end := span(f.before, block)
		text, copied = append(append(text, f.before[copied:start]...), f.blocks[block]...), end
	}
	text = append(text, f.before[copied:]...)
	if f.appended == "" {
		return text
	}
	added := f.appended
	if len(text) == 0 {
		added = strings.TrimPrefix(added, "\n")
	} else if !bytes.HasSuffix(text, []byte("\n")) {
		added = "\n" + added
	}
	return append(text, withLineEndsOf(text, added)...)
}

// edits returns the changes with the removals of files last. It fails if a file would no longer parse.
func (c changes) edits() ([]fileedit.Edit, error) {
	var edits, removals []fileedit.Edit
	for _, path := range slices.Sorted(maps.Keys(c)) {
		edit := fileedit.Edit{Path: path, Before: c[path].before, After: c[path].after()}
		switch {
		case edit.After == nil:
			removals = append(removals, edit)
		case !bytes.Equal(edit.Before, edit.After):
			if _, diags := hclfile.Parse(path, edit.After); diags.HasErrors() {
				return nil, fmt.Errorf("cannot edit %s, so nothing was changed: edit it by hand, or leave it out with --exclude. "+
					"The result would not parse: %w", path, diags[0])
			}
			edits = append(edits, edit)
		}
	}
	return append(edits, removals...), nil
}
