package adopt

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// withoutEntries returns the text of a resource without the ignore_changes entries that start
// at the given offsets of its file. An emptied list goes, and so does an emptied lifecycle
// block. Every comment stays.
func withoutEntries(source []byte, resource *hclsyntax.Block, going map[int]bool) []byte {
	e := newEraser(source, resource)
	needsAligning := false
	for _, lifecycle := range resource.Body.Blocks {
		if list, ok := lifecycle.Body.Attributes["ignore_changes"]; ok && lifecycle.Type == "lifecycle" {
			e.lex(source, lifecycle.Range())
			e.eraseFrom(lifecycle, list, going)
			needsAligning = needsAligning || len(lifecycle.Body.Attributes) > 1 || slices.ContainsFunc(e.tokens, isComment)
		}
	}
	if !needsAligning {
		return e.rest()
	}
	return formattedLike(e.text, e.rest())
}

// formattedLike keeps a text that `terraform fmt` accepted acceptable after an edit.
func formattedLike(before, after []byte) []byte {
	if bytes.Equal(hclwrite.Format(before), before) {
		return hclwrite.Format(after)
	}
	return after
}

// An eraser marks the bytes of a top-level block that are to go.
type eraser struct {
	// text is the block, which starts at this offset of its file.
	text  []byte
	start int
	// tokens are those of the part that is being edited.
	tokens hclsyntax.Tokens
	erased []bool
}

func newEraser(source []byte, block *hclsyntax.Block) *eraser {
	start, end := span(source, block)
	return &eraser{text: source[start:end], start: start, erased: make([]bool, end-start)}
}

func (e *eraser) lex(source []byte, part hcl.Range) {
	e.tokens, _ = hclsyntax.LexConfig(part.SliceBytes(source), "", part.Start)
}

func (e *eraser) eraseFrom(lifecycle *hclsyntax.Block, list *hclsyntax.Attribute, going map[int]bool) {
	elements := []hclsyntax.Expression{list.Expr}
	if tuple, ok := list.Expr.(*hclsyntax.TupleConsExpr); ok {
		elements = tuple.Exprs
	}
	staying := slices.DeleteFunc(slices.Clone(elements), func(element hclsyntax.Expression) bool { return going[element.Range().Start.Byte] })
	switch {
	case len(staying) == len(elements):
	case len(staying) > 0:
		for _, element := range elements {
			if going[element.Range().Start.Byte] {
				e.erase(hcl.RangeOver(element.Range(), e.commaAfter(element)))
			}
		}
		// [a, b] becomes [a], and a list of one entry to a line keeps its last comma.
		last := staying[len(staying)-1]
		if comma := e.commaAfter(last); last != elements[len(elements)-1] && comma.End.Line == list.Range().End.Line {
			e.erase(comma)
		}
	case len(lifecycle.Body.Attributes)+len(lifecycle.Body.Blocks) > 1:
		e.erase(list.Range())
	default:
		e.erase(lifecycle.Range())
	}
}

func isComment(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenComment }

// tokensFrom returns the tokens that start at an offset or after it.
func (e *eraser) tokensFrom(offset int) hclsyntax.Tokens {
	first, _ := slices.BinarySearchFunc(e.tokens, offset, func(token hclsyntax.Token, offset int) int { return token.Range.Start.Byte - offset })
	return e.tokens[first:]
}

func (e *eraser) tokensIn(r hcl.Range) hclsyntax.Tokens {
	from := e.tokensFrom(r.Start.Byte)
	return from[:len(from)-len(e.tokensFrom(r.End.Byte))]
}

// commaAfter returns the comma that follows a list's element, or an empty range.
func (e *eraser) commaAfter(element hclsyntax.Expression) hcl.Range {
	for _, token := range e.tokensFrom(element.Range().End.Byte) {
		if token.Type == hclsyntax.TokenComma {
			return token.Range
		}
		if !isComment(token) && token.Type != hclsyntax.TokenNewline {
			break
		}
	}
	return hcl.Range{}
}

// erase marks each token in a range with the blanks after it. Comments and line ends stay.
func (e *eraser) erase(r hcl.Range) {
	for _, token := range e.tokensIn(r) {
		if isComment(token) || token.Type == hclsyntax.TokenNewline {
			continue
		}
		for i := token.Range.Start.Byte - e.start; i < token.Range.End.Byte-e.start || i < len(e.text) && (e.text[i] == ' ' || e.text[i] == '\t'); i++ {
			e.erased[i] = true
		}
	}
}

// rest returns what is not erased. A line with nothing left goes, and so does a
// blank line that then stands beside another, or just inside a bracket.
func (e *eraser) rest() []byte {
	var lines [][]byte
	offset, afterGap := 0, false
	for line := range bytes.Lines(e.text) {
		var kept []byte
		for i, b := range line {
			if !e.erased[offset+i] {
				kept = append(kept, b)
			}
		}
		offset += len(line)
		text := bytes.TrimSpace(kept)
		if len(kept) < len(line) {
			if len(text) == 0 {
				afterGap = true
				continue
			}
			kept = append(bytes.TrimRight(kept, " \t\r\n"), line[len(bytes.TrimRight(line, "\r\n")):]...)
		}
		if afterGap && len(lines) > 0 {
			above := bytes.TrimSpace(lines[len(lines)-1])
			if len(text) == 0 && (len(above) == 0 || bytes.HasSuffix(above, []byte("{")) || bytes.HasSuffix(above, []byte("["))) {
				continue
			}
			if len(above) == 0 && (text[0] == '}' || text[0] == ']') {
				lines = lines[:len(lines)-1]
			}
		}
		lines, afterGap = append(lines, kept), false
	}
	return slices.Concat(lines...)
}
