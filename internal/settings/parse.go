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

// A file is the content of one settings file.
type file struct {
	path     string
	text     string
	inherit  inheritance
	blocks   []owner.Block
	disabled []string
	paths    []pathEntry
	warnings []string
}

// An inheritance is what a file says about the next one above it.
type inheritance int

const (
	unstated inheritance = iota
	inherits
	standsAlone
)

var blockSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "fields", Required: true}, {Name: "except"}, {Name: "names"}, {Name: "types"}, {Name: "labels"}},
}

func parse(path string, text []byte) (file, error) {
	if err := refuseDeepNesting(path, text); err != nil {
		return file{}, err
	}
	syntax, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return file{}, fromDiagnostics(diags[:1])
	}
	schema := &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "disable"}, {Name: "inherit"}}}
	modes := map[string]owner.Mode{}
	for _, mode := range owner.Modes() {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: mode.String()})
		modes[mode.String()] = mode
	}
	content, diags := syntax.Body.Content(schema)
	if diags.HasErrors() {
		return file{}, fromDiagnostics(diags)
	}
	f := file{path: path, text: string(text)}
	for _, block := range content.Blocks {
		if err := f.addBlock(modes[block.Type], block); err != nil {
			return file{}, err
		}
	}
	var inheritErr, disableErr error
	f.inherit, inheritErr = parseInherit(content.Attributes["inherit"])
	f.disabled, disableErr = parseList(content.Attributes["disable"], func(name string, _ hcl.Range) ([]string, error) { return rulesNamed(name) })
	return f, errors.Join(inheritErr, disableErr)
}

func parseInherit(attr *hcl.Attribute) (inheritance, error) {
	if attr == nil {
		return unstated, nil
	}
	var inherit bool
	if gohcl.DecodeExpression(attr.Expr, nil, &inherit).HasErrors() {
		return unstated, at(attr.Range, errors.New("inherit must be true or false"))
	}
	if inherit {
		return inherits, nil
	}
	return standsAlone, nil
}

func (f *file) addBlock(mode owner.Mode, syntax *hcl.Block) error {
	content, diags := syntax.Body.Content(blockSchema)
	if diags.HasErrors() {
		return fromDiagnostics(diags)
	}
	attrs := content.Attributes
	block := owner.Block{Mode: mode, File: f.path, Line: syntax.DefRange.Start.Line}
	var typesErr, fieldsErr, exceptErr, namesErr, labelsErr error
	block.Types, typesErr = parseFilter(attrs["types"], resourceType)
	fields := func(text string, place hcl.Range) (owner.List, error) { return f.parseFields(text, place, block.Types) }
	block.Fields, fieldsErr = parseList(attrs["fields"], fields)
	block.Except, exceptErr = parseList(attrs["except"], fields)
	block.Names, namesErr = parseFilter(attrs["names"], func(text string, place hcl.Range) ([]string, error) {
		return f.parseName(text, place, block.CoversType(domainMapping))
	})
	block.Labels, labelsErr = f.parseLabels(attrs["labels"])
	f.blocks = append(f.blocks, block)
	return errors.Join(fieldsErr, exceptErr, namesErr, typesErr, labelsErr)
}

func (f *file) warn(place hcl.Range, format string, args ...any) {
	f.warnings = append(f.warnings, at(place, fmt.Errorf(format, args...)).Error())
}

// parseFilter refuses an empty list, which could mean everything or nothing.
func parseFilter(attr *hcl.Attribute, parseItem func(string, hcl.Range) ([]string, error)) ([]string, error) {
	items, err := parseList(attr, parseItem)
	if err == nil && attr != nil && len(items) == 0 {
		return nil, at(attr.Range, fmt.Errorf("%s is empty: list some, or delete the line to select all", attr.Name))
	}
	return items, err
}

// parseList reads a list of strings, each of which stands for some items. A nil
// attribute is an empty list.
func parseList[S ~[]E, E string | owner.Field](attr *hcl.Attribute, parseItem func(string, hcl.Range) (S, error)) (S, error) {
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
		items, err := parseItem(text, expr.Range())
		if err != nil {
			return nil, at(expr.Range(), err)
		}
		all = append(all, items...)
	}
	return all, nil
}

func resourceType(text string, _ hcl.Range) ([]string, error) {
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
			return at(token.Range, errors.New("nested too deeply: the file takes only blocks with lists of strings"))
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
