package rules

import (
	"slices"

	"runshim/normalize/keep"
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/record"
	"runshim/normalize/rule"
)

var learned = rule.Rule{
	Name:    "learned",
	Summary: "Whatever the server added to Terraform's own last write",
	Doc: "After each write, runshim notes in its [record](record.md) where the stored object differs from what was sent. " +
		"A value that the server added makes no diff while the configuration omits it and it is still that value, also " +
		"after later deploys. An update does not send it. So a new default of Google's, or one that follows your quota, " +
		"is quiet after one apply.\n\n" +
		"Still shows: that value once someone changes it, and all that a person or a pipeline has set. A setting that " +
		"the server dropped or rewrote shows with a warning that applying again will not help.",
	Plan:  []rule.Step{planLearned, postponeLearned, keep.Order(owner.Ignore)},
	Warn:  []rule.Check{warnOfRefused},
	Apply: []rule.Step{leaveOutLearned},
	Examples: []rule.Example{
		{In: rule.Container, Config: `image = "a"`, Stored: `image = "a", working_dir = "/srv"`, State: `image = "a", working_dir = "/srv"`},
		{In: rule.Container, Config: `args = []`, Stored: `args = ["b"]`, State: `args = ["b"]`},
		{In: rule.Spec, Config: `session_affinity = false`, Stored: `session_affinity = true`, State: `session_affinity = true`, Shows: true},
		{In: rule.Container, Config: `args = ["a"]`, Stored: `args = ["a", "b"]`, State: `args = ["a", "b"]`},
		{In: rule.Container, Config: `image = "a"`, Stored: `image = "a", env = { name = "K", value = "1" }`, State: `image = "a", env = { name = "K", value = "1" }`},
		{In: rule.TemplateMetadata, Config: `labels = { a = "1" }`, Stored: `labels = { a = "1", b = "1" }`, State: `labels = { a = "1", b = "1" }`},
		{In: rule.Container, Config: `image = "a"`, Stored: `image = "a", working_dir = "/srv"`, State: `image = "a", working_dir = "/tmp"`, Shows: true},
		{In: rule.Container, Config: `image = "a"`, Stored: `image = "a"`, State: `image = "a", working_dir = "/srv"`, Shows: true},
		{In: rule.Spec, Stored: `vpc_access = { connector = "c", egress = "ALL_TRAFFIC" }`, State: `vpc_access = { connector = "c" }`, Shows: true},
		{In: rule.Container, Config: `working_dir = "/a"`, Stored: `working_dir = "/b"`, State: `working_dir = "/b"`, Shows: true},
	},
}

func planLearned(c rule.Change) []rule.Edit {
	found, upstream := c.Memory.Learned(c.State), c.Shape.Settings(c.Upstream)
	var edits []rule.Edit
	for _, l := range found {
		planned := upstream.At(l.At)
		m, isKey := c.Next.MapsOfKey(l.At)
		switch list := keyedList(l.At); {
		case isKey && m.IsSplit():
			// Upstream removes only keys that it has set itself.
		case list != nil && c.Next.At(list).HasUnknownKey():
			edits = append(edits, c.Postpone(list))
		case l.Extends && !c.Next.At(l.At).IsWhollyKnown():
			edits = append(edits, c.Postpone(l.At))
		case l.Extends && c.Memory.WasSent(l.At, planned):
			edits = append(edits, c.KeepSetting(l.At)...)
		case l.Extends || !planned.IsEmpty() || !hasPlace(c, l.At):
		case l.At.Attribute() == "volume_mounts":
			edits = append(edits, keepLearnedMount(c, l.At, found)...)
		default:
			edits = append(edits, rule.Unsent(c.KeepSetting(l.At)...)...)
		}
	}
	return edits
}

// keyedList returns the path of the innermost list of variables, volumes or mounts
// on a path. Containers count only where the path is that of a whole one.
func keyedList(at model.Path) model.Path {
	for i, step := range slices.Backward(at) {
		if step.Kind == model.Entry && (at[i-1].Name != "containers" || i == len(at)-1) {
			return at[:i]
		}
	}
	return nil
}

// hasPlace reports whether the plan still has each block around a path. What the
// server added to a block goes when the user deletes that block.
func hasPlace(c rule.Change, at model.Path) bool {
	for i := 1; i < len(at); i++ {
		if kind := at[i-1].Kind; (kind == model.Index || kind == model.Entry) && !at[:i].IsGroup() && c.Next.At(at[:i]).IsNull() {
			return false
		}
	}
	return true
}

// keepLearnedMount keeps a mount only while its volume stays.
func keepLearnedMount(c rule.Change, at model.Path, found []record.Learned) []rule.Edit {
	volumes := c.Next.At(c.Shape.Volumes())
	volume := c.Shape.Volumes().Entry(c.State.At(at).Name())
	switch {
	case c.Next.At(volume).Exists() || slices.ContainsFunc(found, func(l record.Learned) bool { return l.At.Equal(volume) }):
		return []rule.Edit{c.Keep(at)}
	case !volumes.IsKnown() || volumes.HasUnknownKey():
		return []rule.Edit{c.Postpone(at)}
	}
	return nil
}

// postponeLearned is for a container that may turn out to be one with learned values.
func postponeLearned(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	for _, container := range slices.DeleteFunc(c.Containers(), func(at model.Path) bool { return !c.Undecided(at) }) {
		for _, name := range c.Memory.AddedInContainers() {
			edits = append(edits, c.Postpone(container.To(name)))
		}
	}
	return edits
}

func leaveOutLearned(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	// Backward, as removing a block moves the later ones.
	for _, l := range slices.Backward(c.Memory.Learned(c.Next)) {
		m, isKey := c.Next.MapsOfKey(l.At)
		switch {
		case l.Extends && c.Memory.WasSent(l.At, c.Config.At(l.At)):
			edits = append(edits, c.Declare(l.At))
		case l.Extends:
		case isKey && m.IsSplit() && !c.Next.At(m.Managed).Get(l.At.Last().Name).IsNull():
			// The provider's default_labels have come to set it.
		default:
			edits = append(edits, c.PutSetting(l.At, nil)...)
		}
	}
	return edits
}

func warnOfRefused(c rule.Change) rule.Warning {
	if c.Memory.Record() == nil || c.Next == c.State {
		return rule.Warning{}
	}
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	paths := slices.DeleteFunc(c.Shape.ChangedSettings(c.State, c.Next), func(at model.Path) bool {
		return !c.Memory.Refused(at, next.At(at), state.At(at))
	})
	return c.WarnOf(paths, "runshim: Cloud Run did not store a setting of %s",
		"The last apply sent these settings, and Cloud Run dropped or rewrote them:",
		"Applying again will not change that. Set them to what Cloud Run stores, or remove them from the configuration.")
}
