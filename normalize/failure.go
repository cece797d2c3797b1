package normalize

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"runshim/normalize/cloudrun"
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
// work. Carrying on as upstream alone would is right, unless that could undo a
// change that the block, or a list of one of the modes, is there to keep.
func (r Resource) failed(title string, modes []string, err error) Outcome {
	if mistake, ok := errors.AsType[cloudrun.AnnotationError](err); ok {
		return Outcome{Stop: &Notice{
			Summary: fmt.Sprintf("runshim cannot read the %s list of %s", mistake.Mode, title),
			Detail:  fmt.Sprintf("In the annotation %q: %s.", mistake.Mode.Annotation(), strings.TrimSuffix(err.Error(), ".")),
		}}
	}
	if r.Stops {
		modes = []string{"all"}
	}
	if len(modes) == 0 {
		return Outcome{Doubt: err}
	}
	return Outcome{Stop: &Notice{
		Summary: "runshim cannot keep the ignored fields of " + title,
		Detail: fmt.Sprintf("Nothing was written to this resource, since that could undo a deploy. The cause: %s\n\n"+
			"Fix the cause and plan again. To go ahead as the upstream provider alone would, and overwrite "+
			"the listed fields, set RUNSHIM_DISABLE=%s.", err, strings.Join(modes, ",")),
	}}
}

// OnUnreadable is for the Plan or Apply of an update whose values do not fit
// upstream's schema. Config is the configuration as far as it can be read without one.
func (r Resource) OnUnreadable(config *value.Value, cause error) Outcome {
	lists, err := r.setup().ListsOf(nil, config, config, config)
	return r.failed(r.Title(config), cloudrun.ModesAtStake(lists.Selected), cmp.Or(err, cause))
}
