package shim

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"runshim/normalize/owner"
)

// annotationError is a mistake in a resource's own ignore list.
type annotationError struct{ error }

// guarded turns a panic into an error. What was thrown may hold a value, so
// only the place is told.
func guarded(f func() (frame, error)) (out frame, err error) {
	defer func() {
		if recover() != nil {
			out, err = nil, fmt.Errorf("a rule failed in %s, which is a bug in runshim", panicSite())
		}
	}()
	return f()
}

// panicSite names the innermost of runshim's functions on a panicking stack.
func panicSite() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "runshim/") || !more {
			return fmt.Sprintf("%s:%d", frame.Function, frame.Line)
		}
	}
}

// stops reports whether a failure in Plan or Apply must stop the run: carrying on
// as upstream alone would is right unless it could undo another owner's change.
func (c *resourceCall) stops(err error) bool {
	_, isMistake := errors.AsType[annotationError](err)
	if creates := (valueField{c.request, "prior_state"}).isNull(); isMistake || c.listed && !creates {
		return true
	}
	c.logDoubt(err)
	return false
}

func (c *resourceCall) logDoubt(err error) {
	c.log.Warn("runshim passes upstream's answer unchanged", "type", c.rules.Type, "reason", err.Error())
}

// refuse adds the error that stops the run to a reply.
func (c *resourceCall) refuse(reply message, err error) (frame, error) {
	if _, isMistake := errors.AsType[annotationError](err); isMistake {
		reply.addDiagnostic(severityError, "runshim cannot read the ignore list of "+c.resource(),
			fmt.Sprintf("In the annotation %q: %s.", owner.Annotation, err))
	} else {
		reply.addDiagnostic(severityError, "runshim cannot keep the ignored fields of "+c.resource(),
			fmt.Sprintf("Nothing was written to this resource, since that could undo a deploy. The cause: %s\n\n"+
				"Fix the cause and plan again. To go ahead as the upstream provider alone would, and overwrite "+
				"the ignored fields, set RUNSHIM_DISABLE=ignore.", err))
	}
	return reply.encode()
}

// orUpstreams returns the edited reply, or upstream's if editing fails. It is
// for replies that can undo nothing.
func (c *resourceCall) orUpstreams(reply frame, edit func() (frame, error)) frame {
	edited, err := guarded(edit)
	if err != nil {
		c.logDoubt(err)
		return reply
	}
	return edited
}
