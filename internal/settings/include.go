package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runshim/internal/hclfile"
)

// withBlockSource adds a provider block, and then the files that it includes.
func (s Settings) withBlockSource(block source) (Settings, error) {
	s = s.with(block)
	if s.include = block.include; s.include == nil {
		return s, nil
	}
	var faults []error
	var inheriting []file
	for _, e := range s.include.entries {
		name := filepath.ToSlash(filepath.Clean(e.text))
		if strings.TrimSpace(e.text) == "" {
			faults = append(faults, at(e.place, fmt.Errorf("entry %d of include is empty: give the path of a file", e.number)))
			continue
		}
		if s.includes(s.Path(name)) {
			continue
		}
		text, err := ReadFile(s.Path(name), name)
		if err != nil {
			faults = append(faults, at(e.place, fmt.Errorf("%w. include takes paths from the root module: "+
				"restore the file, copy it to this machine, or correct the path", err)))
			continue
		}
		f, err := parse(name, text)
		s, faults = s.with(f.source), append(faults, err)
		s.Files = append(slices.Clip(s.Files), name)
		if f.inherit != nil {
			inheriting = append(inheriting, f)
		}
	}
	for _, f := range inheriting {
		faults = append(faults, s.requireInherited(f))
	}
	return s, errors.Join(faults...)
}

// Path returns where a file is that include names.
func (s Settings) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(onDisk(s.Dir), name)
}

// onDisk returns a folder's absolute path without links, from which ".." leads where it does for the CLI.
func onDisk(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func (s Settings) includes(path string) bool {
	wanted, _ := os.Stat(path)
	return slices.ContainsFunc(s.Files, func(name string) bool {
		included, _ := os.Stat(s.Path(name))
		return os.SameFile(included, wanted)
	})
}

// ReadFile returns a file of lists as UTF-8, whichever byte order mark it starts with,
// and with LF for each line's end. Errors call it by name.
func ReadFile(path, name string) ([]byte, error) {
	saved, err := hclfile.Read(path, name, hclfile.MiB)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
	// To HCL a lone carriage return ends no line, so one comment would silently
	// swallow the rest of such a file.
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))), err
}
