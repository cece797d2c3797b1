package rule

import (
	"slices"
	"strings"

	"runshim/normalize/model"
)

// WarnOf returns a warning that lists paths between two sentences, or the zero
// Warning if there are none.
func (c Change) WarnOf(paths []model.Path, summary, before, after string) Warning {
	if len(paths) == 0 {
		return Warning{}
	}
	var lines []string
	for _, at := range paths {
		// An entry that the plan removes has a position only in the state.
		in := c.Next
		if len(in.ByPosition(at)) < len(at) {
			in = c.State
		}
		if line := "  " + in.Describe(at); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return Warning{summary, before + "\n\n" + strings.Join(lines, "\n") + "\n\n" + after}
}
