package hclfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// CheckDepth refuses HCL that is nested more deeply than MaxDepth.
func CheckDepth(name string, text []byte) hcl.Diagnostics {
	// Tokens take a hundred times the room of their text, so a look at the start comes first.
	if len(text) > MiB {
		if diags := CheckDepth(name, text[:MiB]); diags != nil {
			return diags
		}
	}
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos) // the parser reports mistakes
	if at, found := firstTooDeep(tokens); found {
		return tooDeep(at)
	}
	return nil
}

func tooDeep(at hcl.Range) hcl.Diagnostics {
	return hcl.Diagnostics{{
		Severity: hcl.DiagError, Subject: &at, Summary: "Nested too deeply",
		Detail: fmt.Sprintf("runshim reads up to %d levels of brackets, strings and operators. Split the expression.", MaxDepth),
	}}
}

// A level is the inside of a bracket or a string.
type level struct {
	closer hclsyntax.TokenType
	// depth counts the levels around it, and links what nests within the present
	// expression: each operator, index and template directive.
	depth, links int
	// spansLines says that a line's end does not end an expression.
	spansLines bool
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace: hclsyntax.TokenCBrace, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen: hclsyntax.TokenCParen, hclsyntax.TokenOQuote: hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// directiveIn returns by how much the template directive that the tokens start with changes the depth.
func directiveIn(tokens hclsyntax.Tokens) int {
	for _, token := range tokens[1:] {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}[string(token.Bytes)]
		}
	}
	return 0
}

func firstTooDeep(tokens hclsyntax.Tokens) (hcl.Range, bool) {
	levels := []level{{}}
	for i, token := range tokens {
		inner := &levels[len(levels)-1]
		switch token.Type {
		case inner.closer:
			if levels = levels[:len(levels)-1]; token.Type == hclsyntax.TokenCBrack {
				levels[len(levels)-1].links++
			}
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOQuote,
			hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if token.Type == hclsyntax.TokenTemplateControl {
				inner.links = max(0, inner.links+directiveIn(tokens[i:]))
			}
			levels = append(levels, level{closers[token.Type], inner.depth + inner.links + 1, 0, token.Type != hclsyntax.TokenOBrace})
		case hclsyntax.TokenIdent:
			inner.spansLines = inner.spansLines || inner.closer == hclsyntax.TokenCBrace && string(token.Bytes) == "for"
		case hclsyntax.TokenNewline:
			if !inner.spansLines {
				inner.links = 0
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			inner.links = 0
		default:
			if isOperator(token.Type) {
				inner.links++
			}
		}
		if now := levels[len(levels)-1]; now.depth+now.links > MaxDepth {
			return token.Range, true
		}
	}
	return hcl.Range{}, false
}

func isOperator(token hclsyntax.TokenType) bool {
	return strings.ContainsRune("!?+-*/%<>≔≠≤≥∧∨", rune(token)) // a token's type is its symbol
}

// checkJSON also looks into each string, which Terraform reads as a template. It refuses
// what is not JSON, because HCL's parser would go on after the mistake.
func checkJSON(name string, text []byte) hcl.Diagnostics {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	here := func() hcl.Range {
		at := hcl.Pos{Line: 1 + bytes.Count(text[:decoder.InputOffset()], []byte("\n")), Column: 1}
		return hcl.Range{Filename: name, Start: at, End: at}
	}
	for depth := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return hcl.Diagnostics{{Severity: hcl.DiagError, Subject: here().Ptr(), Summary: "Invalid JSON", Detail: err.Error()}}
		}
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		if template, _ := token.(string); depth > MaxDepth || isDeepTemplate(template) {
			return tooDeep(here())
		}
	}
}

func isDeepTemplate(text string) bool {
	if len(text) < MaxDepth {
		return false
	}
	tokens, _ := hclsyntax.LexTemplate([]byte(text), "", hcl.InitialPos)
	_, found := firstTooDeep(tokens)
	return found
}
