package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/cli/inspect"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/normalize/owner"
)

// A foundList is a block of a settings file, or an annotation.
type foundList struct {
	Kind   string            `json:"kind"`
	Form   string            `json:"form"`
	File   string            `json:"file"`
	Line   int               `json:"line,omitempty"`
	Fields []string          `json:"fields,omitempty"`
	Except []string          `json:"except,omitempty"`
	Names  []string          `json:"names,omitempty"`
	Types  []string          `json:"types,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`

	// description is all of that on one line.
	description string
}

// findLists returns each list that it can find, also when it returns an error.
func findLists(repo locate.Repository) ([]foundList, settings.Settings, error) {
	loaded, settingsErr := settings.Load(repo.Dir)
	var lists []foundList
	for _, b := range loaded.Blocks {
		lists = append(lists, foundList{
			Kind: b.Mode.String(), Form: "block", File: relativePath(repo, b.File), Line: b.Line,
			Fields: entries(b.Fields), Except: entries(b.Except), Names: b.Names, Types: b.Types, Labels: b.Labels,
			description: fmt.Sprintf("%s:%d: %s", inspect.Short(repo, b.File), b.Line, describeBlock(b)),
		})
	}
	annotations, err := inspect.Annotations(repo)
	for _, a := range annotations {
		place := inspect.Short(repo, a.File)
		if a.Line > 0 {
			place += fmt.Sprint(":", a.Line)
		}
		lists = append(lists, foundList{
			Kind: a.Mode.String(), Form: "annotation", File: relativePath(repo, a.File), Line: a.Line,
			description: place + ": " + a.Mode.Annotation() + " annotation",
		})
	}
	return lists, loaded, errors.Join(settingsErr, err)
}

// childModuleWarnings names the settings files of local child modules. One that
// came with a downloaded module is there for that module's own examples.
func childModuleWarnings(repo locate.Repository, loaded settings.Settings) []string {
	children, _ := inspect.ChildModules(repo) // findLists reports the error
	var warnings []string
	for _, child := range children {
		if !strings.HasPrefix(child.Dir, repo.DataDir+string(filepath.Separator)) {
			warnings = append(warnings, loaded.InChildModule(repo.Dir, child.Dir))
		}
	}
	slices.Sort(warnings)
	return slices.DeleteFunc(slices.Compact(warnings), func(warning string) bool { return warning == "" })
}

// ignoreLists is findLists with each list as a line of text.
func ignoreLists(repo locate.Repository) ([]string, settings.Settings, error) {
	lists, loaded, err := findLists(repo)
	return descriptions(lists), loaded, err
}

func descriptions(lists []foundList) []string {
	var lines []string
	for _, list := range lists {
		lines = append(lines, list.description)
	}
	return lines
}

// describeBlock names the block's kind, unless that is ignore.
func describeBlock(block owner.Block) string {
	text := strings.Join(entries(block.Fields), ", ")
	if block.Mode != owner.Ignore {
		text = block.Mode.String() + " " + text
	}
	add := func(argument string, items []string) {
		if len(items) > 0 {
			text += " (" + argument + ": " + strings.Join(items, ", ") + ")"
		}
	}
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(block.Labels)) {
		labels = append(labels, key+"="+block.Labels[key])
	}
	add("except", entries(block.Except))
	add("names", block.Names)
	add("types", block.Types)
	add("labels", labels)
	return text
}

func entries(list owner.List) []string {
	var texts []string
	for _, field := range list {
		texts = append(texts, field.String())
	}
	return texts
}

// relativePath returns the way from the root module to a file, with slashes.
func relativePath(repo locate.Repository, path string) string {
	dir := repo.Dir
	// Settings files are found by the folders as they are on disk.
	if onDisk, err := filepath.EvalSymlinks(dir); err == nil && inspect.Short(repo, path) == path {
		dir = onDisk
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
