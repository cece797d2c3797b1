package status

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// A censor decides what may be shown of one live object. Terraform marks positions,
// and a pipeline moves and rotates what is at them. So a value is shown only if
// the configuration, the refreshed state and the saved state all leave it unmarked.
type censor struct {
	secrets
	shape *cloudrun.Shape
	// refreshes lead from the saved state to the live object, if those differ, and plans from there
	// to the planned state. They are those of every resource that manages the object.
	refreshes, plans []change
}

func censorsOf(known secrets, plans, refreshes []tfcli.ResourceChange) map[object]censor {
	censors := map[object]censor{}
	for _, r := range plans {
		others := censors[objectOf(r)].plans
		censors[objectOf(r)] = censor{known, cloudrun.ShapeOf(r.Type, nil), nil, append(others, newChange(r.Change))}
	}
	for _, r := range refreshes {
		if c, exists := censors[objectOf(r)]; exists && r.Mode == "managed" && r.Deposed == "" {
			c.refreshes = append(c.refreshes, newChange(r.Change))
			censors[objectOf(r)] = c
		}
	}
	return censors
}

// versions returns the object as it was saved, as it is, and as it is planned.
func (c censor) versions() []marked {
	var all []marked
	for _, change := range slices.Concat(c.refreshes, c.plans) {
		all = append(all, change.before, change.after)
	}
	return all
}

// A secrecy says what is known of a value. What only may be sensitive is withheld, but not called so.
type secrecy int

const (
	public secrecy = iota
	maybeSensitive
	sensitive
)

// fields returns images first, and the rest by name. It sorts what is shown, so
// the order says nothing of a hidden name.
func (c censor) fields(rows []normalize.Drift, replaced, allValues bool) []field {
	images, others := []field{}, []field{}
	for _, row := range rows {
		f := c.field(row, allValues)
		f.Kept = f.Kept && !replaced
		switch {
		case f.Kept && !f.IsLive && !f.IsConfigured: // a default of upstream's, in a block that is gone
		case row.Image:
			images = append(images, f)
		case !slices.ContainsFunc(others, func(other field) bool { return reflect.DeepEqual(f, other) }):
			others = append(others, f)
		}
	}
	slices.SortStableFunc(others, func(a, b field) int { return cmp.Compare(a.Field, b.Field) })
	return append(images, others...)
}

// field returns a difference with nothing sensitive in it.
func (c censor) field(row normalize.Drift, allValues bool) field {
	places, marksLost := c.places(row), c.marksAreLost(row) && c.mayExist()
	// What only others have set and a list keeps has never had a sensitive name.
	ownName := row.IsConfigured || !row.Kept && c.wasSaved(row.LiveAt)
	markedName := ownName && slices.ContainsFunc(places, place.marksName)
	name := withoutNames(row.Field, func(name string) bool {
		return c.keys[name] || c.hasSecret(name) || (marksLost || markedName) && !c.isPublic(name)
	})

	byMarks, byContent := public, max(c.inValue(row.Live), c.inValue(row.Configured))
	for _, p := range places {
		byMarks = max(byMarks, p.secrecy(row.IsConfigured))
	}
	f := field{
		Field: name, List: row.List, Kept: row.Kept, IsLive: row.IsLive, IsConfigured: row.IsConfigured, isImage: row.Image,
		Sensitive: max(byMarks, byContent) == sensitive || row.Traffic && c.marksRevisions(),
	}
	isDeploy := row.Image || row.Traffic
	if f.Sensitive || !isDeploy && !allValues {
		return f
	}
	inDoubt := byMarks != public || name != row.Field || !isDeploy && (marksLost || byContent != public)
	f.Withheld = inDoubt || marksLost && row.IsConfigured
	if row.IsLive && !inDoubt {
		f.Live = &row.Live
	}
	if row.IsConfigured && !f.Withheld {
		f.Configured = &row.Configured
	}
	return f
}

// marksAreLost reports whether the plan would not show it if the configured value were
// sensitive: it has no place for that value, or the value is one of the provider's labels.
// Under ignore_changes the marks are those of the state, so they hold for the state's value only.
func (c censor) marksAreLost(row normalize.Drift) bool {
	isSaved := func(refresh change) bool { return refresh.before.at(row.ConfiguredAt).value.Str == row.Configured }
	if row.List == normalize.IgnoreChanges && row.IsConfigured && (!row.Image || !slices.ContainsFunc(c.refreshes, isSaved)) {
		return true
	}
	return slices.ContainsFunc(c.plans, func(plan change) bool {
		return row.IsConfigured && !plan.after.at(row.ConfiguredAt).hasPlaceFor(row.Configured) ||
			row.IsLive && (place{plan.before, row.LiveAt}.isDefaultLabel() || place{plan.after, row.LiveAt}.isDefaultLabel())
	})
}

// wasSaved reports whether the state had the live thing at a path before the refresh.
func (c censor) wasSaved(at value.Path) bool {
	return !slices.ContainsFunc(c.refreshes, func(refresh change) bool {
		saved := refresh.before.at(refresh.after.follow(at, refresh.before))
		return !saved.value.Exists() || saved.name() != refresh.after.at(at).name()
	})
}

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
