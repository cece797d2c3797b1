package shim

import (
	"context"
	"errors"
	"slices"

	"runshim/normalize"
)

// plan lets no error of runshim's stop a command that will not apply the plan. A
// destruction, for one, begins with an ordinary plan, and keeps only its refreshed state.
func (s *server) plan(ctx context.Context, request frame) (frame, error) {
	encoded, err := s.planByType(ctx, request)
	if err == nil && hasError(planChange, encoded) && !mayApplyPlan() {
		return s.invoke(ctx, planChange, request)
	}
	return encoded, err
}

// hasError decodes a reply only if it has a diagnostic.
func hasError(call string, encoded frame) bool {
	if last(newReply(call).scan(encoded, "diagnostics")) == nil {
		return false
	}
	reply, err := newReply(call).decode(encoded)
	return err == nil && reply.err() != nil
}

// planByType leaves upstream's requires_replace in place: Terraform drops the paths
// in it whose value does not change.
func (s *server) planByType(ctx context.Context, request frame) (frame, error) {
	if c := s.configured.Load(); c != nil {
		if ty, listed := c.otherTypes[typeOf(planChange, request)]; listed {
			return s.planIgnoring(ctx, ty, request)
		}
	}
	if !isCloudRun(typeOf(planChange, request)) {
		return s.planUnlisted(ctx, request)
	}
	return s.planCloudRun(ctx, request)
}

func (s *server) planCloudRun(ctx context.Context, request frame) (frame, error) {
	decoded, err := newRequest(planChange).decode(request)
	if err != nil {
		return s.invoke(ctx, planChange, request)
	}
	// The next validation waits for this.
	written, isWritten := s.written.take(decoded)
	s.existing.forget(decoded.text("type_name"), valueField{decoded, "prior_state"})

	return s.onCloudRun(ctx, planChange, request, func(c *resourceCall) (frame, error) {
		upstream, err := s.invoke(ctx, planChange, request)
		if err != nil {
			return nil, err
		}
		reply, err := newReply(planChange).decode(upstream)
		if err != nil {
			return nil, err
		}
		if reply.err() != nil || (valueField{reply, "planned_state"}).isNull() {
			return upstream, nil
		}
		fields := answerFields{"planned_state", "planned_private"}
		call, err := c.planCall(reply, written)
		if err == nil && !isWritten {
			err = errors.New("runshim cannot tell which of several configurations is this resource's. Plan with -parallelism=1")
		}
		if err != nil {
			return c.answer(upstream, reply, fields, c.unreadable(err))
		}
		out := c.rules.OnPlan(call)
		if call.WantDrift && out.Doubt == nil && out.Stop == nil {
			if err := reportDrift(c.rules.Type, existingState(call), out.Drift); err != nil {
				out.Stop = &normalize.Notice{Summary: driftFailure, Detail: err.Error()}
			}
		}
		// Terraform plans an update before each replacement, and prints the warnings of both.
		out.Warnings = slices.DeleteFunc(out.Warnings, func(n normalize.Notice) bool {
			return n.Summary == normalize.SavesRecordSummary && forcesReplacement()
		})
		out.Warnings = append(out.Warnings, s.hits.planned(c.rules, call.State, call.Config, out.Hits)...)
		return c.answer(upstream, reply, fields, out)
	})
}

// planCall decodes a request for a plan, and upstream's reply.
func (c *resourceCall) planCall(reply message, written valueField) (normalize.PlanCall, error) {
	planned := valueField{reply, "planned_state"}
	values, err := c.codec.decode(valueField{c.request, "prior_state"}, planned, valueField{c.request, "config"}, written)
	if err != nil {
		return normalize.PlanCall{}, err
	}
	call := normalize.PlanCall{
		State: values[0], Planned: values[1], Config: values[2], Written: values[3],
		Private: c.request.bytes("prior_private"), PlannedPrivate: reply.bytes("planned_private"),
		Strict: !reply.flag("legacy_type_system"), WantDrift: wantsDrift(),
	}
	switch {
	case call.WantDrift:
		call.Stopping = normalize.WarnsAndStopsApply
	case runsTests():
		// Its clean-up begins with a plan that no request tells from that of a run.
		call.Stopping = normalize.StopsApply
	}
	if call.State.IsNull() {
		call.Tainted, err = c.tainted(planned)
	}
	return call, err
}
