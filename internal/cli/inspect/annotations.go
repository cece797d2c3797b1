package inspect

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/locate"
	"runshim/normalize/owner"
)

// An Annotation is a place that has the key of a list's annotation.
type Annotation struct {
	Mode owner.Mode
	File string
	// Line is 0 in a state file.
	Line int
}

// Annotations searches the configuration, its variable files and local state
// files. It does not read remote state.
func Annotations(repo locate.Repository) ([]Annotation, error) {
	children, err := ChildModules(repo)
	if err != nil {
		return nil, err
	}
	files := filesIn(repo.Dir, ".tf", ".tofu", ".tfvars")
	for _, module := range children {
		files = append(files, filesIn(module.Dir, ".tf", ".tofu")...)
	}
	slices.Sort(files)

	var found []Annotation
	for _, path := range slices.Compact(files) {
		found = append(found, annotationsIn(path)...)
	}
	for _, path := range localStates(repo) {
		for _, a := range annotationsIn(path) {
			if a.Line = 0; !slices.Contains(found, a) {
				found = append(found, a)
			}
		}
	}
	return found, nil
}

func annotationsIn(path string) []Annotation {
	src, _ := os.ReadFile(path)
	var found []Annotation
	number := 0
	for line := range bytes.Lines(src) {
		number++
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")) {
			continue
		}
		for _, mode := range owner.Modes() {
			if bytes.Contains(line, []byte(`"`+mode.Annotation()+`"`)) {
				found = append(found, Annotation{mode, path, number})
			}
		}
	}
	return found
}

func localStates(repo locate.Repository) []string {
	states := filesIn(repo.Dir, ".tfstate")
	root := filepath.Join(repo.Dir, "terraform.tfstate.d")
	workspaces, _ := os.ReadDir(root)
	for _, workspace := range workspaces {
		states = append(states, filesIn(filepath.Join(root, workspace.Name()), ".tfstate")...)
	}
	return states
}

// Short returns path relative to the root module, if it lies inside.
func Short(repo locate.Repository, path string) string {
	if relative, err := filepath.Rel(repo.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
