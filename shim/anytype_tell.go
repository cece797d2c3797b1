package shim

import (
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize"
	"runshim/normalize/explain"
	"runshim/normalize/ignorechanges"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// planAlone returns what upstream plans from Terraform's own request. If upstream
// refuses that, Terraform's proposal stands in: the refusal may quote a value.
func (s *server) planAlone(ctx context.Context, ty *ignorechanges.Type, request frame, proposed cty.Value) cty.Value {
	encoded, err := s.invoke(ctx, planChange, request)
	reply, replyErr := newReply(planChange).decode(encoded)
	planned, plannedErr := decodeAs(ty.ValueType(), valueField{reply, "planned_state"})
	if errors.Join(err, replyErr, reply.err(), plannedErr) != nil {
		return proposed
	}
	return planned
}

// tell reports a resource's differences, and the hits of rules, in the ways that the user asked for.
func (s *server) tell(reply message, about subject, state cty.Value, differences []ignorechanges.Difference, hits []explain.Hit) error {
	var rows []normalize.Drift
	for _, d := range differences {
		if rows = append(rows, driftOf(d)); d.Kept {
			hits = append(hits, explain.Hit{Rule: merge.Ignore.String(), Path: d.Path})
		}
	}
	s.tellHits(reply, about, hits)
	if !wantsDrift() {
		return nil
	}
	return reportDrift(about.resourceType, value.Layout{}.FromCty(state, state.Type()), rows)
}

func (s *server) tellHits(reply message, about subject, hits []explain.Hit) {
	for _, notice := range s.hits.tell(about, hits) {
		reply.addDiagnostic(severityWarning, notice.Summary, notice.Detail)
	}
}

func driftOf(d ignorechanges.Difference) normalize.Drift {
	row := normalize.Drift{Field: d.Field, Kept: d.Kept}
	if d.Kept {
		row.List = merge.Ignore.String()
	}
	if row.Live, row.IsLive = shown(d.Live); row.IsLive {
		row.LiveAt = d.At
	}
	if row.Configured, row.IsConfigured = shown(d.Configured); row.IsConfigured {
		row.ConfiguredAt = d.At
	}
	return row
}

// shown returns a string as it is and any other value as JSON. An empty one counts as absent.
func shown(v cty.Value) (text string, exists bool) {
	switch {
	case !v.IsWhollyKnown():
		return "(known after apply)", true
	case v.IsNull() || v.Type().IsCollectionType() && v.LengthInt() == 0:
		return "", false
	case v.Type() == cty.String:
		return v.AsString(), v.AsString() != ""
	}
	encoded, _ := ctyjson.Marshal(v, v.Type()) // A known value fits its own type.
	return string(encoded), true
}
