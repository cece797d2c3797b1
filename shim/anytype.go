package shim

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
	"runshim/normalize/explain"
	"runshim/normalize/ignorechanges"
	"runshim/normalize/merge"
)

// otherTypes returns the types that an ignore list names, that upstream has, and
// that are not Cloud Run's.
func (s *server) otherTypes(ctx context.Context, loaded settings.Settings, defaultLabels cty.Value) (map[string]*ignorechanges.Type, error) {
	if len(loaded.OtherTypes()) == 0 || slices.Contains(loaded.Disabled, merge.Ignore.String()) {
		return nil, nil
	}
	reply, err := s.upstreamSchema(ctx)
	if err != nil {
		return nil, err
	}
	schemas, err := typesInSchema(reply, loaded.OtherTypes())
	types := map[string]*ignorechanges.Type{}
	for name, ty := range schemas {
		types[name] = ignorechanges.New(name, ignorechanges.Schema{Type: ty.schema, Attributes: ty.attributes}, loaded.Lists, defaultLabels)
	}
	return types, err
}

// planIgnoring plans a type that is not Cloud Run's. To read or apply one needs
// nothing of runshim, just as it needs nothing of ignore_changes.
func (s *server) planIgnoring(ctx context.Context, ty *ignorechanges.Type, request frame) (frame, error) {
	plan, edited, err := beginPlan(ty, request)
	if err != nil {
		return unhonoured(ty.Name(), err), nil
	}
	if plan == nil {
		return s.planUnlisted(ctx, request)
	}
	upstream, err := s.invoke(ctx, planChange, edited)
	if err != nil {
		return nil, err
	}
	reply, err := newReply(planChange).decode(upstream)
	if err != nil || reply.err() != nil {
		return upstream, err
	}
	about := subject{ty.Name(), plan.Request.Name(), plan.Request.ID()}
	planned, err := decodeAs(ty.ValueType(), valueField{reply, "planned_state"})
	if err != nil {
		return unhonoured(about.title(), err), nil
	}
	finished, err := plan.Finish(planned, reply.flag("legacy_type_system"))
	var hits []explain.Hit
	if err == nil && s.mendsVariables(ty.Name()) {
		finished, hits = mendVariables(reply, plan.Request.Config, finished)
	}
	if err == nil && !finished.RawEquals(planned) {
		err = encodeAs(ty.ValueType(), valueField{reply, "planned_state"}, finished)
	}
	if err != nil {
		return unhonoured(about.title(), err), nil
	}
	if s.hits.wanted() || wantsDrift() {
		// Only upstream knows which differences it would have planned, so it plans once more.
		if plan.Edited {
			planned = s.planAlone(ctx, ty, request, plan.Original.Proposed)
		}
		if err := s.tell(reply, about, plan.Request.Prior, plan.Differences(planned, finished), hits); err != nil {
			reply.addDiagnostic(severityError, driftFailure, err.Error())
		}
	}
	return reply.encode()
}

// beginPlan returns the request for upstream. The plan is nil for a creation or a destruction.
func beginPlan(ty *ignorechanges.Type, request frame) (*ignorechanges.Plan, frame, error) {
	decoded, err := newRequest(planChange).decode(request)
	if err != nil {
		return nil, nil, err
	}
	priorField, configField, proposedField := valueField{decoded, "prior_state"}, valueField{decoded, "config"}, valueField{decoded, "proposed_new_state"}
	if priorField.isNull() || proposedField.isNull() {
		return nil, request, nil
	}
	prior, priorErr := decodeAs(ty.ValueType(), priorField)
	config, configErr := decodeAs(ty.ValueType(), configField)
	proposed, proposedErr := decodeAs(ty.ValueType(), proposedField)
	if err := errors.Join(priorErr, configErr, proposedErr); err != nil {
		return nil, nil, err
	}
	plan := ty.Begin(ignorechanges.Request{Prior: prior, Config: config, Proposed: proposed})
	if !plan.Edited {
		return plan, request, nil
	}
	configErr = encodeAs(ty.ValueType(), configField, plan.Request.Config)
	proposedErr = encodeAs(ty.ValueType(), proposedField, plan.Request.Proposed)
	if err := errors.Join(configErr, proposedErr); err != nil {
		return nil, nil, err
	}
	edited, err := decoded.encode()
	return plan, edited, err
}

// unhonoured returns a reply that stops the run, since upstream's own plan would undo what a list keeps.
func unhonoured(resource string, cause error) frame {
	detail := cause.Error()
	if errors.Is(cause, errMisfit) {
		detail += ". To plan as upstream alone would, set RUNSHIM_DISABLE=ignore"
	}
	detail += ". Nothing was written to this resource."
	reply, _ := failure(planChange, "runshim cannot honour the ignore list of "+resource, detail)
	return reply
}

// decodeAs and encodeAs leave out the library's errors, which may quote a value.
func decodeAs(ty cty.Type, field valueField) (cty.Value, error) {
	value, err := msgpack.Unmarshal(field.msgpack(), ty)
	if err != nil || value.IsNull() || !value.IsKnown() {
		return cty.NilVal, misfit(field)
	}
	return value, nil
}

func encodeAs(ty cty.Type, field valueField, value cty.Value) error {
	data, err := msgpack.Marshal(value, ty)
	if err != nil {
		return misfit(field)
	}
	field.in.setMsgpack(field.name, data)
	return nil
}

var errMisfit = errors.New("does not fit upstream's schema")

func misfit(field valueField) error { return fmt.Errorf("%s %w", field.name, errMisfit) }
