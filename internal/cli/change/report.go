// Package change is the view of the commands that put runshim into a root module, or take it out.
package change

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runshim/internal/cli/inspect"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// A Report says what a command did to each pinned provider.
type Report struct {
	Results  []install.Result
	Notes    []string // paragraphs for standard output
	Warnings []string // paragraphs for standard error
}

// Print writes a line for each provider, and then the notes and warnings.
func (r Report) Print(stdout, stderr io.Writer) {
	var lines strings.Builder
	for _, result := range r.Results {
		fmt.Fprintf(&lines, "%s: %s\n", result.Pin, result.Outcome)
	}
	for _, note := range r.Notes {
		if lines.Len() > 0 {
			lines.WriteString("\n")
		}
		lines.WriteString(note + "\n")
	}
	_, _ = io.WriteString(stdout, lines.String())
	for _, warning := range r.Warnings {
		_, _ = fmt.Fprintf(stderr, "\nWarning: %s\n", warning)
	}
}

// Has reports whether any provider had one of the outcomes.
func (r Report) Has(outcomes ...install.Outcome) bool {
	return slices.ContainsFunc(r.Results, func(result install.Result) bool { return slices.Contains(outcomes, result.Outcome) })
}

// WarnOfUpstreamAlone says what follows from taking runshim away.
func (r *Report) WarnOfUpstreamAlone(survey tfconfig.Survey) {
	var blocks []string
	for _, c := range survey.WithBlocks() {
		block, _ := c.Runshim()
		blocks = append(blocks, fmt.Sprintf("%s:%d", survey.Repo.Relative(block.File.Path), block.DefRange.Start.Line))
	}
	if len(blocks) > 0 {
		r.Warnings = append(r.Warnings, "upstream alone refuses a runshim block, so every plan here now stops. To plan with upstream alone, the block must go too:\n  "+
			strings.Join(blocks, "\n  "))
	}
	found, _, err := inspect.Lists(survey)
	lists := inspect.Descriptions(found)
	if err = errors.Join(err, survey.Root.Faults()); err != nil {
		lists = append(lists, "not all could be read: "+err.Error())
	}
	if len(lists) == 0 {
		r.Notes = append(r.Notes, "Found no ignore lists, so none has to move back to ignore_changes.")
		return
	}
	r.Warnings = append(r.Warnings, "upstream alone does not honour ignore lists, so the next apply may undo a deploy.\n"+
		"Move these to ignore_changes, or read the plan with care:\n  "+strings.Join(lists, "\n  "))
}

// WarnOfOverrides tells of dev_overrides, which outrank whatever is installed.
func (r *Report) WarnOfOverrides(repo locate.Repository) {
	config, err := tfcli.LoadConfig(tfcli.Choose(repo))
	if err != nil {
		return // the CLI reports its own configuration's faults
	}
	for _, pin := range repo.Pins {
		if dir, ok := config.Override(pin.Address); ok {
			r.Warnings = append(r.Warnings, fmt.Sprintf("dev_overrides in %s sends %s to %s, whatever is installed here.", config.InstallationFile, pin.Address, dir))
		}
	}
}
