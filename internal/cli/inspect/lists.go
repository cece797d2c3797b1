package inspect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"runshim/internal/cli/guard"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
	"runshim/normalize/merge"
)

// A listForm says where a list is written.
type listForm string

const (
	inSettingsFile  listForm = "block"
	inProviderBlock listForm = "provider_block"
	inAnnotation    listForm = "annotation"
)

// A List is a list as check reports it.
type List struct {
	Kind string   `json:"kind"`
	Form listForm `json:"form"`
	File string   `json:"file"`
	Line int      `json:"line,omitempty"`
	// Provider is the configuration whose runshim block has the list.
	Provider string            `json:"provider,omitempty"`
	Dynamic  bool              `json:"dynamic,omitempty"`
	Fields   []string          `json:"fields,omitempty"`
	Except   []string          `json:"except,omitempty"`
	Names    []string          `json:"names,omitempty"`
	Types    []string          `json:"types,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	// Expressions holds the source of each argument that is empty or no constant.
	Expressions map[string]string `json:"expressions,omitempty"`
}

// Lists returns each list that it can find, also when it returns an error.
// The settings are those of the files and of every runshim block together.
func Lists(repo locate.Repository, survey guard.Survey) ([]List, settings.Settings, error) {
	loaded, err := settings.Load(repo.Dir)
	faults := []error{err}
	var lists, ofFiles []List
	for _, b := range loaded.Lists {
		ofFiles = append(ofFiles, List{
			Kind: b.Mode.String(), Form: inSettingsFile, File: repo.Relative(b.File), Line: b.Line,
			Fields: entries(b.Fields), Except: entries(b.Except), Names: b.Names, Types: b.Types, Labels: b.Labels,
		})
	}
	for _, block := range survey.Blocks() {
		loaded, err = loaded.WithWrittenBlock(block.Block)
		faults = append(faults, err)
	}
	for _, c := range survey.Configurations {
		lists = append(lists, listsOf(repo, c)...)
	}
	lists = append(lists, ofFiles...)
	for _, a := range annotations(survey.Root) {
		lists = append(lists, List{Kind: a.Mode.String(), Form: inAnnotation, File: repo.Relative(a.File), Line: a.Line})
	}
	return lists, loaded, errors.Join(faults...)
}

// listsOf returns the lists in a configuration's runshim block, as they are written.
func listsOf(repo locate.Repository, c guard.Configuration) []List {
	block, ok := c.Runshim()
	if !ok {
		return nil
	}
	var kinds []string
	for _, mode := range merge.Modes() {
		kinds = append(kinds, mode.String())
	}
	var lists []List
	for _, list := range block.Lists(kinds...) {
		found := List{
			Kind: list.Kind, Form: inProviderBlock, File: repo.Relative(list.File.Path), Line: list.DefRange.Start.Line,
			Provider: c.String(), Dynamic: list.Dynamic, Expressions: map[string]string{},
			Fields: constant[[]string](list, "fields"), Except: constant[[]string](list, "except"), Names: constant[[]string](list, "names"),
			Types: constant[[]string](list, "types"), Labels: constant[map[string]string](list, "labels"),
		}
		for _, argument := range found.arguments() {
			if source, _ := list.Written(argument.name); source != "" && len(argument.items) == 0 {
				found.Expressions[argument.name] = source
			}
		}
		lists = append(lists, found)
	}
	return lists
}

// constant returns a list's argument, or nil if it is not set or no constant.
func constant[T []string | map[string]string](list tfconfig.List, name string) (value T) {
	if attribute := tfconfig.Attribute(list.Body, name); attribute == nil || gohcl.DecodeExpression(attribute.Expr, &hcl.EvalContext{}, &value).HasErrors() {
		return nil
	}
	return value
}

type listArgument struct {
	name  string
	items []string
}

func (l List) arguments() []listArgument {
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(l.Labels)) {
		labels = append(labels, key+"="+l.Labels[key])
	}
	return []listArgument{{"fields", l.Fields}, {"except", l.Except}, {"names", l.Names}, {"types", l.Types}, {"labels", labels}}
}

// String returns the list on one line. In a settings file, ignore goes without saying.
func (l List) String() string {
	words := []string{fmt.Sprintf("%s:%d:", l.File, l.Line)}
	if l.Line == 0 {
		words = []string{l.File + ":"}
	}
	if l.Dynamic {
		words = append(words, "dynamic")
	}
	switch {
	case l.Form == inAnnotation:
		words = append(words, "runshim/"+l.Kind, "annotation")
	case l.Form == inProviderBlock || l.Kind != merge.Ignore.String():
		words = append(words, l.Kind)
	}
	for _, argument := range l.arguments() {
		switch text := strings.Join(argument.items, ", ") + strings.Join(strings.Fields(l.Expressions[argument.name]), " "); {
		case argument.name == "fields" && text != "":
			words = append(words, text)
		case text != "":
			words = append(words, "("+argument.name+": "+text+")")
		}
	}
	if l.Provider != "" {
		words = append(words, "(provider: "+l.Provider+")")
	}
	return strings.Join(words, " ")
}

// Descriptions returns a line for each list.
func Descriptions(lists []List) []string {
	var lines []string
	for _, list := range lists {
		lines = append(lines, list.String())
	}
	return lines
}

func entries(list []merge.Field) []string {
	var texts []string
	for _, field := range list {
		texts = append(texts, string(field))
	}
	return texts
}
