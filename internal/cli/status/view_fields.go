package status

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"runshim/normalize"
)

// text returns the resource's address, and below that its fields.
func (r resource) text() string {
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
		if f.isImage && width(start+r.describe(f)) > screenWidth {
			f = withShortImages(f)
		}
		text += hanging(start, r.describe(f))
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

// repository matches an image up to its tag or digest.
var repository = regexp.MustCompile(`^(.*/)?[^:@]*`)

// withShortImages shortens hashes, and takes from the configured image the repository that it shares with the live one.
func withShortImages(f field) field {
	if f.Live != nil {
		f.Live = new(shortHashes.image(*f.Live, ""))
	}
	if f.Configured != nil {
		f.Configured = new(shortHashes.image(*f.Configured, ""))
		if own := repository.FindString(*f.Configured); f.Live != nil && own == repository.FindString(*f.Live) && own != *f.Configured {
			f.Configured = new("..." + strings.TrimPrefix(*f.Configured, own))
		}
	}
	return f
}

// describe returns a field's values, and its fate unless it is kept.
func (r resource) describe(f field) string {
	if f.Kept {
		return r.values(f)
	}
	text := cmp.Or(f.List, "no list") + ": the next apply reverts it"
	if r.Stops {
		text = cmp.Or(f.List, "no list") + ": an apply would revert it"
	}
	if f.Live != nil || f.Configured != nil || f.Sensitive || f.Withheld {
		text += " (" + r.values(f) + ")"
	}
	return text
}

func (r resource) values(f field) string {
	var parts []string
	switch {
	case !f.IsLive:
		parts = append(parts, "not live")
	case f.Live != nil && f.isImage && r.hasIdleImages():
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
