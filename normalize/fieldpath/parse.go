// Package fieldpath reads the attribute paths that users write, as in
// ignore_changes, and holds them to a resource's type.
package fieldpath

import (
	"regexp"
	"strconv"
	"strings"
)

// A Word is one part of an attribute path as the user wrote it.
type Word struct {
	Text string
	// Bracketed is true for [0], [app] and ["key"], and false after a dot.
	Bracketed bool
	// Quoted is true for ["key"].
	Quoted bool
}

// Words are an attribute path that has not been held to a type.
type Words []Word

var (
	firstWord = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*`)
	nextWord  = regexp.MustCompile(`^(?:\.([^.\[\]\s;="']+)|\["([^"]+)"\]|\[([^\[\]\s;="']+)\])`)
)

// Parse splits an attribute path, and reports whether it is well formed.
func Parse(text string) (Words, bool) {
	first := firstWord.FindString(text)
	words := Words{{Text: strings.ToLower(first)}}
	for text = text[len(first):]; text != ""; {
		match := nextWord.FindStringSubmatch(text)
		if match == nil {
			return nil, false
		}
		words = append(words, Word{match[1] + match[2] + match[3], match[1] == "", match[2] != ""})
		text = text[len(match[0]):]
	}
	return words, first != ""
}

// String returns the path as Parse reads it.
func (words Words) String() string {
	var path strings.Builder
	for _, word := range words {
		switch {
		case word.Quoted:
			path.WriteString(`["` + word.Text + `"]`)
		case word.Bracketed:
			path.WriteString("[" + word.Text + "]")
		default:
			path.WriteString("." + word.Text)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// Position returns the position in a list that the word spells, if it does.
func (w Word) Position() (int, bool) {
	position, err := strconv.Atoi(w.Text)
	return position, err == nil && position >= 0
}
