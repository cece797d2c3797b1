package settings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"runshim/internal/hclfile"
	"runshim/normalize/merge"
)

// A file is the content of one included file.
type file struct {
	source
	path string
	// inherit is where the file says inherit = true, or nil.
	inherit *place
}

func listHeaders() []hcl.BlockHeaderSchema {
	var headers []hcl.BlockHeaderSchema
	for _, mode := range merge.Modes() {
		headers = append(headers, hcl.BlockHeaderSchema{Type: mode.String()})
	}
	return headers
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

// parse returns what it can read of a file, also with an error.
func parse(path string, text []byte) (file, error) {
	f := file{path: path}
	body, diags := hclfile.Parse(path, text)
	if diags.HasErrors() {
		return f, FromDiagnostics(diags[:1])
	}
	content, diags := body.Content(&hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: DisableArgument}, {Name: TrustedArgument}, {Name: "inherit"}},
		Blocks:     listHeaders(),
	})
	if diags.HasErrors() {
		return f, FromDiagnostics(diags)
	}
	faults := []error{f.addInherit(content.Attributes["inherit"])}
	for _, block := range content.Blocks {
		faults = append(faults, f.addList(block))
	}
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

func (f *file) addInherit(attr *hcl.Attribute) error {
	var inherits bool
	if attr != nil && gohcl.DecodeExpression(attr.Expr, nil, &inherits).HasErrors() {
		return at(lineOf(attr.Range), errors.New("inherit must be true or false"))
	}
	if inherits {
		f.inherit = new(lineOf(attr.Range))
	}
	return nil
}

func (f *file) addList(syntax *hcl.Block) error {
	content, diags := syntax.Body.Content(listSchema())
	if diags.HasErrors() {
		return FromDiagnostics(diags)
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
