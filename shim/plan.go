package shim

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"runshim/normalize"
	"runshim/normalize/explain"
)

func (s *server) plan(ctx context.Context, request frame) (frame, error) {
	return s.onCloudRun(ctx, planChange, request, func(c *resourceCall) (frame, error) {
		reply, err := s.invoke(ctx, planChange, request)
		if err != nil {
			return nil, err
		}
		edited, err := guarded(func() (frame, error) { return c.editPlan(ctx, reply) })
		switch {
		case err == nil:
			return edited, nil
		case c.stops(err):
			return c.refuse(newReply(planChange), err)
		}
		return reply, nil
	})
}

var errStrictPlan = errors.New("this upstream version does not allow a plan to differ from the configuration")

// editPlan leaves requires_replace alone: Terraform drops the paths in it whose
// value does not change.
func (c *resourceCall) editPlan(ctx context.Context, encoded frame) (frame, error) {
	reply, err := newReply(planChange).decode(encoded)
	if err != nil {
		return nil, err
	}
	priorField, configField := valueField{c.request, "prior_state"}, valueField{c.request, "config"}
	plannedField := valueField{reply, "planned_state"}
	if reply.err() != nil || plannedField.isNull() {
		return encoded, nil
	}
	// With nothing to remove, only an annotation or an explanation needs values.
	settled := priorField.isNull() || sameBytes(priorField, plannedField)
	if settled && c.explanation == nil && !bytes.Contains(bytes.ToLower(configField.msgpack()), []byte("runshim")) {
		return encoded, nil
	}

	values, err := c.decode(ctx, priorField, configField)
	if err != nil {
		return nil, err
	}
	prior, config := values[0], values[1]
	if err := c.adopt(c.rules.ListedInPlan(prior, config)); err != nil {
		return nil, err
	}
	var result normalize.Result
	if !settled {
		if values, err = c.decode(ctx, plannedField); err != nil {
			return nil, err
		}
		result = c.rules.Plan(prior, config, values[0])
	}
	if len(result.Hits) > 0 {
		if !reply.flag("legacy_type_system") {
			c.listed = c.listed && slices.ContainsFunc(result.Hits, func(hit explain.Hit) bool { return hit.Rule == "ignore" })
			return nil, errStrictPlan
		}
		c.logHits(planChange, result.Hits)
		if err := c.encode(ctx, plannedField, result.Value); err != nil {
			return nil, err
		}
	}

	explained := c.explain(reply, prior, append(c.explanation.release(c.rules.Type, normalize.ID(prior)), result.Hits...))
	advice := c.rules.Misplaced(config)
	if advice != "" {
		reply.addDiagnostic(severityWarning, "runshim finds no ignore list on "+c.resource(), advice)
	}
	if len(result.Hits) == 0 && !explained && advice == "" {
		return encoded, nil
	}
	return reply.encode()
}
