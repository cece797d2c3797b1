package tfconfig

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/internal/settings"
	"runshim/normalize/merge"
)

// Runshim returns the runshim block that counts for the configuration, or the
// content of a dynamic one. An override file's replaces any before it.
func (p Provider) Runshim() (block Block, ok bool) {
	for _, provider := range slices.Backward(p.Blocks) {
		if found := append(Nested(provider.Body, settings.BlockName, 0), Generated(provider.Body, settings.BlockName)...); len(found) > 0 {
			return Block{found[0], provider.File}, true
		}
	}
	return Block{}, false
}

// Overrides returns the override files whose blocks are merged with another
// block of the configuration. A CLI drops from a merged block whatever the
// provider does not know, so upstream alone no longer refuses a runshim block.
func (p Provider) Overrides() []*File {
	var files []*File
	for _, block := range p.Blocks {
		if len(p.Blocks) > 1 && block.File.IsOverride() && !slices.Contains(files, block.File) {
			files = append(files, block.File)
		}
	}
	return files
}

// ReadBlock reads the configuration's runshim block as far as it is constant. It
// returns what it could read, also with an error, and nothing if there is no block.
func (c Configuration) ReadBlock() (settings.WrittenBlock, error) {
	block, ok := c.Runshim()
	if !ok {
		return settings.WrittenBlock{Options: map[string]settings.WrittenArgument{}}, nil
	}
	paths := map[string]cty.Value{"root": cty.StringVal(".")}
	if c.Module.Parent == nil {
		paths["module"] = paths["root"]
	}
	r := blockReader{file: block.File, constants: &hcl.EvalContext{Variables: map[string]cty.Value{"path": cty.ObjectVal(paths)}}}
	var written settings.WrittenBlock
	var lists hcl.Blocks
	written.Options, lists = r.read(block.Body, settings.BlockType())
	for _, list := range lists {
		written.Lists = append(written.Lists, r.lists(list)...)
	}
	return written, settings.FromDiagnostics(r.mistakes)
}

type blockReader struct {
	file      *File
	constants *hcl.EvalContext
	mistakes  hcl.Diagnostics
}

// read returns the arguments and the nested blocks of a body that has an object type.
func (r *blockReader) read(body hcl.Body, ty cty.Type) (map[string]settings.WrittenArgument, hcl.Blocks) {
	schema := &hcl.BodySchema{}
	for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
		if ty.AttributeType(name).ElementType().IsObjectType() {
			schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name})
		} else {
			schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name, Required: !ty.AttributeOptional(name)})
		}
	}
	if schema.Blocks != nil {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: "dynamic", LabelNames: []string{"type"}})
	}
	content, diags := body.Content(schema)
	r.mistakes = r.mistakes.Extend(diags)
	arguments := map[string]settings.WrittenArgument{}
	for _, wanted := range schema.Attributes {
		if attribute, set := content.Attributes[wanted.Name]; set {
			source := string(attribute.Expr.Range().SliceBytes(r.file.Source))
			arguments[wanted.Name] = settings.WrittenArgument{Value: r.value(attribute, ty.AttributeType(wanted.Name)), At: attribute.Range, Source: source}
		}
	}
	return arguments, content.Blocks
}

// lists returns one list, or the contents of a dynamic one.
func (r *blockReader) lists(block *hcl.Block) []settings.WrittenList {
	kind, contents := block.Type, hcl.Blocks{block}
	if kind == "dynamic" {
		kind, contents = block.Labels[0], Nested(block.Body, "content", 0)
	}
	i := slices.IndexFunc(merge.Modes(), func(mode merge.Mode) bool { return mode.String() == kind })
	if i < 0 {
		r.refuse(block.DefRange, fmt.Sprintf("%q is no kind of list", kind), fmt.Sprint("Write one of ", merge.Modes()))
		return nil
	}
	var lists []settings.WrittenList
	for _, content := range contents {
		mistakes := len(r.mistakes)
		arguments, _ := r.read(content.Body, settings.BlockType().AttributeType(kind).ElementType())
		if len(r.mistakes) == mistakes {
			lists = append(lists, settings.WrittenList{Mode: merge.Modes()[i], At: content.DefRange, Dynamic: content != block, Arguments: arguments})
		}
	}
	return lists
}

// value is unknown wherever the argument needs a variable or a function.
func (r *blockReader) value(attribute *hcl.Attribute, ty cty.Type) cty.Value {
	value, diags := attribute.Expr.Value(r.constants)
	converted, err := convert.Convert(value, ty)
	switch {
	case err == nil && (!diags.HasErrors() || !converted.IsWhollyKnown()):
		return converted
	case !diags.HasErrors():
		r.refuse(attribute.Range, fmt.Sprintf("%s must be a %s", attribute.Name, ty.FriendlyName()), "Correct its value")
	}
	return cty.UnknownVal(ty)
}

func (r *blockReader) refuse(at hcl.Range, mistake, advice string) {
	r.mistakes = append(r.mistakes, &hcl.Diagnostic{Severity: hcl.DiagError, Subject: &at, Summary: mistake, Detail: advice})
}
