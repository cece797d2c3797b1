package settings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/normalize/merge"
)

// A file is the content of one settings file.
type file struct {
	source
	path    string
	text    string
	inherit inheritance
}

// An inheritance is what a file says about the next one above it.
type inheritance int

const (
	unstated inheritance = iota
	inherits
	standsAlone
)

func listHeaders() []hcl.BlockHeaderSchema {
	var headers []hcl.BlockHeaderSchema
	for _, mode := range merge.Modes() {
		headers = append(headers, hcl.BlockHeaderSchema{Type: mode.String()})
	}
	return headers
}

func optionSchemas() []hcl.AttributeSchema {
	var schemas []hcl.AttributeSchema
	for _, name := range options {
		schemas = append(schemas, hcl.AttributeSchema{Name: name})
	}
	return schemas
}

func listSchema() *hcl.BodySchema {
	schema := &hcl.BodySchema{}
	for _, name := range listArguments {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name, Required: name == fieldsArgument})
	}
	return schema
}

func modeNamed(name string) (merge.Mode, bool) {
	i := slices.IndexFunc(merge.Modes(), func(mode merge.Mode) bool { return mode.String() == name })
	return merge.Modes()[max(i, 0)], i >= 0
}

func parse(path string, text []byte) (file, error) {
	if err := refuseDeepNesting(path, text); err != nil {
		return file{}, err
	}
	syntax, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return file{}, fromDiagnostics(diags[:1])
	}
	content, diags := syntax.Body.Content(&hcl.BodySchema{
		Attributes: append(optionSchemas(), hcl.AttributeSchema{Name: "inherit"}),
		Blocks:     listHeaders(),
	})
	if diags.HasErrors() {
		return file{}, fromDiagnostics(diags)
	}
	f := file{path: path, text: string(text)}
	for _, block := range content.Blocks {
		if err := f.addList(block); err != nil {
			return file{}, err
		}
	}
	var inheritErr error
	f.inherit, inheritErr = parseInherit(content.Attributes["inherit"])
	faults := []error{inheritErr}
	for _, name := range options {
		if attr, set := content.Attributes[name]; set {
			arg, err := parseStrings(attr)
			if err == nil {
				err = f.addOption(name, arg)
			}
			faults = append(faults, err)
		}
	}
	return f, errors.Join(faults...)
}

func parseInherit(attr *hcl.Attribute) (inheritance, error) {
	if attr == nil {
		return unstated, nil
	}
	var inherit bool
	if gohcl.DecodeExpression(attr.Expr, nil, &inherit).HasErrors() {
		return unstated, at(lineOf(attr.Range), errors.New("inherit must be true or false"))
	}
	if inherit {
		return inherits, nil
	}
	return standsAlone, nil
}

func (f *file) addList(syntax *hcl.Block) error {
	content, diags := syntax.Body.Content(listSchema())
	if diags.HasErrors() {
		return fromDiagnostics(diags)
	}
	args := arguments{}
	for _, name := range listArguments {
		attr, read := content.Attributes[name], parseStrings
		if attr == nil {
			continue
		}
		if name == labelsArgument {
			read = parseMap
		}
		var err error
		if args[name], err = read(attr); err != nil {
			return err
		}
		// In a file, an empty selector could be meant as everything or as nothing.
		if args.isEmpty(name) && name != fieldsArgument && name != exceptArgument {
			return at(args[name].place, fmt.Errorf("%s is empty: list some, or delete the line to select all", name))
		}
	}
	mode, _ := modeNamed(syntax.Type)
	list, err := f.check(mode, args)
	list.File, list.Line = f.path, syntax.DefRange.Start.Line
	f.lists = append(f.lists, list)
	return err
}

// parseStrings reads a list of strings.
func parseStrings(attr *hcl.Attribute) (argument, error) {
	arg := argument{place: lineOf(attr.Range)}
	exprs, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		return arg, at(arg.place, fmt.Errorf(`%s must be a list of quoted strings: write %[1]s = ["..."]`, attr.Name))
	}
	for i, expr := range exprs {
		e := entry{place: lineOf(expr.Range()), number: i + 1}
		if gohcl.DecodeExpression(expr, nil, &e.text).HasErrors() {
			return arg, at(e.place, fmt.Errorf("each entry of %s must be plain text in double quotes", attr.Name))
		}
		arg.entries = append(arg.entries, e)
	}
	return arg, nil
}

// parseMap reads a list's labels.
func parseMap(attr *hcl.Attribute) (argument, error) {
	arg := argument{place: lineOf(attr.Range)}
	pairs, diags := hcl.ExprMap(attr.Expr)
	if diags.HasErrors() {
		return arg, at(arg.place, errors.New(`labels must be a map of strings: write labels = { env = "prod" }`))
	}
	for _, pair := range pairs {
		e := entry{place: lineOf(pair.Key.Range())}
		if gohcl.DecodeExpression(pair.Key, nil, &e.key).HasErrors() || gohcl.DecodeExpression(pair.Value, nil, &e.text).HasErrors() {
			return arg, at(e.place, errors.New(`each label must be plain text, as in "env" = "prod"`))
		}
		arg.entries = append(arg.entries, e)
	}
	return arg, nil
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
			return at(lineOf(token.Range), errors.New("nested too deeply: the file takes only blocks with lists of strings"))
		}
	}
	return nil
}
