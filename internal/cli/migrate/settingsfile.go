package migrate

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"runshim/internal/roots"
	"runshim/internal/settings"
)

// ToSettingsFiles plans lists in each root module's own .runshim.hcl, which no
// sibling reads. The root modules must be sorted by path.
func (run Run) ToSettingsFiles(all []*Root) (Plan, error) {
	p, err := run.start(all)
	if err != nil {
		return Plan{}, err
	}
	for _, root := range all {
		h, err := p.settingsFile(root)
		if err != nil {
			return Plan{}, err
		}
		for _, r := range root.resources {
			p.homes[r] = h
		}
	}
	return p.finish(all)
}

func (root *Root) settingsPath() string { return filepath.Join(root.dir, settings.FileName) }

func (p *planner) settingsFile(root *Root) (*home, error) {
	before, _ := os.ReadFile(root.settingsPath()) // Read has reported any fault
	h := &home{residents: root.resources, obstacle: root.obstacleToWriting(before)}
	h.write = func(root *Root, lists []list) { p.appendToSettings(root, before, lists) }
	if missing := root.tree.MissingModules(); len(missing) > 0 {
		h.unread = missing[0]
	}
	tree, err := roots.Scan(root.dir)
	if err != nil {
		return nil, err
	}
	below, _ := tree.Roots()
	for _, dir := range slices.Concat(below, tree.TerragruntUnits()) {
		if dir == root.dir {
			continue
		}
		nested, err := read(dir, dir)
		if err != nil {
			h.unread = p.short(dir)
			continue
		}
		// It is out of reach only if its chain of settings files ends below root.
		if files := nested.settings.Files; len(files) > 0 && roots.IsBelow(filepath.Dir(files[len(files)-1]), root.dir) {
			continue
		}
		h.neighbours = append(h.neighbours, nested.resources...)
		if missing := nested.tree.MissingModules(); len(missing) > 0 {
			h.unread = missing[0] + " in " + p.short(dir)
		}
	}
	return h, nil
}

func (root *Root) obstacleToWriting(text []byte) string {
	if files := root.settings.Files; os.Getenv("RUNSHIM_CONFIG") != "" && (len(files) == 0 || files[0] != root.settingsPath()) {
		return "RUNSHIM_CONFIG names a settings file that other root modules may read: list it there by hand"
	}
	if info, err := os.Lstat(root.settingsPath()); err == nil && !info.Mode().IsRegular() {
		return settings.FileName + " is a link, so other root modules may read it: list it there by hand"
	}
	if !utf8.Valid(text) {
		return settings.FileName + " is not UTF-8: save it as that, and run migrate again"
	}
	return ""
}

func (p *planner) appendToSettings(root *Root, before []byte, lists []list) {
	if len(lists) == 0 {
		return
	}
	added := textOf(lists)
	if before == nil && (len(root.settings.Files) > 0 || p.writesSettingsAbove(root.dir)) {
		added = "# The settings file further up counts here too.\ninherit = true\n\n" + added
	}
	p.addLists(root, root.settingsPath(), before, func(text []byte) []byte { return appended(text, added) })
}

// writesSettingsAbove relies on root modules being planned from the top down.
func (p *planner) writesSettingsAbove(dir string) bool {
	for filepath.Dir(dir) != dir {
		if dir = filepath.Dir(dir); p.edits[filepath.Join(dir, settings.FileName)] != nil {
			return true
		}
	}
	return false
}

// appended returns a file's text with more after a blank line.
func appended(text []byte, added string) []byte {
	if len(text) > 0 {
		added = "\n" + added
		if !bytes.HasSuffix(text, []byte("\n")) {
			added = "\n" + added
		}
	}
	return slices.Concat(text, withLineEndsOf(text, added))
}

func withLineEndsOf(text []byte, added string) []byte {
	if bytes.Contains(text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return []byte(added)
}
