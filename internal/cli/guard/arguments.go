package guard

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/locate"
	"runshim/internal/tfconfig"
	"runshim/shim"
)

// Arguments holds the names of the arguments that each pinned provider takes.
// A provider that is absent is unknown.
type Arguments map[locate.Provider][]string

// known returns those of the names that the configuration's provider takes, or may take.
func (a Arguments) known(c Configuration, names []string) []string {
	taken, ok := a[tfconfig.Upstream(c.Source)]
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return ok && !slices.Contains(taken, name) })
}

// CheckArguments returns an error for each configuration whose sentence stands
// only on arguments that the pin lacks. A CLI drops those from an overridden block.
func (s Survey) CheckArguments(pinned Arguments) error {
	var faults []error
	for _, c := range s.Configurations {
		if names := c.sentenceArguments(); len(names) > 0 && len(pinned.known(c, names)) == 0 {
			faults = append(faults, fmt.Errorf("the guard is off for provider %s: the pinned version has no %s, so a run without runshim does not stop: %s, or run `runshim adopt`",
				c, strings.Join(names, " or "), s.repair()))
		}
	}
	return errors.Join(faults...)
}

// PinnedArguments asks each pinned upstream for its provider's arguments. One
// that cannot answer is left out: no plan runs with it either.
func PinnedArguments(ctx context.Context, repo locate.Repository) Arguments {
	arguments := Arguments{}
	for _, pin := range repo.Pins {
		binary, err := locate.Upstream(repo.Dir, filepath.Join(pin.Package.Dir, pin.Package.Provider.FileName()))
		if err != nil {
			continue
		}
		if names, err := shim.ProviderArguments(ctx, binary); err == nil {
			arguments[pin.Package.Provider] = names
		}
	}
	return arguments
}
