package migrate

import (
	"fmt"
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
)

// A Migration is what changes in one root module, and what does not.
type Migration struct {
	// Diff has its edits. That of a file which several root modules use is in the first one's.
	Diff string
	// Covered has a line for each resource with entries that need no new list.
	Covered []string
	// Left has a line for each resource and reason with entries that stay.
	Left []string
	// Cautions has a sentence for each way in which the result differs from what the user may expect.
	Cautions []string
	// Removes is true if any of the root module's resources loses an entry.
	Removes bool
	// Held says why the root module stays as it is, if it does.
	Held string
}

func (p *planner) describe(root *Root) *Migration {
	m := &Migration{Held: p.held[root]}
	if m.Held != "" {
		return m
	}
	for _, r := range root.resources {
		var covered []string
		for _, t := range p.moving(r) {
			if m.Removes = true; t.covered != "" {
				covered = append(covered, fmt.Sprintf("%s (%s)", t.entry, t.covered))
			}
		}
		if len(covered) > 0 {
			m.Covered = appendNew(m.Covered, r.address()+": "+strings.Join(covered, ", "))
		}
		m.Cautions = appendNew(m.Cautions, p.cautions(r)...)
		m.Left = appendNew(m.Left, p.left(r)...)
	}
	for _, address := range root.tree.MissingModules() {
		m.Left = appendNew(m.Left, address+": not read, because `init` has not fetched it")
	}
	return m
}

func (p *planner) cautions(r *resource) []string {
	var sentences []string
	fields := p.movingFields(r)
	isNamed := func(field merge.Field) bool {
		_, ok := p.homes[r].selector(r.resourceType(), field)
		return !ok
	}
	switch {
	case !slices.ContainsFunc(fields, isNamed):
	case isPattern(r.family):
		sentences = append(sentences, fmt.Sprintf("%s has a computed name, so its list will also cover any resource that is added later and fits %q.", r.address(), r.family))
	case r.scope.Parent != nil:
		sentences = append(sentences, fmt.Sprintf("%s is listed by name, because not every such resource has its entries. When you call that module again, add the new name.", r.address()))
	}
	if !slices.Contains(fields, cloudrun.All) {
		return sentences
	}
	if !isNamed(cloudrun.All) {
		sentences = append(sentences, "every such resource ignored all, so the list hides every edit to the next one too. Give it names if that is not meant.")
	}
	return append(sentences, fmt.Sprintf("%s ignored all. Its list leaves out name, location, project and Terraform's own options, such as deletion_protection. "+
		"If the plan changes one of those, put it in ignore_changes.", r.address()))
}

// left describes the resource's entries that stay, those with one reason together.
func (p *planner) left(r *resource) []string {
	var reasons, lines []string
	byReason := map[string][]entry{}
	for _, e := range r.entries {
		if reason := p.staying[e.at]; reason != "" {
			reasons, byReason[reason] = appendNew(reasons, reason), append(byReason[reason], e)
		}
	}
	for _, reason := range reasons {
		lines = append(lines, fmt.Sprintf("%s\n    Why: %s.", p.entriesLine(r, byReason[reason]), reason))
	}
	return lines
}

// entriesLine names some of a resource's entries, and where they stand.
func (p *planner) entriesLine(r *resource, entries []entry) string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.String()
	}
	at := entries[0].at
	return fmt.Sprintf("%s:%d: %s: %s", p.short(at.Filename), at.Start.Line, r.address(), strings.Join(names, ", "))
}
