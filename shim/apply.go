package shim

import (
	"context"
	"errors"
	"time"

	"runshim/normalize"
	"runshim/normalize/value"
)

// An application is an Apply, with the calls that it makes to upstream.
type application struct {
	*resourceCall
	normalize.ApplyCall
	encoded frame
	// reply is upstream's once it has been asked to write, and upstream its bytes.
	reply    message
	upstream frame
	err      error
}

func (s *server) apply(ctx context.Context, request frame) (frame, error) {
	return s.onCloudRun(ctx, applyChange, request, func(c *resourceCall) (frame, error) {
		planned := valueField{c.request, "planned_state"}
		if planned.isNull() {
			return c.delete(ctx, request)
		}
		a := &application{resourceCall: c, encoded: request, reply: c.unwritten()}
		var out normalize.Outcome
		if values, err := c.codec.decode(valueField{c.request, "prior_state"}, valueField{c.request, "config"}, planned); err == nil {
			a.ApplyCall = normalize.ApplyCall{
				State: values[0], Config: values[1], Planned: values[2], PlannedPrivate: c.request.bytes("planned_private"),
			}
			conditional := &conditionalUpdate{application: a}
			defer conditional.end()
			a.Direct, a.Conditional = a.direct(ctx), conditional.remote(ctx)
			out = c.rules.OnApply(a.ApplyCall)
		} else if out = c.unreadable(err); out.Stop == nil {
			a.write(ctx, s.invoke, normalize.WriteRequest{})
		}
		if a.err != nil {
			return nil, a.err
		}
		out.Warnings = append(out.Warnings, s.hits.explained(c.rules, out.Value, out.Hits)...)
		return c.answer(a.upstream, a.reply, answerFields{"new_state", "private"}, out)
	})
}

// unwritten returns the reply to an Apply that has written nothing.
func (c *resourceCall) unwritten() message {
	reply := newReply(applyChange)
	reply.take("new_state", c.request, "prior_state")
	reply.take("private", c.request, "planned_private")
	reply.take("new_identity", c.request, "planned_identity")
	reply.setFlag("legacy_type_system")
	return reply
}

// direct returns the way to Cloud Run through the first upstream process.
func (a *application) direct(ctx context.Context) normalize.Remote {
	return normalize.Remote{
		Read: func(state *value.Value, needed bool) (*value.Value, error) {
			return a.read(ctx, a.invoke, state, needed)
		},
		Write: func(change normalize.WriteRequest) normalize.WriteResult { return a.write(ctx, a.invoke, change) },
	}
}

// write sends Terraform's request, with each value that is not Terraform's own put in.
func (a *application) write(ctx context.Context, invoke invoker, change normalize.WriteRequest) normalize.WriteResult {
	request, err := a.requestWith(change.Prior, change.Planned)
	if err != nil {
		a.reply.addDiagnostic(severityError, "runshim cannot send the change to "+a.rules.Title(a.State, a.Config),
			"Nothing was written to this resource: "+err.Error()+". This is a bug in runshim. To go ahead as the upstream provider alone would, set RUNSHIM_DISABLE=all.")
		return normalize.WriteResult{Failed: true}
	}
	if a.upstream, a.err = invoke(ctx, applyChange, request); a.err == nil {
		a.reply, a.err = newReply(applyChange).decode(a.upstream)
	}
	if a.err != nil {
		return normalize.WriteResult{Failed: true}
	}
	written := normalize.WriteResult{Private: a.reply.bytes("private"), Failed: a.reply.err() != nil}
	if values, err := a.codec.decode(valueField{a.reply, "new_state"}); err == nil {
		written.State = values[0]
	}
	return written
}

func (a *application) requestWith(prior, planned *value.Value) (frame, error) {
	if prior == a.State && planned == a.Planned {
		return a.encoded, nil
	}
	request, err := newRequest(applyChange).decode(a.encoded)
	if err == nil {
		err = errors.Join(a.codec.encode(valueField{request, "prior_state"}, prior), a.codec.encode(valueField{request, "planned_state"}, planned))
	}
	if err != nil {
		return nil, err
	}
	return request.encode()
}

// patience is how long a read may take that runshim can do without. Upstream would
// retry it for minutes.
const patience = 7 * time.Second

// read reads the object through upstream, with upstream's credentials.
func (a *application) read(ctx context.Context, invoke invoker, state *value.Value, needed bool) (*value.Value, error) {
	if !needed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	request := newRequest(readResource)
	request.take("type_name", a.request, "type_name")
	request.take("provider_meta", a.request, "provider_meta")
	request.take("private", a.reply, "private")
	request.take("current_identity", a.reply, "new_identity")
	if err := a.codec.encode(valueField{request, "current_state"}, state); err != nil {
		return nil, err
	}
	encoded, err := request.encode()
	if err != nil {
		return nil, err
	}
	if encoded, err = invoke(ctx, readResource, encoded); err != nil {
		return nil, err
	}
	reply, err := newReply(readResource).decode(encoded)
	if err != nil {
		return nil, err
	}
	if err := reply.err(); err != nil {
		return nil, err
	}
	values, err := a.codec.decode(valueField{reply, "new_state"})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}
