package main

import (
	"fmt"
	"regexp"
	"strings"

	"runshim/acctest/plantext"
)

var (
	// The resource's heading, and the lines that the CLI gives a sign.
	marked  = regexp.MustCompile(`^  # \S+ (will|must) |^\s*(-/\+|[-+~]) `)
	verdict = regexp.MustCompile(`(?m)^(Plan: .*|No changes\.)`)
)

// excerpt returns a plan's marked lines, and its verdict.
func excerpt(resources []plantext.Resource, output string) string {
	var lines []string
	for _, r := range resources {
		for _, line := range r.Lines {
			if marked.MatchString(line) {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(append(lines, "  "+verdict.FindString(output)), "\n") + "\n"
}

func count(changedLines int) string {
	if changedLines == 1 {
		return "1 changed line"
	}
	return fmt.Sprintf("%d changed lines", changedLines)
}
