package adopt

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const usualIndent = "  "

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

// startsWithArgument matches the inside of a block that has an argument right after its
// opening brace. HCL then allows nothing else in the block, however many lines that argument takes.
var startsWithArgument = regexp.MustCompile(`^(?:[ \t]|/\*(?:[^*]|\*+[^*/])*\*+/)*[\pL_]`)

// withLast puts text, which has the usual indent, at the end of a block. The block is opened
// up if need be. Line ends are those of file.
func withLast(source []byte, block *hclsyntax.Block, text string, file []byte) []byte {
	open, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	outer, unit := indentAt(source, open-1), indentUnit(source, block)
	kept := bytes.TrimRight(source[open:end], " \t\r\n")
	if startsWithArgument.Match(kept) {
		kept = slices.Concat(withLineEndsOf(file, "\n"+outer+unit), bytes.TrimSpace(kept))
	}
	var added strings.Builder
	added.WriteString("\n")
	if isBlock := strings.Count(text, "\n") > 1; isBlock && bytes.ContainsRune(kept, '\n') {
		added.WriteString("\n")
	}
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		added.WriteString(indented(content, outer+strings.Repeat(unit, 1+(len(line)-len(content))/len(usualIndent))))
	}
	return slices.Concat(source[:open], kept, withLineEndsOf(file, added.String()+outer), source[end:])
}

func withLineEndsOf(text []byte, added string) []byte {
	if bytes.Contains(text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return []byte(added)
}

// A draft is a piece of valid HCL that is edited step by step.
type draft struct {
	text []byte
	// file is the text of the file that it comes from.
	file []byte
}

// blocks returns the draft's blocks of a type, at any depth, and the contents of dynamic ones.
func (d *draft) blocks(blockType string) hclsyntax.Blocks {
	var found hclsyntax.Blocks
	var search func(*hclsyntax.Body, string)
	search = func(body *hclsyntax.Body, generates string) {
		for _, block := range body.Blocks {
			if block.Type == blockType || block.Type == "content" && generates == blockType {
				found = append(found, block)
			}
			search(block.Body, strings.Join(block.Labels, ""))
		}
	}
	parsed, _ := hclsyntax.ParseConfig(d.text, "", hcl.InitialPos)
	search(parsed.Body.(*hclsyntax.Body), "")
	return found
}

// add puts lines at the end of one of the draft's blocks. Blocks that end before it keep their places.
func (d *draft) add(block *hclsyntax.Block, lines string) {
	d.text = withLast(d.text, block, lines, d.file)
}
