package cloudrun

import (
	"slices"
	"strings"

	"runshim/normalize/value"
)

// A Notice is a warning or an error for the user. It holds no value, map key or
// variable's name. Its Summary is the same for every resource, so that Terraform
// folds many into one.
type Notice struct {
	Summary, Detail string
	// At is the attribute whose line Terraform should show, by position. It may be nil.
	At value.Path
}

// WarnOf returns a warning that lists paths between two sentences, each with the
// field that a list would name it by, or nil if there are none.
func (c Change) WarnOf(paths []value.Path, summary, before, after string) *Notice {
	if len(paths) == 0 {
		return nil
	}
	var lines []string
	for _, at := range paths {
		// An entry that the plan removes has a position only in the state.
		in := c.Next
		if len(in.ByPosition(at)) < len(at) {
			in = c.State
		}
		line := `  "` + string(c.FieldAt(at, false)) + `"`
		if described := in.Describe(at); !strings.Contains(line, described) {
			line += " (" + described + ")"
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return &Notice{Summary: summary, Detail: before + "\n\n" + strings.Join(lines, "\n") + "\n\n" + after}
}

// Notices returns the ones that are not nil.
func Notices(all ...*Notice) []Notice {
	var out []Notice
	for _, notice := range all {
		if notice != nil {
			out = append(out, *notice)
		}
	}
	return out
}
