package owner

import (
	"regexp"
	"strings"
)

// A step is one part of an attribute path as the user wrote it.
type step struct {
	Text string
	// Bracketed is true for [0], [app] and ["key"], and false after a dot.
	Bracketed bool
}

var (
	quotedKey = regexp.MustCompile(`\["[^"]+"\]`)
	firstStep = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*`)
	nextStep  = regexp.MustCompile(`^(?:\.([^.\[\]]+)|\["([^"]+)"\]|\[([^"\[\]]+)\])`)
)

// parseSteps splits an attribute path, and reports whether it is well formed.
func parseSteps(text string) ([]step, bool) {
	first := firstStep.FindString(text)
	steps := []step{{Text: strings.ToLower(first)}}
	for text = text[len(first):]; text != ""; {
		match := nextStep.FindStringSubmatch(text)
		if match == nil {
			return nil, false
		}
		steps = append(steps, step{match[1] + match[2] + match[3], match[1] == ""})
		text = text[len(match[0]):]
	}
	return steps, first != ""
}
