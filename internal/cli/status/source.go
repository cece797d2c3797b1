package status

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/tfconfig"
)

// A source is what the configuration's files tell of what is sensitive.
type source struct {
	// words are the identifiers and strings, but for those inside a call of sensitive. One
	// secret marks a whole set of variables, and these words tell which names in it are no secret.
	words set
	// mayMark is false if every file was read, and none could make a value sensitive.
	mayMark bool
}

func readSource(root *tfconfig.Node) source {
	s := source{words: set{}}
	files := map[*tfconfig.File]bool{}
	for _, module := range root.All() {
		s.mayMark = s.mayMark || module.Missing || len(module.Files) == 0
		for _, file := range module.Files {
			files[file] = true
		}
	}
	for file := range files {
		// A template file can call any function.
		s.mayMark = s.mayMark || file.Err != nil || bytes.Contains(file.Source, []byte("sensitive")) || bytes.Contains(file.Source, []byte("templatefile"))
		s.words.add(wordsOf(file)...)
	}
	return s
}

func wordsOf(file *tfconfig.File) []string {
	var words []string
	tokens, _ := hclsyntax.LexConfig(file.Source, file.Path, hcl.InitialPos) // a word that is missed is only hidden
	depth := 0
	for i, token := range tokens {
		switch {
		case token.Type == hclsyntax.TokenOParen && (depth > 0 || i > 0 && string(tokens[i-1].Bytes) == "sensitive"):
			depth++
		case token.Type == hclsyntax.TokenCParen && depth > 0:
			depth--
		case depth == 0 && (token.Type == hclsyntax.TokenIdent || token.Type == hclsyntax.TokenQuotedLit):
			words = append(words, string(token.Bytes))
		}
	}
	return words
}
