package status

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"runshim/normalize"
)

// screenWidth is the number of columns that the text keeps to, unless one word is longer.
const screenWidth = 120

// text returns the resource's address, and below that its fields. Shorten abbreviates an image.
func (r Resource) text(shorten func(image string) string) string {
	nameWidth, listWidth := 0, len("no list")
	for _, f := range r.Fields {
		nameWidth = max(nameWidth, width(printable(f.Field)))
		if f.Kept {
			listWidth = max(listWidth, len(f.List))
		}
	}
	text := r.Address + "\n"
	for _, f := range r.Fields {
		start := fmt.Sprintf("  %-*s   ", nameWidth, printable(f.Field))
		if f.Kept {
			start += fmt.Sprintf("%-*s   ", listWidth, cmp.Or(f.List, "no list"))
		}
		text += hanging(start, r.describe(f, screenWidth-width(start), shorten))
	}
	if r.Deleted {
		text += "  It was deleted outside Terraform.\n"
	}
	if r.Replaced {
		text += "  The plan replaces it, and a replacement keeps nothing.\n"
	}
	switch r.stop {
	case normalize.StopSummary:
		text += "  A plan stops here, since it would undo a deploy. That error names the ways on.\n"
	case normalize.UntrustedSummary:
		text += "  A plan stops here, since it would leave an untrusted image. That error names the ways on.\n"
	}
	return text
}

// describe returns a field's values and fate. Images that need more room than there is are
// abbreviated, and the configured one loses the repository that it shares with the live one.
func (r Resource) describe(f Field, room int, shorten func(image string) string) string {
	if text := r.fateAndValues(f); width(text) <= room || !f.isImage {
		return text
	}
	if f.Live != nil && f.Configured != nil {
		if repository := repositoryOf(*f.Configured); repository == repositoryOf(*f.Live) && repository != *f.Configured {
			f.Configured = new("..." + strings.TrimPrefix(*f.Configured, repository))
		}
	}
	if f.Live != nil {
		f.Live = new(shorten(*f.Live))
	}
	if f.Configured != nil {
		f.Configured = new(shorten(*f.Configured))
	}
	return r.fateAndValues(f)
}

// repositoryOf returns an image without its tag or digest.
func repositoryOf(image string) string {
	name := strings.LastIndex(image, "/") + 1
	if end := strings.IndexAny(image[name:], ":@"); end >= 0 {
		return image[:name+end]
	}
	return image
}

func (r Resource) fateAndValues(f Field) string {
	values := f.values(r.idleImages)
	if f.Kept {
		return values
	}
	fate := "the next apply reverts it"
	if r.Stops {
		fate = "an apply would revert it"
	}
	text := cmp.Or(f.List, "no list") + ": " + fate
	if f.Live != nil || f.Configured != nil || f.Sensitive || f.Withheld {
		text += " (" + values + ")"
	}
	return text
}

func (f Field) values(idleImages bool) string {
	var parts []string
	switch {
	case !f.IsLive:
		parts = append(parts, "not live")
	case f.Live != nil && f.isImage && idleImages:
		parts = append(parts, printable(*f.Live)+" (not serving)")
	case f.Live != nil:
		parts = append(parts, printable(*f.Live))
	}
	switch {
	case !f.IsConfigured:
		parts = append(parts, "not configured")
	case f.Configured != nil:
		parts = append(parts, "configured "+printable(*f.Configured))
	case f.IsLive:
		parts = append(parts, "not as configured")
	}
	switch {
	case f.Sensitive:
		parts = append(parts, "sensitive")
	case f.Withheld && f.Live == nil:
		parts = append(parts, "value withheld")
	}
	return strings.Join(parts, ", ")
}

// hanging returns whole lines: start, and beside it a text that is wrapped to fit the screen.
func hanging(start, text string) string {
	const leastRoom = 40
	indent := strings.Repeat(" ", width(start))
	wrapped := wordwrap.WrapString(text, uint(max(screenWidth-len(indent), leastRoom)))
	return start + strings.ReplaceAll(wrapped, "\n", "\n"+indent) + "\n"
}

func width(text string) int { return utf8.RuneCountInString(text) }

// printable quotes a text that would be invisible, or would act on a terminal.
func printable(text string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
