package normalize

import "runshim/normalize/value"

// asPlanned returns upstream's new state with the planned value wherever another
// was sent: resources that refer to this one were planned with those values. The
// next refresh catches up.
func asPlanned(version value.Path, planned, sent, applied *value.Value) *value.Value {
	if version != nil {
		// The next update needs the true version.
		sent = sent.With(version, planned.At(version))
	}
	return swapBack(planned, sent, applied)
}

func swapBack(planned, sent, applied *value.Value) *value.Value {
	if value.Identical(planned, sent) || !planned.IsKnown() {
		return applied
	}
	allExist, position := planned.Exists() && sent.Exists() && applied.Exists(), -1
	switch ty := planned.Type(); {
	case allExist && (ty.IsObjectType() || ty.IsListType() && planned.Len() == sent.Len() && planned.Len() == applied.Len()):
		return applied.Map(func(part *value.Value) *value.Value {
			position++
			return swapBack(planned.Parts()[position], sent.Parts()[position], part)
		})
	case allExist && ty.IsMapType():
		for _, key := range value.KeysOf(planned, sent) {
			if want := planned.Get(key); want.IsKnown() && !value.Identical(want, sent.Get(key)) {
				applied = applied.With(value.Path{}.Key(key), want)
			}
		}
		return applied
	}
	return unknownAsNull(planned.KnownFrom(applied))
}

func unknownAsNull(v *value.Value) *value.Value {
	if !v.IsKnown() {
		return nil
	}
	return v.Map(unknownAsNull)
}
