package shim

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"runshim/internal/upstream/carry"
	"runshim/internal/upstream/proxy"
	"runshim/normalize"
	"runshim/normalize/value"
)

// A conditionalUpdate is an Apply's way to Cloud Run through the writer and its proxy.
type conditionalUpdate struct {
	*application
	// update is nil until the first read.
	update *proxy.Update
	// mayHaveWritten is set once a write has gone unanswered.
	mayHaveWritten bool
}

// remote starts nothing until it is used.
func (c *conditionalUpdate) remote(ctx context.Context) normalize.Remote {
	if slices.Contains(c.rules.Disabled, normalize.Proxy) || proxy.UsesClientCertificate(os.Getenv) {
		return c.direct(ctx)
	}
	return normalize.Remote{
		Read:  func(state *value.Value, needed bool) (*value.Value, error) { return c.read(ctx, state, needed) },
		Write: func(change normalize.WriteRequest) normalize.WriteResult { return c.write(ctx, change) },
	}
}

func (c *conditionalUpdate) begin(ctx context.Context) (err error) {
	if c.update != nil {
		return nil
	}
	if err := c.startWriter(ctx); err != nil {
		return err
	}
	c.update, err = c.writer.proxy.Begin(ctx, proxy.Object{
		Type: c.rules.Type, Project: c.State.Get("project").Text(), Location: c.State.Get("location").Text(), Name: c.State.Name(),
	})
	return err
}

func (c *conditionalUpdate) end() {
	if c.update != nil {
		c.update.End()
	}
}

func (c *conditionalUpdate) read(ctx context.Context, state *value.Value, needed bool) (*value.Value, error) {
	err := c.begin(ctx)
	if err != nil {
		return nil, err
	}
	var object *value.Value
	wasSeen := c.update.Read(func() { object, err = c.application.read(ctx, c.writer.invoke, state, needed) })
	switch {
	case err != nil:
		return nil, errors.New(c.update.Reword(err.Error()))
	case !wasSeen && !object.IsNull():
		return nil, errors.New("this version of the provider does not send its requests to runshim's proxy. To write without it, " + proxy.Switch)
	}
	return object, nil
}

func (c *conditionalUpdate) write(ctx context.Context, change normalize.WriteRequest) normalize.WriteResult {
	if c.err = c.begin(ctx); c.err != nil {
		return normalize.WriteResult{Failed: true}
	}
	var written normalize.WriteResult
	plan := carry.Plan{Before: c.State, After: c.Planned, Origins: change.Origins}
	seen := c.update.Write(plan, func() { written = c.application.write(ctx, c.writer.invoke, change) })
	c.mayHaveWritten = c.mayHaveWritten || seen.Unanswered
	if seen.Conflict && c.err == nil {
		c.forgetWrite()
		return normalize.WriteResult{Conflict: true}
	}
	if written.Failed && c.err == nil {
		c.reword(seen.Advice)
	}
	return written
}

// forgetWrite drops upstream's reply to a write that ended in a conflict. Another write replaces what it leaves.
func (c *conditionalUpdate) forgetWrite() {
	c.upstream, c.reply = nil, c.unwritten()
	if c.mayHaveWritten {
		c.reply.addDiagnostic(severityWarning, "runshim: the change may have been made all the same",
			c.rules.Title(c.State)+": one request got no clear answer from Cloud Run, which may have carried it out. The next plan shows what is left to do.")
	}
}

// reword takes the traces of the proxy out of upstream's errors, and adds advice to them.
func (c *conditionalUpdate) reword(advice string) {
	c.upstream = nil
	for _, diagnostic := range c.reply.children("diagnostics") {
		detail := c.update.Reword(diagnostic.text("detail"))
		if diagnostic.enum("severity") == string(severityError) {
			detail = strings.TrimSpace(detail + "\n\n" + advice)
		}
		diagnostic.setText("summary", c.update.Reword(diagnostic.text("summary")))
		diagnostic.setText("detail", detail)
	}
}
