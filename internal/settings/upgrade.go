package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"runshim/normalize/merge"
)

// Earlier releases read lists from a file of this name in or above the root module, or
// from the file that this variable named. Such lists must not be dropped in silence.
const (
	FileName     = ".runshim.hcl"
	FileVariable = "RUNSHIM_CONFIG"
)

// An UnnamedFileError says that a provider configuration may have had lists in a file
// that it does not include.
type UnnamedFileError struct {
	text string
	// OnlyCloudRun is true if the configuration has no block, and the files list no other
	// type. Resources of other types then lose nothing.
	OnlyCloudRun bool
}

func (e *UnnamedFileError) Error() string { return e.text }

// UnnamedFile returns nil if no file can have been forgotten. RUNSHIM_DISABLE=all is a way out here too.
func (s Settings) UnnamedFile() *UnnamedFileError {
	if disablesAll(s.disabledByVariable) {
		return nil
	}
	variable := os.Getenv(FileVariable)
	if s.include != nil {
		if variable == "" || len(s.include.entries) == 0 || s.include.unfinished || s.includes(s.Path(variable)) {
			return nil
		}
		return &UnnamedFileError{text: fmt.Sprintf("%s names %s, which this provider's include lacks, so its lists would not count. "+
			"Add the file to include, or unset the variable, which runshim no longer follows", FileVariable, variable)}
	}
	paths := FilesAbove(s.Dir)
	if variable != "" {
		paths = append([]string{s.Path(variable)}, paths...)
	}
	if len(paths) == 0 {
		return nil
	}
	found := "there is " + paths[0]
	if variable != "" {
		found = FileVariable + " is set"
	}
	return &UnnamedFileError{
		text: found + ", but this provider has no include, and runshim reads only the files that include names. " +
			"Run `runshim adopt` to write it. If no file is meant to count, put include = [] in the provider's runshim block",
		OnlyCloudRun: !s.HasBlock && !slices.ContainsFunc(paths, mayListOtherTypes),
	}
}

func mayListOtherTypes(path string) bool {
	text, readErr := ReadFile(path, path)
	f, parseErr := parse(path, text)
	return readErr != nil || parseErr != nil || slices.ContainsFunc(f.lists, func(list merge.List) bool { return len(otherTypes(list)) > 0 })
}

// requireInherited holds a file that says inherit = true to its word.
func (s Settings) requireInherited(f file) error {
	own := s.Path(f.path)
	above := slices.DeleteFunc(FilesAbove(filepath.Dir(own)), Settings{Files: []string{own}}.includes)
	if slices.ContainsFunc(above, s.includes) || s.include.unfinished {
		return nil
	}
	return at(*f.inherit, fmt.Errorf("this file says inherit = true, and include names no %s above it. "+
		"runshim reads only the files that include names: add that file to include, or delete this line", FileName))
}

// FilesAbove returns each file of the name FileName in dir and the folders above it, the nearest first.
func FilesAbove(dir string) []string {
	dir = onDisk(dir)
	var paths []string
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		path := filepath.Join(dir, FileName)
		// A broken link counts too, since it stands for lists.
		if _, err := os.Lstat(path); err == nil || errors.Is(err, fs.ErrPermission) {
			paths = append(paths, path)
		}
	}
	return paths
}
