package status

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
)

type outcome = job.Outcome[Report]

// printText prints the fleet of all root modules first, so that it can be taken in at once.
// Their fields follow, and last comes what needs attention.
func printText(cmd *cobra.Command, outcomes []outcome) error {
	var reports []Report
	for _, o := range outcomes {
		reports = append(reports, o.Report)
	}
	layout := layoutFor(reports)
	for i, o := range outcomes {
		outcomes[i].Report.short = layout.short
		if len(o.Report.Fleet) == 0 {
			continue
		}
		if job.IsRecursive(cmd) {
			cmd.Printf("==> %s\n", o.Path)
		}
		cmd.Println(layout.table(o.Report))
	}
	err := job.PrintOutcomes(cmd, outcomes)
	if !job.IsRecursive(cmd) && len(reports[0].Resources) > 0 {
		cmd.Println()
	}
	cmd.Print(verdict(outcomes))
	return err
}

// Print writes the fields and the warnings.
func (r Report) Print(stdout, stderr io.Writer) {
	registry := commonRegistry(r.Fleet)
	shorten := func(image string) string { return max(r.short, shortHashes).image(image, registry) }
	for _, resource := range r.Resources {
		_, _ = io.WriteString(stdout, resource.text(shorten))
	}
	job.PrintWarnings(stderr, r.Warnings)
}

// verdict returns the closing lines. They vouch for nothing if a root module has failed.
func verdict(outcomes []outcome) string {
	anyOutcome := func(holds func(outcome) bool) bool { return slices.ContainsFunc(outcomes, holds) }
	differs := anyOutcome(func(o outcome) bool { return len(o.Report.Resources) > 0 })
	found := "Found no difference between what is live and the configuration"
	if differs {
		found = "All is ready, and the next apply keeps every difference shown"
	}
	switch {
	case anyOutcome(needsAttention):
		return attentionList(outcomes)
	case anyOutcome(func(o outcome) bool { return o.Err != nil }):
		return ""
	case anyOutcome(func(o outcome) bool { return len(o.Report.Warnings) > 0 }):
		return found + ", but see the warnings.\n"
	case anyOutcome(func(o outcome) bool { return o.Report.hasIdleImages() }):
		return "All is ready, but not every template's image is serving.\n"
	case anyOutcome(func(o outcome) bool { return o.Report.unapplied }) && differs:
		return found + ". The configuration also has edits that are not applied yet.\n"
	case anyOutcome(func(o outcome) bool { return o.Report.unapplied }):
		return "Nobody has changed what is live, but the configuration has edits that are not applied yet.\n"
	case differs:
		return found + ".\n"
	}
	return "What is live is what the configuration says.\n"
}

func needsAttention(o outcome) bool { return len(o.Report.Attention) > 0 }

func (r Report) hasIdleImages() bool {
	return slices.ContainsFunc(r.Fleet, func(m Member) bool { return !m.ImagesServe })
}

var problemTexts = map[Problem]string{
	Deleted: "deleted outside Terraform", NotReady: "not ready", Untrusted: "untrusted image", Stops: "a plan stops",
	Tainted: "tainted", Drifted: "drift that nothing keeps", Unexamined: "changes that were not examined",
}

func attentionList(outcomes []outcome) string {
	var lines []string
	for _, o := range outcomes {
		labels := labelsOf(o.Report.Fleet)
		for _, a := range o.Report.Attention {
			name, isMember := labels[a.Address]
			if !isMember {
				name = a.Address
			}
			if o.Path != "." {
				name = o.Path + ": " + name
			}
			var problems []string
			for _, problem := range a.Problems {
				problems = append(problems, problemTexts[problem])
			}
			lines = append(lines, hanging("  "+name+": ", strings.Join(problems, ", ")))
		}
	}
	if len(lines) == 1 {
		return "1 resource needs attention:\n" + lines[0]
	}
	return fmt.Sprintf("%d resources need attention:\n%s", len(lines), strings.Join(lines, ""))
}
