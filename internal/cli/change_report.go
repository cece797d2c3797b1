package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/inspect"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
)

// A changeReport says what a command did to each pinned provider.
type changeReport struct {
	results  []install.Result
	notes    []string // paragraphs for standard output
	warnings []string // paragraphs for standard error
}

func (r changeReport) Print(stdout, stderr io.Writer) {
	var lines strings.Builder
	for _, result := range r.results {
		fmt.Fprintf(&lines, "%s: %s\n", result.Pin, result.Outcome)
	}
	for _, note := range r.notes {
		if lines.Len() > 0 {
			lines.WriteString("\n")
		}
		lines.WriteString(note + "\n")
	}
	_, _ = io.WriteString(stdout, lines.String())
	for _, warning := range r.warnings {
		_, _ = fmt.Fprintf(stderr, "\nWarning: %s\n", warning)
	}
}

func (r changeReport) has(outcomes ...install.Outcome) bool {
	return slices.ContainsFunc(r.results, func(result install.Result) bool { return slices.Contains(outcomes, result.Outcome) })
}

func (r *changeReport) adviseGuard(repo locate.Repository) {
	if advice := guardAdvice(repo); advice != "" {
		r.warnings = append(r.warnings, advice)
	}
}

// warnOfUpstreamAlone says what follows from taking runshim away.
func (r *changeReport) warnOfUpstreamAlone(repo locate.Repository) {
	survey := guard.Take(repo)
	if files := survey.Files(); len(files) > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("the guard in %s now stops every plan here. To plan with upstream alone, run `runshim require --remove`.",
			repo.Short(files[0])))
	}
	var blocks []string
	for _, block := range survey.Blocks() {
		blocks = append(blocks, fmt.Sprintf("%s:%d", repo.Relative(block.File.Path), block.DefRange.Start.Line))
	}
	if len(blocks) > 0 {
		r.warnings = append(r.warnings, "upstream alone refuses a runshim block, so every plan here now stops. To plan with upstream alone, the block must go too:\n  "+
			strings.Join(blocks, "\n  "))
	}
	found, _, err := inspect.Lists(repo, survey)
	lists := inspect.Descriptions(found)
	if err = errors.Join(err, survey.Root.Faults()); err != nil {
		lists = append(lists, "not all could be read: "+err.Error())
	}
	if len(lists) == 0 {
		r.notes = append(r.notes, "Found no ignore lists, so none has to move back to ignore_changes.")
		return
	}
	r.warnings = append(r.warnings, "upstream alone does not honour ignore lists, so the next apply may undo a deploy.\n"+
		"Move these to ignore_changes, or read the plan with care:\n  "+strings.Join(lists, "\n  "))
}

// warnOfOverrides tells of dev_overrides, which outrank whatever is installed.
func (r *changeReport) warnOfOverrides(repo locate.Repository) {
	config, err := tfcli.LoadConfig(tfcli.Choose(repo))
	if err != nil {
		return // the CLI reports its own configuration's faults
	}
	for _, pin := range repo.Pins {
		if dir, ok := config.Override(pin.Address); ok {
			r.warnings = append(r.warnings, fmt.Sprintf("dev_overrides in %s sends %s to %s, whatever is installed here.", config.InstallationFile, pin.Address, dir))
		}
	}
}
