package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A place is where something is written: a line of a file, or else a path in the
// provider's configuration, since a provider is told nothing of files.
type place struct {
	file string
	line int
	path cty.Path
}

func lineOf(r hcl.Range) place { return place{file: r.Filename, line: r.Start.Line} }

func (p place) String() string {
	if p.path == nil {
		return fmt.Sprintf("%s:%d", p.file, p.line)
	}
	var text strings.Builder
	for _, step := range p.path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text.WriteString("." + step.Name)
		case cty.IndexStep:
			fmt.Fprintf(&text, "[%v]", step.Key.AsBigFloat())
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// A placedError is a mistake at a place.
type placedError struct {
	place place
	cause error
}

func at(where place, cause error) error { return placedError{where, cause} }

func (e placedError) Error() string { return fmt.Sprintf("%s: %s", e.place, e.cause) }
func (e placedError) Unwrap() error { return e.cause }

// PathInBlock returns where the provider's configuration has the first mistake
// that an error tells of, or nil if that is elsewhere.
func PathInBlock(err error) cty.Path {
	placed, _ := errors.AsType[placedError](err)
	return placed.place.path
}

// FromDiagnostics returns an error for each of HCL's, with its file and line, or nil.
func FromDiagnostics(diags hcl.Diagnostics) error {
	var errs []error
	for _, d := range diags {
		errs = append(errs, at(lineOf(*d.Subject), fmt.Errorf("%s. %s", d.Summary, d.Detail)))
	}
	return errors.Join(errs...)
}
