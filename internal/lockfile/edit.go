package lockfile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The edits splice bytes, because hclwrite reformats the whole file on output.

var (
	// endsLine matches what follows a list element that is last on its line.
	endsLine = regexp.MustCompile(`^[ \t]*,[ \t]*(?:(?:#|//)[^\n]*)?\r?\n`)
	// endsBareLine is endsLine without a comment of the user's.
	endsBareLine = regexp.MustCompile(`^[ \t]*,(?: # runshim \S+ \w+)?[ \t]*\r?\n`)
)

// With returns the file with hash among the provider's hashes, in sorted
// position and in the layout of its neighbours. Without undoes it exactly. A
// provider that already accepts the hash is left alone.
func (f File) With(address Address, hash Hash) (File, error) {
	entry, ok := f.Entry(address)
	if !ok {
		return File{}, fmt.Errorf("%s has no entry for %s", f.path, address)
	}
	if entry.Accepts(hash) {
		return f, nil
	}
	text := strconv.Quote(string(hash))

	if i := slices.IndexFunc(entry.Hashes, func(h Hash) bool { return h > hash }); i >= 0 {
		next := entry.spans[i].Start.Byte
		if indent, first := f.indent(next); first {
			return f.insert(next, text+","+f.lineBreakBefore(next-len(indent))+indent)
		}
		return f.insert(next, text+", ")
	}

	last := entry.spans[len(entry.spans)-1]
	indent, first := f.indent(last.Start.Byte)
	if rest := endsLine.Find(f.src[last.End.Byte:]); first && rest != nil {
		at := last.End.Byte + len(rest)
		return f.insert(at, indent+text+","+f.lineBreakBefore(at))
	}
	return f.insert(last.End.Byte, ", "+text)
}

// Without returns the file with every mention of hash gone from the provider's
// hashes. The user's comments stay.
func (f File) Without(address Address, hash Hash) (File, error) {
	entry, _ := f.Entry(address)
	i := slices.Index(entry.Hashes, hash)
	if i < 0 {
		return f, nil
	}
	edited, err := Parse(f.path, f.cut(entry, i))
	if err != nil {
		return File{}, err
	}
	return edited.Without(address, hash)
}

// cut returns the file's bytes less an entry's i-th hash and one comma.
func (f File) cut(entry Entry, i int) []byte {
	from, to := entry.spans[i].Start.Byte, entry.spans[i].End.Byte
	before, after := f.src[:from], f.src[to:]
	indent, first := f.indent(from)
	if rest := endsBareLine.Find(after); first && rest != nil {
		return slices.Concat(before[:from-len(indent)], after[len(rest):])
	}
	if i > 0 && i == len(entry.spans)-1 && string(before[entry.spans[i-1].End.Byte:]) == ", " {
		return slices.Concat(before[:from-len(", ")], after)
	}
	comma := leadingComma(after)
	if comma < 0 {
		return slices.Concat(before, after)
	}
	return slices.Concat(before, after[:comma], bytes.TrimPrefix(after[comma+1:], []byte(" ")))
}

// leadingComma returns the offset of a comma that only blanks and comments
// precede, or -1.
func leadingComma(src []byte) int {
	tokens, _ := hclsyntax.LexExpression(src, "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComma {
			return token.Range.Start.Byte
		}
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			break
		}
	}
	return -1
}

// indent returns the blanks before offset, if nothing else precedes it on its line.
func (f File) indent(offset int) (string, bool) {
	before := f.src[bytes.LastIndexByte(f.src[:offset], '\n')+1 : offset]
	return string(before), len(bytes.Trim(before, " \t")) == 0
}

func (f File) lineBreakBefore(lineStart int) string {
	if bytes.HasSuffix(f.src[:lineStart], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (f File) insert(at int, text string) (File, error) {
	return Parse(f.path, slices.Concat(f.src[:at], []byte(text), f.src[at:]))
}
