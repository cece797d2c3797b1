package normalize

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"runshim/normalize/lists"
	"runshim/normalize/value"
)

// recovering turns a panic into an error. What was thrown may hold a value, so
// only the place is told.
func recovering[T any](f func() (T, error)) (out T, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("a rule failed in %s, which is a bug in runshim", panicSite())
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

// failed returns the outcome of a Plan or an Apply in which runshim cannot do its
// work. Carrying on as upstream alone would is right, unless the resource is protected.
func failed(title string, protected bool, err error) Outcome {
	mistake, isMistake := errors.AsType[lists.AnnotationError](err)
	switch {
	case isMistake:
		return Outcome{Stop: &Notice{
			Summary: fmt.Sprintf("runshim cannot read the %s list of %s", mistake.Mode, title),
			Detail:  fmt.Sprintf("In the annotation %q: %s.", mistake.Mode.Annotation(), strings.TrimSuffix(err.Error(), ".")),
		}}
	case errors.Is(err, errRestless):
		return Outcome{Stop: &Notice{
			Summary: "runshim found the resource changed at every try",
			Detail: fmt.Sprintf("%s: Nothing was written to this resource. runshim read it and sent the update %d times, and each time "+
				"someone else had written in between.\n\nWait for that writer to finish, or pause it, and apply again. The next plan shows your change again.", title, tries),
		}}
	case !protected:
		return Outcome{Doubt: err}
	}
	return Outcome{Stop: &Notice{
		Summary: "runshim cannot protect " + title,
		Detail: fmt.Sprintf("Nothing was written to this resource, since that could undo a deploy. The cause: %s\n\n"+
			"Fix the cause and plan again. To go ahead as the upstream provider alone would, and overwrite "+
			"what others have set, set RUNSHIM_DISABLE=all.", err),
	}}
}

// OnUnreadable is for the Plan or Apply of an update whose values do not fit
// upstream's schema. Config is the configuration as far as it can be read without one.
func (r Resource) OnUnreadable(config *value.Value, cause error) Outcome {
	selection, err := r.setup().Select(nil, config, config, config)
	return failed(r.Title(config), selection.Protects(), cmp.Or(err, cause))
}
