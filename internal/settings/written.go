package settings

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/merge"
)

// A WrittenBlock is a runshim block as a command reads it, which cannot evaluate the configuration.
type WrittenBlock struct {
	// Options holds the arguments that stand beside the lists, by name.
	Options map[string]WrittenArgument
	Lists   []WrittenList
}

// A WrittenList is a list in a WrittenBlock, or the content of a dynamic one.
type WrittenList struct {
	Mode      merge.Mode
	At        hcl.Range
	Dynamic   bool
	Arguments map[string]WrittenArgument
}

// A WrittenArgument is an argument in a WrittenBlock.
type WrittenArgument struct {
	// Value has the type that BlockType gives it. It is unknown wherever it needs a variable or a function.
	Value cty.Value
	At    hcl.Range
	// Source is the expression as the file has it.
	Source string
}

// WithWrittenBlock is WithBlock for a command. Each constant entry is checked. A list
// is added, with its file and line, only if it is constant throughout and selects something.
func (s Settings) WithWrittenBlock(block WrittenBlock) (Settings, error) {
	if s = s.withEmptyBlock(); disablesAll(s.disabledByVariable) {
		return s, nil
	}
	var src source
	var faults []error
	for _, name := range options {
		if option, set := block.Options[name]; set {
			faults = append(faults, src.addOptionValue(name, option.Value, lineOf(option.At)))
		}
	}
	for _, list := range block.Lists {
		values := map[string]cty.Value{}
		for name, arg := range list.Arguments {
			values[name] = arg.Value
		}
		before := src.lists
		faults = append(faults, src.addValues(list.Mode, lineOf(list.At), values, func(name string) place { return lineOf(list.Arguments[name].At) }))
		if list.Dynamic {
			src.lists = before // for_each may make any number of them
		}
	}
	s, err := s.withBlockSource(src)
	return s, errors.Join(append(faults, err)...)
}
