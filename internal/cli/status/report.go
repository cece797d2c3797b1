package status

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Report is what differs in one root module.
type Report struct {
	// Resources are those that differ, by address.
	Resources []Resource `json:"resources"`
	Warnings  []string   `json:"warnings"`

	// unapplied is set if the plan has more to do to a Cloud Run resource than Resources says.
	unapplied bool
}

// A Resource is one whose live object is not as configured.
type Resource struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	// Deleted is set if the object is gone, and Replaced if the next apply replaces it.
	Deleted  bool `json:"deleted"`
	Replaced bool `json:"replaced"`
	// Stops is set if a plan is an error, because it would undo a deploy.
	Stops  bool    `json:"stops"`
	Fields []Field `json:"fields"`
}

// A Field is one difference.
type Field struct {
	// Field is valid in a list.
	Field string `json:"field"`
	// List is the kind of list that covers the field, or "".
	List string `json:"list"`
	// Kept says whether the next apply leaves the live value alone.
	Kept         bool `json:"kept"`
	IsLive       bool `json:"is_live"`
	IsConfigured bool `json:"is_configured"`
	// Sensitive is set if the values are, or may be, sensitive.
	Sensitive bool `json:"sensitive"`
	// Live and Configured are nil where there is no value, or it is not shown.
	Live       *string `json:"live,omitempty"`
	Configured *string `json:"configured,omitempty"`
}

func (f Field) equal(other Field) bool { return reflect.DeepEqual(f, other) }

// String returns the report for people.
func (r Report) String() string {
	switch {
	case len(r.Resources) > 0:
	case len(r.Warnings) > 0:
		return "Found no difference between what is live and the configuration, but see the warnings.\n"
	case r.unapplied:
		return "Nobody has changed what is live, but the configuration has edits that are not applied yet.\n"
	default:
		return "What is live is what the configuration says.\n"
	}
	var text strings.Builder
	for _, resource := range r.Resources {
		text.WriteString(resource.String())
	}
	return text.String()
}

func (r Resource) String() string {
	lines := []string{r.Address}
	width := 0
	for _, f := range r.Fields {
		width = max(width, utf8.RuneCountInString(printable(f.Field)))
	}
	for _, f := range r.Fields {
		lines = append(lines, fmt.Sprintf("%-*s   %s", width, printable(f.Field), f.describe(r.Stops)))
	}
	if r.Deleted {
		lines = append(lines, "It was deleted outside Terraform.")
	}
	if r.Replaced {
		lines = append(lines, "The plan replaces it, and a replacement keeps nothing.")
	}
	if r.Stops {
		lines = append(lines, "A plan stops here, since it would undo a deploy. That error names the ways on.")
	}
	return strings.Join(lines, "\n  ") + "\n"
}

func (f Field) describe(planStops bool) string {
	if f.Kept {
		return fmt.Sprintf("%-7s   %s", cmp.Or(f.List, "no list"), f.values())
	}
	fate := "the next apply reverts it"
	if planStops {
		fate = "an apply would revert it"
	}
	text := cmp.Or(f.List, "no list") + ": " + fate
	if f.Live != nil || f.Configured != nil || f.Sensitive {
		text += " (" + f.values() + ")"
	}
	return text
}

func (f Field) values() string {
	var parts []string
	switch {
	case !f.IsLive:
		parts = append(parts, "not live")
	case f.Live != nil:
		parts = append(parts, printable(*f.Live))
	}
	switch {
	case !f.IsConfigured:
		parts = append(parts, "not configured")
	case f.Configured != nil:
		parts = append(parts, "configured "+printable(*f.Configured))
	case f.IsLive:
		parts = append(parts, "not as configured")
	}
	if f.Sensitive {
		parts = append(parts, "sensitive")
	}
	return strings.Join(parts, ", ")
}

// printable quotes a text that would be invisible, or would act on a terminal.
func printable(text string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
