package rules

import (
	"regexp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

var learned = Rule{
	Name:    "learned",
	Summary: "Whatever the server added to Terraform's own last write",
	Doc: "After each write, runshim notes in its [record](record.md) where the stored object differs from what was sent. " +
		"A value that the server added makes no diff while the configuration omits it and it is still that value, also " +
		"after later deploys. An update does not send it. So a new default of Google's, or one that follows your quota, " +
		"is quiet after one apply.\n\n" +
		"Still shows: that value once someone changes it, all that a person or a pipeline has set, and any setting of access or " +
		"identity. A setting that did not arrive shows with a warning that applying again will not help. One that you delete and " +
		"upstream leaves live, as it does `service_account`, gets a warning too.",
	Plan:  []Step{planLearned, postponeLearned},
	Warn:  []Check{warnOfRefused, warnOfUndeleted},
	Apply: []Step{leaveOutLearned},
	Examples: []Example{
		{In: Container, Config: `image = "a"`, Stored: `image = "a", working_dir = "/srv"`, State: `image = "a", working_dir = "/srv"`},
		{In: Container, Config: `args = []`, Stored: `args = ["b"]`, State: `args = ["b"]`},
		{In: Spec, Config: `session_affinity = false`, Stored: `session_affinity = true`, State: `session_affinity = true`, Shows: true},
		{In: Container, Config: `args = ["a"]`, Stored: `args = ["a", "b"]`, State: `args = ["a", "b"]`},
		{In: Container, Config: `image = "a"`, Stored: `image = "a", env = { name = "K", value = "1" }`, State: `image = "a", env = { name = "K", value = "1" }`},
		{In: TemplateMetadata, Config: `labels = { a = "1" }`, Stored: `labels = { a = "1", b = "1" }`, State: `labels = { a = "1", b = "1" }`},
		{In: Container, Config: `image = "a"`, Stored: `image = "a", working_dir = "/srv"`, State: `image = "a", working_dir = "/tmp"`, Shows: true},
		{In: Container, Config: `image = "a"`, Stored: `image = "a"`, State: `image = "a", working_dir = "/srv"`, Shows: true},
		{In: Spec, Stored: `vpc_access = { connector = "c", egress = "ALL_TRAFFIC" }`, State: `vpc_access = { connector = "c" }`, Shows: true},
		{In: Container, Config: `working_dir = "/a"`, Stored: `working_dir = "/b"`, State: `working_dir = "/b"`, Shows: true},
	},
}

// accessSettings decide who can reach a resource, and as whom and with which key it runs.
// One that outlives an update may be a deletion that failed, so it is never taken for a
// default. Each is a word of an attribute's name or, on v1, of an annotation's key.
var accessSettings = regexp.MustCompile(`invoker.iam|iap.enabled|ingress($|\W)|custom.audiences|default.ur[il]|binary.authorization|` +
	`service.account|encryption.key|vpc.access|network.interfaces`)

// HoldsAccess reports whether a value is, or has inside it, one of the accessSettings.
func HoldsAccess(at value.Path, v *value.Value) bool {
	found := accessSettings.MatchString(at.String())
	cloudrun.Layout.Walk(at, v, func(at value.Path, v *value.Value) bool {
		found = found || !v.IsEmpty() && accessSettings.MatchString(at.String())
		return true
	})
	return found
}

func planLearned(c Change) []Edit {
	found, upstream := c.LastWrite.Learned(c.Shape.Settings(c.State)), c.Shape.Settings(c.Upstream)
	var edits []Edit
	for _, l := range found {
		planned := upstream.At(l.At)
		_, split := cloudrun.SplitMapsOf(c.Next, l.At)
		switch list := keyedList(l.At); {
		case split:
			// Upstream removes only keys that it has set itself.
		case HoldsAccess(l.At, c.State.At(l.At)):
		case list != nil && c.Next.At(list).HasUnknownKey():
			edits = append(edits, c.Postpone(list))
		case l.Extends && !c.Next.At(l.At).IsWhollyKnown():
			edits = append(edits, c.Postpone(l.At))
		case l.Extends && c.LastWrite.WasSent(l.At, planned):
			edits = append(edits, c.KeepSetting(l.At)...)
		case l.Extends || !planned.IsEmpty() || !hasPlace(c, l.At):
		case l.At.Attribute() == "volume_mounts":
			edits = append(edits, keepLearnedMount(c, l.At, found)...)
		default:
			edits = append(edits, cloudrun.Unsent(c.KeepSetting(l.At)...)...)
		}
	}
	return edits
}

// keyedList returns the path of the innermost list of variables, volumes or mounts
// on a path. Containers count only where the path is that of a whole one.
func keyedList(at value.Path) value.Path {
	for i, step := range slices.Backward(at) {
		if step.Kind == value.Entry && (at[i-1].Name != "containers" || i == len(at)-1) {
			return at[:i]
		}
	}
	return nil
}

// hasPlace reports whether the plan still has each block around a path. What the
// server added to a block goes when the user deletes that block.
func hasPlace(c Change, at value.Path) bool {
	for i := 1; i < len(at); i++ {
		if kind := at[i-1].Kind; (kind == value.Index || kind == value.Entry) && cloudrun.Layout.RoleOf(at[:i]) != value.Group && c.Next.At(at[:i]).IsNull() {
			return false
		}
	}
	return true
}

// keepLearnedMount keeps a mount only while its volume stays.
func keepLearnedMount(c Change, at value.Path, found []record.Learned) []Edit {
	volumes := c.Next.At(c.Shape.Volumes())
	volume := c.Shape.Volumes().Entry(c.State.At(at).Name())
	switch {
	case c.Next.At(volume).Exists() || slices.ContainsFunc(found, func(l record.Learned) bool { return l.At.Equal(volume) }):
		return []Edit{c.Keep(at)}
	case !volumes.IsKnown() || volumes.HasUnknownKey():
		return []Edit{c.Postpone(at)}
	}
	return nil
}

// postponeLearned is for a container that may turn out to be one with learned values.
func postponeLearned(c Change) []Edit {
	var edits []Edit
	for _, container := range slices.DeleteFunc(c.Containers(), func(at value.Path) bool { return !c.TwinIsOpen(at) }) {
		for _, attr := range c.Next.At(container).Parts() {
			added := func(key string) bool { return c.LastWrite.AddedIn(container.Parent().Entry(key).To(attr.Key())) }
			if last := c.LastWrite.Record(); last != nil && slices.ContainsFunc(last.Containers, added) {
				edits = append(edits, c.Postpone(container.To(attr.Key())))
			}
		}
	}
	return edits
}

func leaveOutLearned(c Change) []Edit {
	var edits []Edit
	// Backward, as removing a block moves the later ones.
	for _, l := range slices.Backward(c.LastWrite.Learned(c.Shape.Settings(c.Next))) {
		m, split := cloudrun.SplitMapsOf(c.Next, l.At)
		switch {
		case l.Extends && c.LastWrite.WasSent(l.At, c.Config.At(l.At)):
			edits = append(edits, c.PutDeclared(l.At))
		case l.Extends:
		case split && !c.Next.At(m.Managed).Get(l.At.Last().Name).IsNull():
			// The provider's default_labels have come to set it.
		default:
			edits = append(edits, c.PutSetting(l.At, nil)...)
		}
	}
	return edits
}

func warnOfRefused(c Change) *cloudrun.Notice {
	if c.LastWrite.Record() == nil || c.Next == c.State {
		return nil
	}
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	paths := slices.DeleteFunc(c.Shape.ChangedSettings(c.State, c.Next), func(at value.Path) bool {
		return !c.LastWrite.Refused(at, next.At(at), state.At(at))
	})
	return c.WarnOf(paths, "runshim: the last apply did not store a setting of this resource",
		"The last apply had these settings, and their values did not arrive. The cause may be the pinned provider version, "+
			"which may not send them, or the server, which may drop or rewrite them:",
		"Applying again will not change that. Upgrade the pin, set them to what is live, or remove them from the configuration.")
}

// warnOfUndeleted tells of a setting that the user has deleted and the plan keeps.
// Upstream plans no change to a computed attribute that the configuration omits.
func warnOfUndeleted(c Change) *cloudrun.Notice {
	if c.LastWrite.Record() == nil {
		return nil
	}
	var paths []value.Path
	state, upstream, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Upstream), c.Shape.Settings(c.Next)
	for _, at := range c.LastWrite.EditedPaths() {
		isInside := slices.ContainsFunc(paths, func(block value.Path) bool { return len(block) < len(at) && block.Equal(at[:len(block)]) })
		stays := !next.At(at).IsEmpty() && value.Same(state.At(at), upstream.At(at)) && c.LastWrite.DeclaredAs(at, state.At(at))
		if _, split := cloudrun.SplitMapsOf(c.Next, at); stays && !split && !isInside && !cloudrun.IsLocal(at) && cloudrun.Layout.RoleOf(at) != value.Group &&
			c.LastWrite.DeletedSince(at) && c.Decisions.Owner(at) == merge.Ours && c.AfterIgnoreChanges.At(at).IsEmpty() {
			paths = append(paths, at)
		}
	}
	return c.WarnOf(paths, "runshim: a setting that you deleted stays live",
		"You deleted these from the configuration. The provider plans no change when they are omitted, so each stays as it is:",
		"To change one, declare it with the value that you want. To remove one, use gcloud or the console. This warning ends with the next update.")
}
