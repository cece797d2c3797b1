package inspect

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/tfconfig"
	"runshim/normalize/merge"
)

// An annotation is a place that has the key of a list's annotation.
type annotation struct {
	Mode merge.Mode
	File string
	// Line is 0 in a state file.
	Line int
}

// annotations searches the configuration, its variable files and local state
// files. It does not read remote state.
func annotations(root *tfconfig.Node) []annotation {
	texts := map[string][]byte{}
	for _, path := range filesIn(root.Dir, ".tfvars") {
		texts[path], _ = os.ReadFile(path)
	}
	for _, module := range root.All() {
		for _, file := range module.Files {
			texts[filepath.Join(module.Dir, file.Name)] = file.Source
		}
	}
	var found []annotation
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		found = append(found, annotationsIn(path, texts[path])...)
	}
	for _, path := range localStates(root.Dir) {
		state, _ := os.ReadFile(path)
		for _, a := range annotationsIn(path, state) {
			if a.Line = 0; !slices.Contains(found, a) {
				found = append(found, a)
			}
		}
	}
	return found
}

func annotationsIn(path string, src []byte) []annotation {
	if !bytes.Contains(src, []byte(`"runshim/`)) {
		return nil
	}
	var found []annotation
	number := 0
	for line := range bytes.Lines(src) {
		number++
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")) {
			continue
		}
		for _, mode := range merge.Modes() {
			if bytes.Contains(line, []byte(`"`+mode.Annotation()+`"`)) {
				found = append(found, annotation{mode, path, number})
			}
		}
	}
	return found
}

func localStates(dir string) []string {
	states := filesIn(dir, ".tfstate")
	root := filepath.Join(dir, "terraform.tfstate.d")
	workspaces, _ := os.ReadDir(root)
	for _, workspace := range workspaces {
		states = append(states, filesIn(filepath.Join(root, workspace.Name()), ".tfstate")...)
	}
	return states
}

// filesIn returns the regular files in dir with an extension, or its JSON form. To read
// a named pipe would wait for its writer, and take what was meant for the CLI.
func filesIn(dir, extension string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || filepath.Ext(strings.TrimSuffix(name, ".json")) != extension {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
