package status

import (
	"regexp"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/tfconfig"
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

// writtenWords returns the identifiers and strings in configuration files, but for
// those inside a call of sensitive. One secret marks a whole set of variables, and
// these words tell which names in it are no secret.
func writtenWords(root *tfconfig.Node) map[string]bool {
	words := map[string]bool{}
	files := map[*tfconfig.File]bool{}
	for _, module := range root.All() {
		for _, file := range module.Files {
			files[file] = true
		}
	}
	for file := range files {
		tokens, _ := hclsyntax.LexConfig(file.Source, file.Path, hcl.InitialPos) // a word that is missed is only hidden
		depth := 0
		for i, token := range tokens {
			switch {
			case token.Type == hclsyntax.TokenOParen && (depth > 0 || i > 0 && string(tokens[i-1].Bytes) == "sensitive"):
				depth++
			case token.Type == hclsyntax.TokenCParen && depth > 0:
				depth--
			case depth == 0 && (token.Type == hclsyntax.TokenIdent || token.Type == hclsyntax.TokenQuotedLit):
				words[string(token.Bytes)] = true
			}
		}
	}
	return words
}
