package lockfile

import (
	"regexp"
	"slices"
)

// trailer matches what follows a hash that is last on its line: a comma, and
// perhaps a comment, which is the first group and whose text is the second.
var trailer = regexp.MustCompile(`^[ \t]*,( # ([^\r\n]*))?[ \t]*\r?\n`)

// Note returns the text of the comment that follows a hash on its line, or "".
func (f File) Note(address Address, hash Hash) string {
	_, _, note := f.noteOf(address, hash)
	return note
}

// WithNote returns the file with another comment after a hash, or with none if
// note is empty. It changes nothing where the hash does not end a line.
func (f File) WithNote(address Address, hash Hash, note string) (File, error) {
	from, to, _ := f.noteOf(address, hash)
	if from < 0 {
		return f, nil
	}
	if note != "" {
		note = " # " + note
	}
	return Parse(f.path, slices.Concat(f.src[:from], []byte(note), f.src[to:]))
}

// noteOf returns where a hash's comment is or would be, or -1, and its text.
func (f File) noteOf(address Address, hash Hash) (from, to int, note string) {
	entry, _ := f.Entry(address)
	i := slices.Index(entry.Hashes, hash)
	if i < 0 {
		return -1, -1, ""
	}
	end := entry.spans[i].End.Byte
	match := trailer.FindSubmatch(f.src[end:])
	if match == nil {
		return -1, -1, ""
	}
	from = end + slices.Index(match[0], ',') + 1
	return from, from + len(match[1]), string(match[2])
}
