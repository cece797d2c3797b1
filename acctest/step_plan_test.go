package acctest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"runshim/acctest/plantext"
)

func describe(resources ...plantext.Resource) string {
	var text strings.Builder
	for _, r := range resources {
		fmt.Fprintf(&text, "%s %s\n", r.Address, r.Action)
		for _, change := range r.Changes {
			fmt.Fprintf(&text, "    %s\n", change)
		}
	}
	return text.String()
}

// planned returns the named resources' parts of the last plan, and counts them as checked.
func (s step) planned(list string) []plantext.Resource {
	var resources []plantext.Resource
	for _, name := range s.names(list) {
		named := func(r plantext.Resource) bool { return strings.HasSuffix(r.Address, "."+name) }
		i := slices.IndexFunc(s.plan, named)
		if i < 0 {
			s.Fatalf("the plan does not change %s:\n%s", name, describe(s.plan...))
		}
		resources = append(resources, s.plan[i])
		if !s.negated {
			s.unchecked = slices.DeleteFunc(s.unchecked, named)
		}
	}
	return resources
}

// A pattern is "SIGN PATH" or "SIGN PATH = VALUE". PATH is the end of a change's path, and * matches anything.
type pattern string

func (p pattern) matches(change plantext.Change) bool {
	sign, rest, _ := strings.Cut(string(p), " ")
	// The CLI prints "-> null" after some removed values and not after others.
	const gone = " -> null"
	path, value, hasValue := strings.Cut(strings.TrimSuffix(rest, gone), " = ")
	glob := func(prefix, glob, text string) bool {
		return regexp.MustCompile(prefix + strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*") + "$").MatchString(text)
	}
	return glob("^", sign, change.Sign) && glob(`(^|\.)`, path, change.Path) &&
		(!hasValue || glob("^", value, change.Value) || glob("^", value+gone, change.Value))
}

func (s step) empty([]string) {
	if len(s.plan) > 0 || !strings.Contains(s.output, "No changes.") {
		s.Fatalf("the plan is not empty:\n%s", describe(s.plan...))
	}
}

func (s step) shows(args []string) {
	for _, r := range s.planned(args[0]) {
		for _, p := range args[1:] {
			switch found := slices.ContainsFunc(r.Changes, pattern(p).matches); {
			case found && s.negated:
				s.Fatalf("the plan shows %s:\n%s", p, describe(r))
			case !found && !s.negated:
				s.Fatalf("the plan does not show %s:\n%s", p, describe(r))
			}
		}
	}
}

func (s step) only(args []string) {
	s.shows(args)
	for _, r := range s.planned(args[0]) {
		if r.IsReplaced() {
			s.Fatalf("the plan replaces the resource:\n%s", describe(r))
		}
		for _, change := range r.Changes {
			if !slices.ContainsFunc(args[1:], func(p string) bool { return pattern(p).matches(change) }) {
				s.Fatalf("the plan also shows %s:\n%s", change, describe(r))
			}
		}
	}
}

func (s step) replaces(args []string) {
	for _, r := range s.planned(args[0]) {
		if r.IsReplaced() == s.negated {
			s.Fatalf("the wrong action:\n%s", describe(r))
		}
	}
}
