package status

import (
	"regexp"
	"strconv"
)

var (
	// namedWord matches an entry such as env.NAME.
	namedWord = regexp.MustCompile(`^(env|image|label|annotation|volume)\.(.+)$`)
	// bracketed matches a key or an entry's name in an attribute path, but no position.
	bracketed = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*"|[^"\]]*[^"\]0-9][^"\]]*)\]`)
)

// withoutNames returns a list's entry with * for each name or key that is to be hidden.
func withoutNames(entry string, hide func(name string) bool) string {
	if parts := namedWord.FindStringSubmatch(entry); parts != nil {
		if hide(parts[2]) {
			return parts[1] + ".*"
		}
		return entry
	}
	return bracketed.ReplaceAllStringFunc(entry, func(step string) string {
		name := step[1 : len(step)-1]
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		if hide(name) {
			return `["*"]`
		}
		return step
	})
}
