package shim

import (
	"context"

	"runshim/normalize"
)

func (s *server) read(ctx context.Context, request frame) (frame, error) {
	return s.onCloudRun(ctx, readResource, request, func(c *resourceCall) (frame, error) {
		reply, err := s.invoke(ctx, readResource, request)
		if err != nil {
			return nil, err
		}
		return c.orUpstreams(reply, func() (frame, error) { return c.editRead(ctx, reply) }), nil
	})
}

func (c *resourceCall) editRead(ctx context.Context, encoded frame) (frame, error) {
	reply, err := newReply(readResource).decode(encoded)
	if err != nil {
		return nil, err
	}
	current, fresh := valueField{c.request, "current_state"}, valueField{reply, "new_state"}
	if reply.err() != nil || fresh.isNull() || sameBytes(current, fresh) {
		return encoded, nil
	}
	values, err := c.decode(ctx, current, fresh)
	if err != nil {
		return nil, err
	}
	result := c.rules.Read(values[0], values[1])
	if len(result.Hits) == 0 {
		return encoded, nil
	}
	c.logHits(readResource, result.Hits)
	c.explanation.hold(c.rules.Type, normalize.ID(result.Value), result.Hits)
	if err := c.encode(ctx, fresh, result.Value); err != nil {
		return nil, err
	}
	return reply.encode()
}
