// Package inspect reports on a root module without changing it: which lists it has, and what is amiss.
package inspect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty/gocty"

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

// Lists returns each list that it can find: those of the runshim blocks, of the files
// that they include, and of annotations. The settings are those of the environment and of
// every block together. The error has the mistakes in them.
func Lists(survey tfconfig.Survey) (lists []List, all settings.Settings, err error) {
	all, err = settings.Load(survey.Repo.Dir)
	for _, c := range survey.WithBlocks() {
		var mistakes error
		all, mistakes = c.Settings(all)
		err = errors.Join(err, mistakes)
	}
	for _, c := range survey.Configurations {
		block, _ := c.ReadBlock() // Settings has reported the same mistakes
		for _, written := range block.Lists {
			lists = append(lists, inBlock(survey.Repo, c, written))
		}
	}
	for _, list := range all.Lists {
		if slices.Contains(all.Files, list.File) {
			lists = append(lists, List{
				Kind: list.Mode.String(), Form: inSettingsFile, File: list.File, Line: list.Line,
				Fields: entries(list.Fields), Except: entries(list.Except), Names: list.Names, Types: list.Types, Labels: list.Labels,
			})
		}
	}
	for _, a := range annotations(survey.Root) {
		lists = append(lists, List{Kind: a.Mode.String(), Form: inAnnotation, File: survey.Repo.Relative(a.File), Line: a.Line})
	}
	return lists, all, err
}

func inBlock(repo locate.Repository, c tfconfig.Configuration, written settings.WrittenList) List {
	list := List{
		Kind: written.Mode.String(), Form: inProviderBlock, File: repo.Relative(written.At.Filename), Line: written.At.Start.Line,
		Provider: c.String(), Dynamic: written.Dynamic, Expressions: map[string]string{},
		Fields: constant[[]string](written, "fields"), Except: constant[[]string](written, "except"),
		Names: constant[[]string](written, "names"), Types: constant[[]string](written, "types"),
		Labels: constant[map[string]string](written, "labels"),
	}
	for _, argument := range list.arguments() {
		if source := written.Arguments[argument.name].Source; source != "" && len(argument.items) == 0 {
			list.Expressions[argument.name] = source
		}
	}
	return list
}

// constant returns a list's argument, or nil if it is not set or no constant.
func constant[T []string | map[string]string](list settings.WrittenList, name string) (value T) {
	if argument, set := list.Arguments[name]; !set || gocty.FromCtyValue(argument.Value, &value) != nil {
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

// String returns the list on one line. In an included file, ignore goes without saying.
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
