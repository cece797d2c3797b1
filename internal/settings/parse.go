package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/normalize"
	"runshim/normalize/owner"
	"runshim/normalize/suggest"
)

var (
	fileSchema = &hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "disable"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "ignore"}},
	}
	ignoreSchema = &hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "fields", Required: true}, {Name: "names"}, {Name: "types"}},
	}
)

func parse(path string, text []byte) (Settings, error) {
	if err := refuseDeepNesting(path, text); err != nil {
		return Settings{}, err
	}
	file, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return Settings{}, fromDiagnostics(diags[:1])
	}
	content, diags := file.Body.Content(fileSchema)
	if diags.HasErrors() {
		return Settings{}, fromDiagnostics(diags)
	}
	s := Settings{File: path}
	for _, block := range content.Blocks {
		parsed, err := parseIgnore(block)
		if err != nil {
			return Settings{}, err
		}
		s.Blocks = append(s.Blocks, parsed)
	}
	var err error
	s.Disabled, err = parseList(content.Attributes["disable"], rulesNamed)
	return s, err
}

func parseIgnore(block *hcl.Block) (owner.Block, error) {
	content, diags := block.Body.Content(ignoreSchema)
	if diags.HasErrors() {
		return owner.Block{}, fromDiagnostics(diags)
	}
	fields, fieldsErr := parseList(content.Attributes["fields"], owner.Parse)
	names, namesErr := parseFilter(content.Attributes["names"], namePattern)
	types, typesErr := parseFilter(content.Attributes["types"], resourceType)
	parsed := owner.Block{Mode: owner.Ignore, Fields: fields, Names: names, Types: types, File: block.DefRange.Filename, Line: block.DefRange.Start.Line}
	return parsed, errors.Join(fieldsErr, namesErr, typesErr)
}

// parseFilter refuses an empty list, which could mean everything or nothing.
func parseFilter(attr *hcl.Attribute, parseItem func(string) ([]string, error)) ([]string, error) {
	items, err := parseList(attr, parseItem)
	if err == nil && attr != nil && len(items) == 0 {
		return nil, at(attr.Range, fmt.Errorf("%s is empty: list some, or delete the line to select all", attr.Name))
	}
	return items, err
}

// parseList reads a list of strings, each of which stands for some items. A nil
// attribute is an empty list.
func parseList[S ~[]E, E string | owner.Field](attr *hcl.Attribute, parseItem func(string) (S, error)) (S, error) {
	if attr == nil {
		return nil, nil
	}
	exprs, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		return nil, at(attr.Range, fmt.Errorf(`%s must be a list of quoted strings: write %[1]s = ["..."]`, attr.Name))
	}
	var all S
	for _, expr := range exprs {
		var text string
		if gohcl.DecodeExpression(expr, nil, &text).HasErrors() {
			return nil, at(expr.Range(), fmt.Errorf("each entry of %s must be plain text in double quotes", attr.Name))
		}
		items, err := parseItem(text)
		if err != nil {
			return nil, at(expr.Range(), err)
		}
		all = append(all, items...)
	}
	return all, nil
}

func namePattern(text string) ([]string, error) {
	name := strings.TrimSpace(text)
	if name == "" || strings.ContainsAny(name, ", /") {
		return nil, fmt.Errorf(`%q cannot match a Cloud Run name: give each name on its own, as in ["api", "web-*"]`, text)
	}
	return []string{name}, nil
}

func resourceType(text string) ([]string, error) {
	name := strings.TrimSpace(text)
	if !slices.Contains(normalize.Types(), name) {
		return nil, fmt.Errorf("unknown resource type %q. %s", text, suggest.Hint(name, "types", normalize.Types()))
	}
	return []string{name}, nil
}

// refuseDeepNesting keeps HCL's recursive parser from exhausting the stack.
func refuseDeepNesting(path string, text []byte) error {
	const maxDepth = 100
	tokens, _ := hclsyntax.LexConfig(text, path, hcl.InitialPos)
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOQuote,
			hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote:
			depth = max(depth-1, 0)
		}
		if depth > maxDepth {
			return at(token.Range, errors.New("nested too deeply: the file takes only ignore blocks and lists of strings"))
		}
	}
	return nil
}

func fromDiagnostics(diags hcl.Diagnostics) error {
	var errs []error
	for _, d := range diags {
		errs = append(errs, at(*d.Subject, fmt.Errorf("%s. %s", d.Summary, d.Detail)))
	}
	return errors.Join(errs...)
}

func at(place hcl.Range, err error) error {
	return fmt.Errorf("%s:%d: %w", place.Filename, place.Start.Line, err)
}
