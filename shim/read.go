package shim

import (
	"context"

	"runshim/normalize"
)

func (s *server) read(ctx context.Context, request frame) (frame, error) {
	return s.onCloudRun(ctx, readResource, request, func(c *resourceCall) (frame, error) {
		upstream, err := s.invoke(ctx, readResource, request)
		if err != nil {
			return nil, err
		}
		reply, err := newReply(readResource).decode(upstream)
		if err != nil {
			return nil, err
		}
		if reply.err() != nil {
			return upstream, nil
		}
		values, err := c.codec.decode(valueField{c.request, "current_state"}, valueField{reply, "new_state"})
		out := normalize.Outcome{Doubt: err}
		if err == nil {
			out = c.rules.OnRead(normalize.ReadCall{State: values[0], Fresh: values[1], Private: reply.bytes("private")})
			s.hits.hold(c.rules, values[1], out.Hits)
		}
		encoded, err := c.answer(upstream, reply, answerFields{"new_state", "private"}, out)
		s.existing.forget(c.rules.Type, valueField{c.request, "current_state"})
		s.existing.remember(c.rules.Type, existingObject{valueField{reply, "new_state"}, reply.bytes("private")})
		return encoded, err
	})
}
