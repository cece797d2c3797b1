package migrate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/settings"
)

const usualIndent = "  "

// runshimBlock has a comment in its first line, because upstream alone prints that
// line when it refuses the block.
func runshimBlock(lists []list) string {
	return settings.BlockName + " { # Needs runshim. Run: runshim install\n" + indented(textOf(lists), usualIndent) + "}\n"
}

func indented(text, indent string) string {
	var result strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			result.WriteString(indent)
		}
		result.WriteString(line)
	}
	return result.String()
}

// withLists adds lists to the runshim block of a file's provider block at a
// position, and that block if there is none. The file must be valid.
func withLists(source []byte, position int, lists []list) []byte {
	file, _ := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
	provider := blocksOfType(file.Body.(*hclsyntax.Body), "provider")[position]
	if existing := blocksOfType(provider.Body, settings.BlockName); len(existing) > 0 {
		return withLast(source, existing[0], textOf(lists), indentUnit(source, provider))
	}
	return withLast(source, provider, runshimBlock(lists), indentUnit(source, provider))
}

func blocksOfType(body *hclsyntax.Body, blockType string) hclsyntax.Blocks {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

// indentAt returns the blanks that start the line with an offset.
func indentAt(source []byte, offset int) string {
	line := source[bytes.LastIndexByte(source[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// indentUnit returns by how much the first line inside a block is indented.
func indentUnit(source []byte, block *hclsyntax.Block) string {
	_, inside, _ := bytes.Cut(source[block.OpenBraceRange.End.Byte:block.CloseBraceRange.Start.Byte], []byte("\n"))
	inside = bytes.TrimLeft(inside, "\r\n")
	if unit := strings.TrimPrefix(indentAt(inside, 0), indentAt(source, block.OpenBraceRange.Start.Byte)); unit != "" {
		return unit
	}
	return usualIndent
}

// withLast puts text, which has the usual indent, at the end of a block. A block
// of one line is opened up.
func withLast(source []byte, block *hclsyntax.Block, text, unit string) []byte {
	open, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	outer := indentAt(source, open-1)
	kept := bytes.TrimRight(source[open:end], " \t\r\n")
	if len(kept) > 0 && block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line {
		kept = slices.Concat(withLineEndsOf(source, "\n"+outer+unit), bytes.TrimSpace(kept))
	}
	var added strings.Builder
	added.WriteString("\n")
	if bytes.ContainsRune(kept, '\n') {
		added.WriteString("\n")
	}
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		added.WriteString(indented(content, outer+strings.Repeat(unit, 1+(len(line)-len(content))/len(usualIndent))))
	}
	return slices.Concat(source[:open], kept, withLineEndsOf(source, added.String()+outer), source[end:])
}
