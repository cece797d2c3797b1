package shim

import (
	"context"

	"runshim/normalize"
)

// plan leaves upstream's requires_replace in place: Terraform drops the paths in
// it whose value does not change.
func (s *server) plan(ctx context.Context, request frame) (frame, error) {
	return s.onCloudRun(ctx, planChange, request, func(c *resourceCall) (frame, error) {
		upstream, err := s.invoke(ctx, planChange, request)
		if err != nil {
			return nil, err
		}
		reply, err := newReply(planChange).decode(upstream)
		if err != nil {
			return nil, err
		}
		planned := valueField{reply, "planned_state"}
		if reply.err() != nil || planned.isNull() {
			return upstream, nil
		}
		fields := answerFields{"planned_state", "planned_private"}
		values, err := c.codec.decode(valueField{c.request, "prior_state"}, planned, valueField{c.request, "config"})
		if err != nil {
			return c.answer(upstream, reply, fields, c.unreadable(err))
		}
		call := normalize.PlanCall{
			State: values[0], Planned: values[1], Config: values[2], Written: s.written.take(c, values[2]),
			Private: c.request.bytes("prior_private"), PlannedPrivate: reply.bytes("planned_private"),
			Strict: !reply.flag("legacy_type_system"),
		}
		out := c.rules.OnPlan(call)
		out.Warnings = append(out.Warnings, s.hits.planned(c.rules, call.State, call.Config, out.Hits)...)
		return c.answer(upstream, reply, fields, out)
	})
}
