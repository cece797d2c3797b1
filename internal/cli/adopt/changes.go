package adopt

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/fileedit"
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

// splices returns the change as the lines that differ. Comparing block by block keeps
// the diff of a large file short, and quick to make.
func (f *fileChange) splices() []udiff.Edit {
	if f.removed || f.whole != nil {
		return udiff.Lines(string(f.before), string(f.whole))
	}
	var splices []udiff.Edit
	for block, text := range f.blocks {
		start, end := span(f.before, block)
		for _, splice := range udiff.Lines(string(f.before[start:end]), string(text)) {
			splices = append(splices, udiff.Edit{Start: start + splice.Start, End: start + splice.End, New: splice.New})
		}
	}
	if added := f.appended; added != "" {
		if len(f.before) == 0 {
			added = strings.TrimPrefix(added, "\n")
		} else if !bytes.HasSuffix(f.before, []byte("\n")) {
			added = "\n" + added
		}
		splices = append(splices, udiff.Edit{Start: len(f.before), End: len(f.before), New: string(withLineEndsOf(f.before, added))})
	}
	udiff.SortEdits(splices)
	return splices
}

// edit returns the file's edit, and its diff as `git apply` takes it. It fails if the file would no longer parse.
func (f *fileChange) edit(path, name string) (edit fileedit.Edit, diff string, err error) {
	edit, splices := fileedit.Edit{Path: path, Before: f.before}, f.splices()
	from, to := "a/"+name, "/dev/null"
	if f.before == nil {
		from = to
	}
	if !f.removed {
		to = "b/" + name
		if edit.After, err = udiff.ApplyBytes(f.before, splices); err != nil {
			return edit, "", err
		}
		if _, diags := hclsyntax.ParseConfig(edit.After, name, hcl.InitialPos); diags.HasErrors() {
			return edit, "", fmt.Errorf("cannot edit %s, so nothing was changed: edit it by hand, or leave it out with --exclude. "+
				"The result would not parse: %w", name, diags[0])
		}
	}
	diff, err = udiff.ToUnified(from, to, string(f.before), splices, udiff.DefaultContextLines)
	return edit, diff, err
}

// edits returns the edits and their diff. Files are removed last. name says what the diff calls a path.
func (c changes) edits(name func(path string) string) ([]fileedit.Edit, string, error) {
	var edits, removals []fileedit.Edit
	var diffs strings.Builder
	for _, path := range slices.Sorted(maps.Keys(c)) {
		switch edit, diff, err := c[path].edit(path, name(path)); {
		case err != nil:
			return nil, "", err
		case c[path].removed:
			removals = append(removals, edit)
			diffs.WriteString(diff + "\n")
		case diff != "":
			edits = append(edits, edit)
			diffs.WriteString(diff + "\n")
		}
	}
	return append(edits, removals...), diffs.String(), nil
}
