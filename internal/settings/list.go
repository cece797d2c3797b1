package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"runshim/normalize"
	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/suggest"
)

// The arguments of a list.
const (
	fieldsArgument = "fields"
	exceptArgument = "except"
	namesArgument  = "names"
	typesArgument  = "types"
	labelsArgument = "labels"
)

var listArguments = []string{fieldsArgument, exceptArgument, namesArgument, typesArgument, labelsArgument}

// arguments holds those that a list sets, by name.
type arguments map[string]argument

// An argument is a list or a map of strings, from a file or from the provider block.
type argument struct {
	place   place
	entries []entry
	// unfinished says that it has entries besides, which are not known yet.
	unfinished bool
}

// An entry is one string of an argument. Only a map's has a key.
type entry struct {
	key, text string
	place     place
	// number counts the argument's entries from 1.
	number int
}

// A source is what one file or one provider block says.
type source struct {
	lists    []merge.List
	disabled []string
	// trusted is nil unless the source sets trusted_images.
	trusted []string
	// include is nil unless the source sets it.
	include  *argument
	warnings []string
	// pending holds the lists that only upstream's schema can prove right.
	pending []pendingList
}

func (s *source) warn(where place, format string, args ...any) {
	s.warnings = append(s.warnings, at(where, fmt.Errorf(format, args...)).Error())
}

// check reads a list's arguments, and returns the list that they make.
func (s *source) check(mode merge.Mode, args arguments) (merge.List, error) {
	list := merge.List{Mode: mode}
	var err error
	list.Types, err = parseEach(args[typesArgument], func(e entry) ([]string, error) { return resourceType(mode, e) })
	// What the other arguments may hold depends on the types.
	if err != nil || args[typesArgument].unfinished || args.isEmpty(typesArgument) {
		return list, err
	}
	pending := pendingList{arguments: args}
	onCloudRun := slices.ContainsFunc(normalize.Types(), list.CoversType)
	fields := func(e entry) ([]merge.Field, error) {
		parsed, err := s.parseFields(e, onCloudRun)
		for _, field := range parsed {
			pending.fields = append(pending.fields, placedField{field, e})
		}
		return parsed, err
	}
	var fieldsErr, exceptErr, namesErr, labelsErr error
	list.Fields, fieldsErr = parseEach(args[fieldsArgument], fields)
	list.Except, exceptErr = parseEach(args[exceptArgument], fields)
	list.Names, namesErr = parseEach(args[namesArgument], func(e entry) ([]string, error) { return s.parseName(e, list) })
	list.Labels, labelsErr = s.parseLabels(args[labelsArgument], list)
	if pending.list = list; pending.needsSchema() {
		s.pending = append(s.pending, pending)
	}
	return list, errors.Join(fieldsErr, exceptErr, namesErr, labelsErr, requireSelector(mode, args))
}

// ErrEnforcesAll is the mistake of an enforce list that selects by neither name nor label.
var ErrEnforcesAll = errors.New(`enforce needs names or labels, and both are missing or null. ` +
	`For every resource, write names = ["*"]. If a variable gives them, let it default to [] or {}, which selects nothing`)

// requireSelector refuses an enforce list for every resource unless it says so. A null
// argument is not set, so a variable that nobody gave would roll every service back.
func requireSelector(mode merge.Mode, args arguments) error {
	_, byName := args[namesArgument]
	_, byLabels := args[labelsArgument]
	if mode != merge.Enforce || byName || byLabels {
		return nil
	}
	return at(args[fieldsArgument].place, ErrEnforcesAll)
}

// isEmpty reports whether an argument is set, and to nothing.
func (args arguments) isEmpty(name string) bool {
	arg, set := args[name]
	return set && len(arg.entries) == 0 && !arg.unfinished
}

// parseEach reads an argument whose entries each stand for some items.
func parseEach[E ~string](arg argument, parse func(entry) ([]E, error)) ([]E, error) {
	var all []E
	for _, e := range arg.entries {
		items, err := parse(e)
		if err != nil {
			return nil, at(e.place, err)
		}
		all = append(all, items...)
	}
	return all, nil
}

// parseFields reads an entry of fields or except. Only Cloud Run has words for its fields.
func (s *source) parseFields(e entry, onCloudRun bool) ([]merge.Field, error) {
	fields := []merge.Field{merge.Field(strings.TrimSpace(e.text))}
	if onCloudRun {
		var err error
		if fields, err = cloudrun.ParseFields(e.text); err != nil && e.mayBeSensitive() {
			return nil, unknownField(e)
		} else if err != nil {
			return nil, err
		}
	}
	for _, field := range fields {
		if strings.ContainsFunc(string(field), func(r rune) bool { return !unicode.IsPrint(r) }) {
			s.warn(e.place, "field %s holds an invisible character, so it matches nothing: type it again.", e)
		}
	}
	return fields, nil
}

// resourceType reads an entry of types. Whether the pin has a type that is not
// Cloud Run's is left to its schema.
func resourceType(mode merge.Mode, e entry) ([]string, error) {
	name := strings.TrimSpace(e.text)
	switch {
	case isCloudRun(name), mode == merge.Ignore && strings.HasPrefix(name, "google_"):
		return []string{name}, nil
	case mode == merge.Ignore:
		return nil, fmt.Errorf(`unknown resource type %s. Give a type of the google provider in full, as in "google_cloud_run_v2_service"`, e)
	}
	return nil, fmt.Errorf("%s takes only Cloud Run's resource types, and %s is not one: for any other type, use ignore. %s",
		mode, e, suggest.Hint(name, "types", normalize.Types()))
}

func isCloudRun(resourceType string) bool { return slices.Contains(normalize.Types(), resourceType) }

// otherTypes returns the types of a list that are not Cloud Run's.
func otherTypes(list merge.List) []string {
	return slices.DeleteFunc(slices.Clone(list.Types), isCloudRun)
}
