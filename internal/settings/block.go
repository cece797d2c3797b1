package settings

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/merge"
)

// BlockName is the name of runshim's block in a provider's configuration.
const BlockName = "runshim"

// The arguments that stand beside the lists. Only the provider block takes include.
const (
	DisableArgument = "disable"
	TrustedArgument = "trusted_images"
	IncludeArgument = "include"
)

var options = []string{DisableArgument, TrustedArgument, IncludeArgument}

// BlockType returns the block's type. A list of objects stands for nested blocks,
// and an argument is required unless the type makes it optional.
func BlockType() cty.Type {
	list := map[string]cty.Type{}
	for _, name := range listArguments {
		list[name] = argumentType(name)
	}
	optional := slices.DeleteFunc(slices.Clone(listArguments), func(name string) bool { return name == fieldsArgument })
	block := map[string]cty.Type{}
	for _, name := range options {
		block[name] = argumentType(name)
	}
	for _, mode := range merge.Modes() {
		block[mode.String()] = cty.List(cty.ObjectWithOptionalAttrs(list, optional))
	}
	return cty.ObjectWithOptionalAttrs(block, options)
}

func argumentType(name string) cty.Type {
	if name == labelsArgument {
		return cty.Map(cty.String)
	}
	return cty.List(cty.String)
}

// Description returns what the provider's schema says of the block or of a part of it.
func Description(name string) string { return descriptions[name] }

var descriptions = map[string]string{
	BlockName:       "Says which fields others may set. With this block, a run without runshim stops, and so does a plan that would undo a deploy.",
	"allow":         "Others may set what the configuration does not declare.",
	"share":         "The last writer wins.",
	"ignore":        "Others own these fields once the resource exists.",
	"enforce":       "The configuration wins, whatever other lists say.",
	DisableArgument: "Rules to switch off, as `runshim rules` names them.",
	TrustedArgument: "Patterns for the images that others may deploy. Each matches a whole image, with * for any run of characters.",
	IncludeArgument: "Files with more lists, by their paths from the root module. A missing one stops the run.",
	fieldsArgument:  `Fields such as "image" and "env.RELEASE_*", attribute paths, or "*".`,
	exceptArgument:  "Fields that this list leaves out.",
	namesArgument:   "Selects resources by name, with * for any run of characters. An empty list selects none.",
	typesArgument:   "Selects resources by type. Without it, the list is for Cloud Run's types. Only ignore takes others.",
	labelsArgument:  "Selects the resources that are configured with all of these labels. An empty map selects none.",
}

// WithBlock adds what the block of a configured provider says. A null value is a
// configuration without one. RUNSHIM_DISABLE=all leaves the block unread, so
// that it is a way out here too.
func (s Settings) WithBlock(block cty.Value) (Settings, error) {
	if block.IsNull() {
		return s, nil
	}
	if s = s.withEmptyBlock(); disablesAll(s.disabledByVariable) {
		return s, nil
	}
	if err := requireKnown(block); err != nil {
		return s, err
	}
	return s.withValue(block)
}

// withEmptyBlock warns if RUNSHIM_DISABLE switches lists off, since it may have been left set.
func (s Settings) withEmptyBlock() Settings {
	s.HasBlock = true
	if slices.ContainsFunc(merge.Modes(), func(mode merge.Mode) bool { return slices.Contains(s.disabledByVariable, mode.String()) }) {
		s.Warnings = append(slices.Clip(s.Warnings), "RUNSHIM_DISABLE switches lists off, so an apply may undo a deploy. Unset it unless that is meant.")
	}
	return s
}

// OfUnfinishedBlock returns the settings of a block and its files, for checking. Terraform
// validates a configuration before it knows the variables, so whatever is unknown
// is passed over.
func OfUnfinishedBlock(block cty.Value) (Settings, error) {
	// A mistake in the variable is reported when the provider is configured.
	if disabled, _ := rulesInVariable(); block.IsNull() || !block.IsKnown() || disablesAll(disabled) {
		return Settings{}, nil
	}
	return Settings{Dir: ".", HasBlock: true}.withValue(block)
}

func requireKnown(block cty.Value) error {
	return cty.Walk(block, func(path cty.Path, v cty.Value) (bool, error) {
		if v.IsKnown() {
			return true, nil
		}
		// That is as deep as a list's argument. Below it lie the user's keys.
		const deepest = 3
		where := place{path: slices.Concat(cty.GetAttrPath(BlockName), path[:min(len(path), deepest)])}
		return false, at(where, errors.New("this depends on a value that is known only after apply, and runshim needs its lists to plan. "+
			"Build it from variables, locals and constants, not from an attribute of a resource that is yet to be applied"))
	})
}

func (s Settings) withValue(block cty.Value) (Settings, error) {
	var src source
	root := cty.GetAttrPath(BlockName)
	var faults []error
	for _, name := range options {
		faults = append(faults, src.addOptionValue(name, block.GetAttr(name), place{path: root.GetAttr(name)}))
	}
	for _, mode := range merge.Modes() {
		lists := block.GetAttr(mode.String())
		if !lists.IsKnown() || lists.IsNull() {
			continue
		}
		for i, list := range lists.AsValueSlice() {
			placeOf := func(argument string) place {
				return place{path: root.GetAttr(mode.String()).IndexInt(i).GetAttr(argument)}
			}
			if list.IsKnown() {
				faults = append(faults, src.addValues(mode, place{}, list.AsValueMap(), placeOf))
			}
		}
	}
	s, err := s.withBlockSource(src)
	return s, errors.Join(append(faults, err)...)
}

func (s *source) addOptionValue(name string, v cty.Value, where place) error {
	if v.IsNull() {
		return nil
	}
	arg, err := argumentOf(v, where)
	if err != nil {
		return err
	}
	return s.addOption(name, arg)
}

// addValues checks one list of a provider block, and adds it if it is wholly known
// and selects something. A variable is often empty, so here an empty selector is
// no mistake. As anywhere in Terraform, an argument that is null is not set.
func (s *source) addValues(mode merge.Mode, where place, values map[string]cty.Value, placeOf func(argument string) place) error {
	if values[fieldsArgument].IsNull() {
		return at(placeOf(fieldsArgument), errors.New("fields is null: give a list, or [] for none"))
	}
	args, counts := arguments{}, true
	for _, name := range listArguments {
		if values[name].IsNull() {
			continue
		}
		var err error
		if args[name], err = argumentOf(values[name], placeOf(name)); err != nil {
			return err
		}
		counts = counts && !args[name].unfinished && (name == exceptArgument || !args.isEmpty(name))
	}
	list, err := s.check(mode, args)
	if list.File, list.Line = where.file, where.line; counts {
		s.lists = append(s.lists, list)
	}
	return err
}

// argumentOf reads a list or a map of strings.
func argumentOf(v cty.Value, where place) (argument, error) {
	arg := argument{place: where, unfinished: !v.IsWhollyKnown()}
	if !v.IsKnown() || v.IsNull() {
		return arg, nil
	}
	number := 0
	for key, element := range v.Elements() {
		number++
		e := entry{place: where, number: number}
		switch {
		case !element.IsKnown():
			continue
		case element.IsNull():
			return arg, at(where, errors.New("an entry is null: give it a value, or leave it out"))
		case key.Type() == cty.String:
			e.key = key.AsString()
		}
		e.text = element.AsString()
		arg.entries = append(arg.entries, e)
	}
	return arg, nil
}
