package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/normalize/suggest"
)

// overlooked warns of files with lists that lie near the root module and are
// not among those that were read.
func (s search) overlooked(read []file) []string {
	var warnings []string
	if s.named() == "" {
		warnings = s.misnamed()
	}
	hidden := s.hidden(read)
	switch {
	case hidden == "":
		return warnings
	case s.named() != "":
		return append(warnings, fmt.Sprintf("RUNSHIM_CONFIG names %s, so the lists in %s do not count. "+
			"Unset the variable, or add inherit = false to the file that it names if that is meant.", s.named(), hidden))
	case len(read) == 0:
		return append(warnings, fmt.Sprintf("the lists in %s do not count, because runshim looks no higher than %s. Put a %s there with "+
			"inherit = true to use them, or inherit = false if that is meant.", hidden, s.folders[len(s.folders)-1], FileName))
	}
	return append(warnings, fmt.Sprintf("%s hides the lists in %s. Add inherit = true to it to use them too, or inherit = false if that is meant.",
		read[len(read)-1].path, hidden))
}

// hidden returns the nearest unread file with lists, unless a nearer one says
// inherit = false. A broken file may have lists.
func (s search) hidden(read []file) string {
	if len(read) > 0 && read[len(read)-1].inherit == standsAlone {
		return ""
	}
	for _, path := range filesIn(s.reach) {
		f, err := loadFile(path)
		switch {
		case slices.ContainsFunc(read, func(r file) bool { return r.text == f.text && err == nil }):
		case err != nil || len(f.lists) > 0:
			return path
		case f.inherit == standsAlone:
			return ""
		}
	}
	return ""
}

// misnamed warns of files such as runshim.hcl and .runshim.hcl.txt that hold
// lists. Beside a proper file with lists, such a one is a backup or a variant.
func (s search) misnamed() []string {
	var warnings []string
	for _, folder := range s.folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.IsDir() {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if _, near := suggest.Closest(entry.Name(), []string{FileName}); near && hasLists(path) && !hasLists(filepath.Join(folder, FileName)) {
				warnings = append(warnings, fmt.Sprintf("the lists in %s do not count, because of its name: move them to %s.", path, FileName))
			}
		}
	}
	return warnings
}

// InChildModule warns of a file with lists that lies in or above a child module's
// folder, where the root module in dir does not look. Otherwise it returns "".
func (s Settings) InChildModule(dir, child string) string {
	path, _ := Nearest(child)
	isRead := slices.ContainsFunc(s.Files, func(file string) bool { return sameFile(file, path) })
	if isRead || slices.Contains(ancestors(dir), filepath.Dir(path)) || !hasLists(path) {
		return ""
	}
	return fmt.Sprintf("the lists in %s do not count, because runshim looks in the root module and above it, not in child modules. "+
		"Move them there, or into annotations on the module's resources.", path)
}

func hasLists(path string) bool {
	f, err := loadFile(path)
	return err == nil && len(f.lists) > 0
}
