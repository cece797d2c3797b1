package acctest

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"runshim/acctest/plantext"
	"runshim/acctest/rig"
)

// cli runs the CLI on a route. Through runshim, two things hold without being
// asked for: the API refuses nothing but a write that another writer made stale,
// and the script accounts for every update.
func cli(route rig.Route) func(step, []string) {
	return func(s step, args []string) {
		if len(s.unchecked) > 0 {
			s.Fatalf("%s", uncheckedMessage(s.takeUnchecked()))
		}
		if i := slices.Index(args, "apply"); i >= 0 {
			args = slices.Insert(slices.Clone(args), i+1, "-auto-approve")
		}
		before := len(s.Emulator.Requests())
		result, err := s.Run(s.ctx, route, args...)
		s.Check(err)
		_, _ = io.WriteString(s.Stdout(), result.Stdout)
		_, _ = io.WriteString(s.Stderr(), result.Stderr)
		s.output, s.plan, s.requests = result.Unwrapped(), plantext.Parse(result.Stdout), s.Emulator.Requests()[before:]

		contested := s.checkOtherWriters()
		if failed := result.ExitCode != 0; failed != s.negated {
			s.Fatalf("unexpected exit status %d", result.ExitCode)
		}
		if route != rig.Runshim || s.negated {
			return
		}
		for _, request := range s.requests {
			if request.Stale && contested[request.Ref] {
				continue
			}
			if request.Status == http.StatusBadRequest || request.Status == http.StatusConflict {
				s.Fatalf("the API answered %d to %s of %s: %s", request.Status, request.Method, request.Ref, request.Body)
			}
		}
		s.unchecked = slices.DeleteFunc(slices.Clone(s.plan), func(r plantext.Resource) bool { return !r.IsUpdate() })
	}
}

func (s *session) takeUnchecked() []plantext.Resource {
	unchecked := s.unchecked
	s.unchecked = nil
	return unchecked
}

func uncheckedMessage(resources []plantext.Resource) string {
	return "the last runshim command showed changes that no only, shows or replaces accounts for:\n" + describe(resources...)
}

// says looks for each text in the last output, however the CLI wrapped its lines.
func (s step) says(texts []string) {
	for _, text := range texts {
		switch found := strings.Contains(s.output, text); {
		case found && s.negated:
			s.Fatalf("the output has %q", text)
		case !found && !s.negated:
			s.Fatalf("the output lacks %q", text)
		}
	}
}
