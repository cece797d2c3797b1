package acctest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

// refs finds objects by their Cloud Run names. KIND/NAME may name one that does not exist yet.
func (s step) refs(list string) []emulator.Ref {
	existing := s.Emulator.Refs()
	var refs []emulator.Ref
	for _, name := range s.names(list) {
		if kind, name, ok := strings.Cut(name, "/"); ok {
			refs = append(refs, emulator.Ref{Kind: emulator.Kind(kind), Name: name, Project: emulator.Project, Location: emulator.Location})
			continue
		}
		i := slices.IndexFunc(existing, func(ref emulator.Ref) bool { return ref.Name == name })
		if i < 0 {
			s.Fatalf("the emulator has no object named %q, only %v", name, existing)
		}
		refs = append(refs, existing[i])
	}
	return refs
}

func (s step) cut(arg string) (path, value string) {
	path, value, ok := strings.Cut(arg, "=")
	if !ok {
		s.Fatalf("%q is not PATH=VALUE", arg)
	}
	return path, value
}

// changes reads PATH=TEXT, PATH:=JSON and, to remove, PATH=.
func (s step) changes(args []string) []emulator.Change {
	var changes []emulator.Change
	for _, arg := range args {
		path, value := s.cut(arg)
		path, isJSON := strings.CutSuffix(path, ":")
		if !isJSON && value != "" {
			value = emulator.Quote(value)
		}
		changes = append(changes, emulator.Change{Path: path, JSON: value})
	}
	return changes
}

// expect checks PATH=VALUE or PATH~=REGEXP in an object. A list's entries are joined by commas, and an absent value is empty.
func (s step) expect(ref emulator.Ref, object []byte, args []string) {
	for _, arg := range args {
		path, want := s.cut(arg)
		path, isPattern := strings.CutSuffix(path, "~")
		if !isPattern {
			want = regexp.QuoteMeta(want)
		}
		pattern, err := regexp.Compile("^(?s:" + want + ")$")
		s.Check(err)
		var got []string
		for _, entry := range gjson.GetBytes(object, ref.Kind.Path(path)).Array() {
			got = append(got, entry.String())
		}
		if got := strings.Join(got, ","); !pattern.MatchString(got) {
			s.Fatalf("%s has %s=%s, want %s:\n%s", ref, path, got, arg, object)
		}
	}
}

func (s step) live(args []string) {
	for _, ref := range s.refs(args[0]) {
		object, ok := s.Emulator.Get(ref)
		if !ok {
			s.Fatalf("%s does not exist", ref)
		}
		s.expect(ref, object, args[1:])
	}
}

func (s step) granted(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.expect(ref, s.Emulator.IAMPolicy(ref), args[1:])
	}
}

func (s step) lastWrite(ref emulator.Ref) emulator.Request {
	for _, request := range slices.Backward(s.requests) {
		if request.IsWrite() && request.Ref == ref {
			return request
		}
	}
	s.Fatalf("the last command did not write %s", ref)
	return emulator.Request{}
}

func (s step) sent(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.expect(ref, s.lastWrite(ref).Body, args[1:])
	}
}

func (s step) refused(args []string) {
	for _, ref := range s.refs(args[0]) {
		if status := strconv.Itoa(s.lastWrite(ref).Status); status != args[1] {
			s.Fatalf("the API answered %s to the last write of %s", status, ref)
		}
	}
}

func (s step) wrote(args []string) {
	var want, got []string
	if args[0] != "nothing" {
		want = s.names(args[0])
	}
	for _, request := range s.requests {
		if request.IsWrite() {
			got = append(got, request.Ref.Name)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		s.Fatalf("the last command wrote %v, want %v", got, want)
	}
}

// count checks how many of the last command's calls on each object are of a sort: N, or <=N.
func (s step) count(args []string, sort string, isOfSort func(emulator.Request) bool) {
	digits, atMost := strings.CutPrefix(args[1], "<=")
	want, err := strconv.Atoi(digits)
	s.Check(err)
	for _, ref := range s.refs(args[0]) {
		var got int
		for _, request := range s.requests {
			if request.Ref == ref && isOfSort(request) {
				got++
			}
		}
		if got > want || got < want && !atMost {
			s.Fatalf("the last command made %d %s of %s, want %s", got, sort, ref, args[1])
		}
	}
}

func (s step) reads(args []string) { s.count(args, "reads", emulator.Request.IsRead) }

func (s step) writes(args []string) { s.count(args, "writes", emulator.Request.IsWrite) }

func (s step) landed(args []string) {
	s.count(args, "accepted writes", func(r emulator.Request) bool { return r.IsWrite() && r.Status == http.StatusOK })
}

func (s step) conflicts(args []string) {
	s.count(args, "stale writes", func(r emulator.Request) bool { return r.Stale })
}

// serves reads NAMES REVISION=PERCENT..., where a revision is its number from 1.
func (s step) serves(args []string) {
	want := slices.Sorted(slices.Values(args[1:]))
	for _, ref := range s.refs(args[0]) {
		var got []string
		for number, percent := range s.Emulator.Serving(ref) {
			got = append(got, fmt.Sprintf("%d=%d", number, percent))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			s.Fatalf("%s serves %v, want %v", ref, got, want)
		}
	}
}
