package normalize

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
)

// An Update is what upstream is given in place of the prior and planned state.
type Update struct {
	Prior, Planned cty.Value
	Hits           []explain.Hit
}

// KeepsLive reports whether an update must send values of the live object, and
// so must not go ahead without reading it.
func (r Resource) KeepsLive() bool {
	return r.Ignores() && r.Ignore.KeepsValues()
}

// WantsLive reports whether Apply has a use for the live object.
func (r Resource) WantsLive(prior, config, planned cty.Value) bool {
	c := r.change(prior, config, planned)
	return r.KeepsLive() || r.enabled(revisionName) && wouldResendRevision(c)
}

// Apply returns the update to send. Live is upstream's reading of the object
// just now; where KeepsLive is false, the prior state may stand in for it.
func (r Resource) Apply(prior, config, planned, live cty.Value) Update {
	c := r.change(prior, config, planned)
	c.live = live
	if r.KeepsLive() {
		c.prior = live
	}
	result := r.run(c, applySteps)
	update := Update{c.prior, result.Value, result.Hits}

	// Upstream fills an empty computed attribute from the prior state.
	if at := c.shape.revision; at != nil && isEmpty(get(update.Planned, at)) {
		update.Prior = put(update.Prior, edit{at, absent}, absent)
	}
	if at := c.shape.resourceVersion; at != nil {
		update.Planned = put(update.Planned, c.keep(at), absent)
	}
	return update
}

// Applied returns upstream's new state with the planned order and spelling, and
// the planned value wherever another was sent: resources that refer to this one
// were planned with those values. The next refresh catches up.
func (r Resource) Applied(planned, sent, applied cty.Value) Result {
	if planned.IsNull() || applied.IsNull() {
		return Result{Value: applied}
	}
	if at := shapes[r.Type].resourceVersion; at != nil {
		// The next update needs the true version.
		sent = put(sent, edit{at, get(planned, at)}, absent)
	}
	// Positions must agree before they are compared.
	ordered := r.Read(sent, applied)
	return Result{unswap(planned, sent, ordered.Value), ordered.Hits}
}

// unswap returns applied with planned's value wherever sent differs from it.
func unswap(planned, sent, applied cty.Value) cty.Value {
	if planned.RawEquals(sent) || !planned.IsKnown() {
		return applied
	}
	switch ty := planned.Type(); {
	case ty.IsObjectType() && present(planned, sent, applied):
		attrs := applied.AsValueMap()
		for name, value := range attrs {
			attrs[name] = unswap(planned.GetAttr(name), sent.GetAttr(name), value)
		}
		return cty.ObjectVal(attrs)
	case ty.IsListType() && size(planned) > 0 && size(planned) == size(sent) && size(planned) == size(applied):
		plannedItems, sentItems, out := items(planned), items(sent), items(applied)
		for i := range out {
			out[i] = unswap(plannedItems[i], sentItems[i], out[i])
		}
		return cty.ListVal(out)
	case ty.IsMapType() && planned.IsWhollyKnown() && present(planned, sent, applied):
		return unswapKeys(planned, sent, applied)
	}
	return cty.UnknownAsNull(planned)
}

func unswapKeys(planned, sent, applied cty.Value) cty.Value {
	plannedKeys, sentKeys, out := entries(planned), entries(sent), entries(applied)
	maps.DeleteFunc(out, func(key, _ string) bool {
		_, wasPlanned := plannedKeys[key]
		_, wasSent := sentKeys[key]
		return wasSent && !wasPlanned
	})
	for key, value := range plannedKeys {
		if sentValue, wasSent := sentKeys[key]; !wasSent || sentValue != value {
			out[key] = value
		}
	}
	return stringMap(out)
}
