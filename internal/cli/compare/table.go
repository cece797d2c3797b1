package compare

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Print writes the report and its warnings. Where a plan has failed there is none.
func (r *Report) Print(stdout, stderr io.Writer) {
	if r == nil {
		return
	}
	_, _ = io.WriteString(stdout, r.String())
	for _, warning := range r.Warnings {
		_, _ = fmt.Fprintf(stderr, "\nWarning: %s: %s\n", warning.Address, warning.Text)
	}
}

// String returns the report for people: a table, what vanished, and a total.
func (r *Report) String() string {
	if len(r.Resources) == 0 {
		return "No resource changes, with or without runshim.\n"
	}
	var out, vanished strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "RESOURCE\tUPSTREAM\tRUNSHIM\tRESULT\tRULES")
	for _, resource := range r.Resources {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			resource.Address, resource.Upstream, resource.Runshim, resource.result(), cmp.Or(strings.Join(resource.Rules, ", "), "-"))
		if len(resource.Vanished) > 0 {
			fmt.Fprintf(&vanished, "  %s: %s\n", resource.Address, strings.Join(resource.Vanished, ", "))
		}
	}
	_ = table.Flush()
	if vanished.Len() > 0 {
		out.WriteString("\nChanges vanished from:\n" + vanished.String())
	}
	return out.String() + "\n" + r.Total.String() + "\n"
}

// result is the verdict for people, to whom an update is not the same as none.
func (r Resource) result() string {
	if r.onlySavesRecord() {
		return "saves record"
	}
	return string(r.Verdict)
}

func (p Planned) String() string {
	switch {
	case p.RecordOnly:
		return string(p.Action) + " (record only)"
	case p.Changes == 0:
		return string(p.Action)
	case p.Changes == 1:
		return string(p.Action) + " (1 change)"
	default:
		return fmt.Sprintf("%s (%d changes)", p.Action, p.Changes)
	}
}

func (t Total) String() string {
	verdicts := fmt.Sprintf("%d gone, %d smaller, %d same", t.Gone, t.Smaller, t.Same-t.saving)
	if t.Different > 0 {
		verdicts += fmt.Sprintf(", %d different", t.Different)
	}
	text := fmt.Sprintf("Resources that change: %d with upstream, %d with runshim (%s).", t.Upstream, t.Runshim, verdicts)
	if t.RecordOnly > 0 {
		text += fmt.Sprintf("\nUpdates that only save runshim's record, and write nothing to Cloud Run: %d.", t.RecordOnly)
	}
	return text
}
