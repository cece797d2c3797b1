package fieldpath

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzMatch holds Match to a regular expression.
func FuzzMatch(f *testing.F) {
	for _, seed := range [][2]string{{"a*a", "a"}, {"*", ""}, {"a*/b*", "ax/y/b"}, {"a.c", "abc"}, {"**a", "ba"}, {"a", "ab"}, {"*b*b", "b"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, name string) {
		expr, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`)
		if err == nil && utf8.ValidString(name) && Match(pattern, name) != expr.MatchString(name) {
			t.Fatalf("Match(%q, %q) = %v", pattern, name, Match(pattern, name))
		}
	})
}
