// Package plantext reads a plan as the CLI prints it. A false diff is whatever
// a reviewer is shown, which the plan's JSON does not always tell: it has no
// notion of a block shown as removed and added again.
package plantext

import (
	"regexp"
	"strings"
)

// Resource is one resource's part of a plan.
type Resource struct {
	Address string
	// Action is the CLI's wording: "will be updated in-place", "must be replaced".
	Action string
	// Lines are the printed lines, from the heading to the closing brace.
	Lines []string
	// Changes are the lines marked as changed, but for those that only open a block of such lines.
	Changes []Change
}

// Change is a line marked as changed.
type Change struct {
	Sign  string // "+", "-" or "~"
	Path  string // the enclosing blocks and the name, joined by dots
	Value string // what follows "=", if anything does
}

func (c Change) String() string {
	if c.Value == "" {
		return c.Sign + " " + c.Path
	}
	return c.Sign + " " + c.Path + " = " + c.Value
}

var (
	heading = regexp.MustCompile(`^  # (\S+) ((?:will|must|is tainted)\b.*)$`)
	comment = regexp.MustCompile(`\s+# forces replacement$`)
	// A sign, then a name with or without a value, or a bare element of a list.
	entry = regexp.MustCompile(`^\s+(?:([-+~]) )?(?:"([^"]*)"\s+= (.*)|([a-z_0-9]+)(?:\s+= (.*)| (\{\}?))|(.*))$`)
)

// Parse returns the resources that a plan, or an apply, says it will act on.
func Parse(output string) []Resource {
	var resources []Resource
	open := false
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		if match := heading.FindStringSubmatch(line); match != nil {
			resources, open = append(resources, Resource{Address: match[1], Action: match[2]}), true
		}
		if !open {
			continue
		}
		r := &resources[len(resources)-1]
		r.Lines = append(r.Lines, line)
		if line == "    }" {
			r.Changes, open = changes(r.Lines), false
		}
	}
	return resources
}

// A block is a block, map or list that has been opened and not yet closed.
type block struct {
	Change
	changesBefore int
}

func changes(lines []string) []Change {
	var found []Change
	var stack []block
	for _, line := range lines {
		text := strings.TrimSpace(line)
		if !strings.HasPrefix(line, "      ") || text == "" || text[0] == '#' {
			continue
		}
		var parent block
		if len(stack) > 0 {
			parent = stack[len(stack)-1]
		}
		if strings.ContainsAny(text[:1], "}])") {
			stack = stack[:max(0, len(stack)-1)]
			if parent.Sign != "" && parent.changesBefore == len(found) {
				found = append(found, Change{Sign: parent.Sign, Path: parent.Path})
			}
			continue
		}
		match := entry.FindStringSubmatch(comment.ReplaceAllString(line, ""))
		change := Change{
			Sign:  match[1],
			Path:  strings.Trim(parent.Path+"."+match[2]+match[4], "."),
			Value: strings.TrimSuffix(match[3]+match[5]+match[6]+match[7], ","),
		}
		switch {
		case strings.HasSuffix(change.Value, "{"), strings.HasSuffix(change.Value, "["), strings.HasSuffix(change.Value, "("):
			stack = append(stack, block{change, len(found)})
		case change.Sign != "":
			found = append(found, change)
		}
	}
	return found
}

// IsUpdate reports whether the resource is changed in place or replaced, not
// created, imported as it is, read or destroyed.
func (r Resource) IsUpdate() bool { return strings.Contains(r.Action, "updated") || r.IsReplaced() }

// IsReplaced reports whether the resource is destroyed and created again.
func (r Resource) IsReplaced() bool { return strings.Contains(r.Action, "replaced") }
