package shim

import (
	"context"

	"runshim/normalize"
)

// delete lets upstream delete an object, unless that begins a replacement which would lose a deploy.
func (c *resourceCall) delete(ctx context.Context, request frame) (frame, error) {
	prior, private := valueField{c.request, "prior_state"}, c.request.bytes("planned_private")
	c.existing.forget(c.rules.Type, prior)
	if !normalize.BeginsReplacement(private) {
		return c.invoke(ctx, applyChange, request)
	}
	var out normalize.Outcome
	if values, err := c.codec.decode(prior); err != nil {
		out = c.unreadable(err)
	} else {
		a := &application{resourceCall: c, reply: c.unwritten()}
		out = c.rules.OnReplace(normalize.ApplyCall{State: values[0], PlannedPrivate: private, Direct: a.direct(ctx)})
	}
	if out.Stop == nil {
		return c.invoke(ctx, applyChange, request)
	}
	// With an error and no new state, Terraform keeps the old one whole, with its private data.
	reply := newReply(applyChange)
	reply.take("new_state", c.request, "planned_state")
	addNotice(reply, severityError, *out.Stop)
	return reply.encode()
}
