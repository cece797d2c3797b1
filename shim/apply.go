package shim

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
)

// An application is an Apply on its way to upstream and back.
type application struct {
	*resourceCall
	// planned is what Terraform expects, and sent what upstream was given.
	planned, sent cty.Value
	hits          []explain.Hit
}

func (s *server) apply(ctx context.Context, request frame) (frame, error) {
	return s.onCloudRun(ctx, applyChange, request, func(c *resourceCall) (frame, error) {
		if (valueField{c.request, "planned_state"}).isNull() {
			return s.invoke(ctx, applyChange, request)
		}
		a := &application{resourceCall: c}
		edited, err := guarded(func() (frame, error) { return a.editRequest(ctx, request) })
		if err != nil {
			if c.stops(err) {
				return c.refuse(c.untouched(), err)
			}
			return s.invoke(ctx, applyChange, request)
		}
		reply, err := s.invoke(ctx, applyChange, edited)
		if err != nil {
			return nil, err
		}
		return c.orUpstreams(reply, func() (frame, error) { return a.editReply(ctx, reply) }), nil
	})
}

func (a *application) editRequest(ctx context.Context, encoded frame) (frame, error) {
	values, err := a.decode(ctx, valueField{a.request, "prior_state"}, valueField{a.request, "config"}, valueField{a.request, "planned_state"})
	if err != nil {
		return nil, err
	}
	prior, config := values[0], values[1]
	a.planned, a.sent = values[2], values[2]
	if prior.IsNull() {
		return encoded, nil
	}
	if err := a.adopt(a.rules.ListedInApply(config, a.planned)); err != nil {
		return nil, err
	}
	live := prior
	if a.rules.WantsLive(prior, config, a.planned) {
		if read, err := a.readLive(ctx); err == nil {
			live = read
		} else if a.rules.KeepsLive() {
			return nil, fmt.Errorf("the live object cannot be read: %w", err)
		}
	}

	update := a.rules.Apply(prior, config, a.planned, live)
	a.sent, a.hits = update.Planned, update.Hits
	if len(a.hits) == 0 && update.Prior.RawEquals(prior) {
		return encoded, nil
	}
	// A copy, as a refusal returns the prior state of the original.
	request, err := newRequest(applyChange).decode(encoded)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(
		a.encode(ctx, valueField{request, "prior_state"}, update.Prior),
		a.encode(ctx, valueField{request, "planned_state"}, update.Planned),
	); err != nil {
		return nil, err
	}
	return request.encode()
}

// readLive reads the object through upstream, with upstream's credentials.
func (c *resourceCall) readLive(ctx context.Context) (cty.Value, error) {
	request := newRequest(readResource)
	request.take("type_name", c.request, "type_name")
	request.take("current_state", c.request, "prior_state")
	request.take("private", c.request, "planned_private")
	request.take("provider_meta", c.request, "provider_meta")
	request.take("current_identity", c.request, "planned_identity")
	encoded, err := request.encode()
	if err != nil {
		return cty.NilVal, err
	}
	if encoded, err = c.invoke(ctx, readResource, encoded); err != nil {
		return cty.NilVal, err
	}
	reply, err := newReply(readResource).decode(encoded)
	if err != nil {
		return cty.NilVal, err
	}
	if err := reply.err(); err != nil {
		return cty.NilVal, err
	}
	values, err := c.decode(ctx, valueField{reply, "new_state"})
	if err != nil {
		return cty.NilVal, err
	}
	if values[0].IsNull() {
		return cty.NilVal, errors.New("it no longer exists")
	}
	return values[0], nil
}

// untouched returns the reply to an Apply that wrote nothing.
func (c *resourceCall) untouched() message {
	reply := newReply(applyChange)
	reply.take("new_state", c.request, "prior_state")
	reply.take("private", c.request, "planned_private")
	reply.take("new_identity", c.request, "planned_identity")
	return reply
}

func (a *application) editReply(ctx context.Context, encoded frame) (frame, error) {
	reply, err := newReply(applyChange).decode(encoded)
	if err != nil {
		return nil, err
	}
	field := valueField{reply, "new_state"}
	values, err := a.decode(ctx, field)
	if err != nil {
		return nil, err
	}
	result := a.rules.Applied(a.planned, a.sent, values[0])
	hits := slices.Concat(a.hits, result.Hits)
	if len(hits) == 0 {
		return encoded, nil
	}
	a.logHits(applyChange, hits)
	a.explain(reply, result.Value, hits)
	if err := a.encode(ctx, field, result.Value); err != nil {
		return nil, err
	}
	return reply.encode()
}
