package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
)

var ignoreRule = Rule{
	Name:    "ignore",
	Summary: "Fields that you hand to another owner, such as a pipeline's image",
	Doc: "Opt-in. The fields named in the `runshim/ignore` annotation or in `.runshim.hcl` keep their live values: " +
		"they make no diff, and an update sends what is live at that moment, so that a saved plan cannot undo a newer " +
		"deploy. [Ignore lists](ignore.md) has the fields.\n\n" +
		"Still shows: every field that is not named. Creation and replacement use the configuration.",
	plan:  []step{keepImages, keepEnv, keepBlocks, keepListedKeys, planPriorOrder, omitEmptyList},
	apply: []step{keepImages, keepEnv, keepBlocks, followUnmanagedKeys, keepListedKeys},
}

func keepImages(c change) []edit {
	if !c.ignore.Has(owner.Image) {
		return nil
	}
	var edits []edit
	declared := c.declaredContainers()
	for i, container := range c.containers() {
		at := container.at.GetAttr("image")
		listed := c.ignore.Covers(owner.Image, nameOf(declared[i])) || c.ignore.Covers(owner.Image, nameOf(container.prior))
		switch {
		case container.undecided:
			edits = append(edits, c.postpone(at))
		case listed && present(container.prior):
			edits = append(edits, edit{at, attr(container.prior, "image")})
		}
	}
	return edits
}

// keepBlocks keeps the fields that are whole blocks.
func keepBlocks(c change) []edit {
	var paths []cty.Path
	if c.ignore.Has(owner.Traffic) && c.shape.traffic != nil {
		paths = append(paths, c.shape.traffic)
	}
	if c.ignore.Has(owner.Scaling) {
		paths = append(paths, c.shape.scaling...)
	}
	// Until a deploy from source records one, a configured build is created.
	if at := path("build_config"); c.ignore.Has(owner.BuildConfig) && size(get(c.prior, at))+size(get(c.planTime, at)) > 0 {
		paths = append(paths, at)
	}
	var edits []edit
	for _, at := range paths {
		if !equivalent(get(c.prior, at), get(c.next, at)) {
			edits = append(edits, c.keep(at))
		}
	}
	return edits
}

// planPriorOrder is the field "order". It moves entries away from their
// sensitive marks, which is why it is opt-in.
func planPriorOrder(c change) []edit {
	if !c.ignore.Has(owner.Order) {
		return nil
	}
	var edits []edit
	for _, at := range append(c.volumesAndMounts(), c.inContainers("env")...) {
		if list := get(c.next, at); !list.Type().IsListType() || size(list) < 2 || size(get(c.prior, at)) == 0 {
			continue
		}
		prior, next := items(get(c.prior, at)), items(get(c.next, at))
		unknownPath := slices.ContainsFunc(next, func(mount cty.Value) bool { return !attr(mount, "mount_path").IsKnown() })
		if hasUnknownName(next) || unknownPath && (repeatsName(next) || repeatsName(prior)) {
			edits = append(edits, c.postpone(at))
		} else {
			edits = append(edits, c.reorder(at, prior, priorOrder(pair(prior, next, samePath, sameName))))
		}
	}
	return edits
}
