package status

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
)

type outcome = job.Outcome[report]

// printText prints the fleet of all root modules first, so that it can be taken in at once.
// Their fields follow, and last comes what needs attention.
func printText(cmd *cobra.Command, outcomes []outcome) error {
	layout := layoutFor(outcomes)
	for _, o := range outcomes {
		if len(o.Report.fleet()) == 0 {
			continue
		}
		if job.IsRecursive(cmd) {
			cmd.Printf("==> %s\n", o.Path)
		}
		cmd.Println(layout.table(o.Report))
	}
	err := job.PrintOutcomes(cmd, outcomes)
	if !job.IsRecursive(cmd) && anyResource(outcomes, resource.differs) {
		cmd.Println()
	}
	cmd.Print(verdict(outcomes))
	return err
}

// Print writes the fields and the warnings.
func (r report) Print(stdout, stderr io.Writer) {
	for _, res := range r.resources {
		if res.differs() {
			_, _ = io.WriteString(stdout, res.text())
		}
	}
	job.PrintWarnings(stderr, r.warnings)
}

func anyResource(outcomes []outcome, holds func(resource) bool) bool {
	return slices.ContainsFunc(outcomes, func(o outcome) bool { return slices.ContainsFunc(o.Report.resources, holds) })
}

// verdict returns the closing lines. They vouch for nothing if a root module has failed.
func verdict(outcomes []outcome) string {
	differs := anyResource(outcomes, resource.differs)
	unapplied := slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Report.unapplied })
	found := "Found no difference between what is live and the configuration"
	if differs {
		found = "All is ready, and the next apply keeps every difference shown"
	}
	switch {
	case anyResource(outcomes, resource.needsAttention):
		return attentionList(outcomes)
	case slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Err != nil }):
		return ""
	case slices.ContainsFunc(outcomes, func(o outcome) bool { return len(o.Report.warnings) > 0 }):
		return found + ", but see the warnings.\n"
	case anyResource(outcomes, resource.hasIdleImages):
		return "All is ready, but not every template's image is serving.\n"
	case unapplied && differs:
		return found + ". The configuration also has edits that are not applied yet.\n"
	case unapplied:
		return "Nobody has changed what is live, but the configuration has edits that are not applied yet.\n"
	case differs:
		return found + ".\n"
	}
	return "What is live is what the configuration says.\n"
}

func attentionList(outcomes []outcome) string {
	var lines []string
	for _, o := range outcomes {
		labels := labelsOf(o.Report.fleet())
		for _, res := range o.Report.resources {
			name := cmp.Or(labels[res.Address], res.Address)
			if o.Path != "." {
				name = o.Path + ": " + name
			}
			var texts []string
			for _, p := range res.problems() {
				texts = append(texts, p.text)
			}
			if len(texts) > 0 {
				lines = append(lines, hanging("  "+name+": ", strings.Join(texts, ", ")))
			}
		}
	}
	if len(lines) == 1 {
		return "1 resource needs attention:\n" + lines[0]
	}
	return fmt.Sprintf("%d resources need attention:\n%s", len(lines), strings.Join(lines, ""))
}

// screenWidth is the number of columns that the text keeps to, unless one word is longer.
const screenWidth = 120

// hanging returns whole lines: start, and beside it a text that is wrapped to fit the screen.
// A start that leaves too little room for the text gets a line of its own.
func hanging(start, text string) string {
	const leastRoom = 40
	indent := strings.Repeat(" ", width(start))
	if screenWidth-len(indent) < min(leastRoom, width(text)) {
		return strings.TrimRight(start, " ") + "\n" + hanging(noteIndent, text)
	}
	return start + strings.ReplaceAll(wordwrap.WrapString(text, uint(screenWidth-len(indent))), "\n", "\n"+indent) + "\n"
}

// noteIndent starts a line that belongs to the one above.
const noteIndent = "      "

func width(text string) int { return utf8.RuneCountInString(text) }

// printable quotes a text that would be invisible, or would act on a terminal.
func printable(text string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
