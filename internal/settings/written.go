package settings

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/normalize/merge"
)

// WithWrittenBlock adds what a provider's runshim block says, for a command that
// reads the configuration and cannot evaluate it. Each constant entry is checked.
// A list is added, with its file and line, only if it is constant throughout and
// selects something.
func (s Settings) WithWrittenBlock(block *hcl.Block) (Settings, error) {
	s.HasBlock = true
	if disablesAll(s.disabledByVariable) {
		return s, nil
	}
	schema := &hcl.BodySchema{
		Attributes: optionSchemas(),
		Blocks:     append(listHeaders(), hcl.BlockHeaderSchema{Type: "dynamic", LabelNames: []string{"type"}}),
	}
	content, diags := block.Body.Content(schema)
	if diags.HasErrors() {
		return s, fromDiagnostics(diags)
	}
	var src source
	var faults []error
	for _, name := range options {
		faults = append(faults, src.addWrittenOption(content.Attributes[name]))
	}
	for _, list := range content.Blocks {
		if list.Type == "dynamic" {
			faults = append(faults, src.checkDynamic(list))
		} else {
			faults = append(faults, src.addWritten(list.Type, list))
		}
	}
	return s.with(src), errors.Join(faults...)
}

func (s *source) addWrittenOption(attr *hcl.Attribute) error {
	if attr == nil {
		return nil
	}
	value, err := constantsOf(attr)
	if err != nil {
		return err
	}
	return s.addOptionValue(attr.Name, value, lineOf(attr.Range))
}

func (s *source) addWritten(kind string, list *hcl.Block) error {
	mode, ok := modeNamed(kind)
	if !ok {
		return at(lineOf(list.DefRange), fmt.Errorf("%q is no kind of list: write one of %v", kind, merge.Modes()))
	}
	content, diags := list.Body.Content(listSchema())
	if diags.HasErrors() {
		return fromDiagnostics(diags)
	}
	values := map[string]cty.Value{}
	for name, attr := range content.Attributes {
		var err error
		if values[name], err = constantsOf(attr); err != nil {
			return err
		}
	}
	return s.addValues(mode, lineOf(list.DefRange), values, func(name string) place { return lineOf(content.Attributes[name].Range) })
}

// checkDynamic adds no list, since for_each may make any number of them.
func (s *source) checkDynamic(dynamic *hcl.Block) error {
	content, _, diags := dynamic.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "content"}}})
	if diags.HasErrors() {
		return fromDiagnostics(diags)
	}
	var made source
	for _, list := range content.Blocks {
		if err := made.addWritten(dynamic.Labels[0], list); err != nil {
			return err
		}
	}
	s.warnings, s.pending = append(s.warnings, made.warnings...), append(s.pending, made.pending...)
	return nil
}

// constantsOf returns an argument's value, which is unknown wherever it needs a
// variable or a function.
func constantsOf(attr *hcl.Attribute) (cty.Value, error) {
	ty := argumentType(attr.Name)
	// Without a context, the JSON syntax would take "${var.x}" for plain text.
	value, diags := attr.Expr.Value(&hcl.EvalContext{})
	converted, err := convert.Convert(value, ty)
	switch {
	case diags.HasErrors() && (err != nil || converted.IsWhollyKnown()):
		return cty.UnknownVal(ty), nil
	case err != nil:
		return cty.NilVal, at(lineOf(attr.Range), fmt.Errorf("%s must be a %s", attr.Name, ty.FriendlyName()))
	}
	return converted, nil
}
