package inspect

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/locate"
	"runshim/normalize/owner"
)

var annotationKey = []byte(`"` + owner.Annotation + `"`)

// Annotations returns the places that hold a runshim/ignore annotation: lines
// of the configuration and its variable files as FILE:LINE, and local state
// files. It does not read remote state.
func Annotations(repo locate.Repository) ([]string, error) {
	children, err := ChildModules(repo)
	if err != nil {
		return nil, err
	}
	files := filesIn(repo.Dir, ".tf", ".tofu", ".tfvars")
	for _, module := range children {
		files = append(files, filesIn(module.Dir, ".tf", ".tofu")...)
	}
	slices.Sort(files)

	var places []string
	for _, path := range slices.Compact(files) {
		for _, line := range annotatedLines(path) {
			places = append(places, fmt.Sprintf("%s:%d", Short(repo, path), line))
		}
	}
	for _, path := range localStates(repo) {
		if len(annotatedLines(path)) > 0 {
			places = append(places, Short(repo, path))
		}
	}
	return places, nil
}

func annotatedLines(path string) []int {
	src, _ := os.ReadFile(path)
	var lines []int
	number := 0
	for line := range bytes.Lines(src) {
		number++
		line = bytes.TrimSpace(line)
		comment := bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//"))
		if !comment && bytes.Contains(line, annotationKey) {
			lines = append(lines, number)
		}
	}
	return lines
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
