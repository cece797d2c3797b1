package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
)

// On v1, scaling and the record of a build are annotations.
var (
	scalingAnnotations = []string{
		"autoscaling.knative.dev/minScale", "autoscaling.knative.dev/maxScale",
		"run.googleapis.com/minScale", "run.googleapis.com/maxScale",
		"run.googleapis.com/scalingMode", "run.googleapis.com/manualInstanceCount",
	}
	buildAnnotations = []string{
		"run.googleapis.com/build-base-image", "run.googleapis.com/build-enable-automatic-updates",
		"run.googleapis.com/build-environment-variables", "run.googleapis.com/build-function-target",
		"run.googleapis.com/build-id", "run.googleapis.com/build-image-uri", "run.googleapis.com/build-name",
		"run.googleapis.com/build-service-account", "run.googleapis.com/build-source-location",
		"run.googleapis.com/build-worker-pool",
	}
)

func (c change) listsKey(kind keyKind, key string) bool {
	if kind == labels {
		return c.ignore.Covers(owner.Label, key)
	}
	// A list that covered itself could never be changed.
	return key != owner.Annotation && c.ignore.Covers(owner.AnnotationKey, key) ||
		c.ignore.Has(owner.BuildConfig) && slices.Contains(buildAnnotations, key)
}

func keepListedKeys(c change) []edit {
	if !c.ignore.KeepsValues() {
		return nil
	}
	var edits []edit
	for _, kind := range []keyKind{labels, annotations} {
		for _, m := range c.allKeys(kind) {
			for _, key := range c.knownKeys(m.live) {
				if c.listsKey(kind, key) {
					edits = append(edits, c.keepKey(m, key)...)
				}
			}
			// A count that is not live is zero, and is kept as any other.
			if kind == annotations && c.shape.knative && c.ignore.Has(owner.Scaling) {
				for _, key := range scalingAnnotations {
					edits = append(edits, m.edits(key, func(at cty.Path) cty.Value { return get(c.prior, at) })...)
				}
			}
		}
	}
	return edits
}

// keepKey gives a key its live value. One that has gone since the plan takes
// its configured value, or goes.
func (c change) keepKey(m keyMaps, key string) []edit {
	if present(get(c.prior, m.live.IndexString(key))) {
		return m.edits(key, func(at cty.Path) cty.Value { return get(c.prior, at) })
	}
	return m.edits(key, func(cty.Path) cty.Value { return get(c.config, m.own.IndexString(key)) })
}

// edits sets a key in each of the maps.
func (m keyMaps) edits(key string, valueAt func(cty.Path) cty.Value) []edit {
	var edits []edit
	for _, at := range m.paths() {
		edits = append(edits, edit{at.IndexString(key), valueAt(at.IndexString(key))})
	}
	return edits
}

// followUnmanagedKeys sends the live values of the keys that upstream does not
// manage. It would send those of the plan's time, and so undo a deploy's.
func followUnmanagedKeys(c change) []edit {
	if !c.ignore.KeepsValues() {
		return nil
	}
	var edits []edit
	for _, kind := range []keyKind{labels, annotations} {
		m := c.resourceKeys(kind)
		if !m.split() {
			continue
		}
		for _, key := range c.knownKeys(m.live) {
			if at := m.managed.IndexString(key); get(c.next, at).IsNull() && get(c.planTime, at).IsNull() {
				edits = append(edits, c.keep(m.live.IndexString(key)))
			}
		}
	}
	return edits
}

// omitEmptyList plans an empty annotation as none. Upstream does not send an
// empty value, and so would plan to set it for ever.
func omitEmptyList(c change) []edit {
	m := c.resourceKeys(annotations)
	if planned := get(c.next, m.own.IndexString(owner.Annotation)); !present(planned) || text(planned) != "" {
		return nil
	}
	return m.edits(owner.Annotation, func(at cty.Path) cty.Value {
		if prior := get(c.prior, at); isEmpty(prior) {
			return prior
		}
		return absent
	})
}
