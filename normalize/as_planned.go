package normalize

import (
	"runshim/normalize/model"
	"runshim/normalize/rule"
)

// asPlanned returns upstream's new state with the planned value wherever another
// was sent: resources that refer to this one were planned with those values. The
// next refresh catches up.
func asPlanned(shape *model.Shape, planned, sent, applied *model.Value) *model.Value {
	if shape.Version != nil {
		// The next update needs the true version.
		sent = sent.With(shape.Version, planned.At(shape.Version), nil)
	}
	return swapBack(planned, sent, applied)
}

func swapBack(planned, sent, applied *model.Value) *model.Value {
	if model.Identical(planned, sent) || !planned.IsKnown() {
		return applied
	}
	allExist, position := planned.Exists() && sent.Exists() && applied.Exists(), -1
	switch ty := planned.Type(); {
	case allExist && (ty.IsObjectType() || ty.IsListType() && planned.Len() == sent.Len() && planned.Len() == applied.Len()):
		return applied.Map(func(part *model.Value) *model.Value {
			position++
			return swapBack(planned.Parts()[position], sent.Parts()[position], part)
		})
	case allExist && ty.IsMapType():
		for _, key := range rule.KeysOf(planned, sent) {
			if want := planned.Get(key); want.IsKnown() && !model.Identical(want, sent.Get(key)) {
				applied = applied.With(model.Path{}.Key(key), want, nil)
			}
		}
		return applied
	}
	return unknownAsNull(planned)
}

func unknownAsNull(v *model.Value) *model.Value {
	if !v.IsKnown() {
		return nil
	}
	return v.Map(unknownAsNull)
}
