// Package suggest words the answer to a misspelt name.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Hint says which of the valid words given most likely stands for, if any is
// close, and lists them all. The plural names what they are: "rules".
func Hint(given, plural string, valid []string) string {
	list := fmt.Sprintf("The valid %s are %s.", plural, strings.Join(valid, ", "))
	if word, ok := Closest(given, valid); ok {
		return fmt.Sprintf("Did you mean %q? %s", word, list)
	}
	return list
}

// Closest returns the valid word that is fewest edits from given, provided
// that a slip of the hand explains the difference.
func Closest(given string, valid []string) (string, bool) {
	given = strings.ToLower(given)
	best, fewest := "", max(2, len(given)/3)+1
	for _, word := range valid {
		if len(given) > 2*len(word) {
			continue
		}
		if edits := levenshtein.Distance(given, strings.ToLower(word), nil); edits < fewest {
			best, fewest = word, edits
		}
	}
	return best, best != ""
}
