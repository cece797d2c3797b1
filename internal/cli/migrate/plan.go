package migrate

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/cli/tfmodule"
	"runshim/normalize/owner"
)

// A Migration is what changes in one root module, and what does not.
type Migration struct {
	// Edits has the settings file first. The edit of a file that several root
	// modules use is in the first one's migration.
	Edits []*Edit
	// Covered has a line for each resource with entries that rules replace.
	Covered []string
	// Left has a line for each resource and reason with entries that stay.
	Left []string
	// Cautions has a sentence for each way in which a new list differs from the entries.
	Cautions []string
	// Removes is true if any of the root module's resources loses an entry.
	Removes bool
	// Err says why the migration could not be planned, or written whole.
	Err error
}

type planner struct {
	workDir  string
	migrated map[string]bool  // the root modules' directories
	users    map[string]users // by the directory that was searched
	// staying holds the reason for each entry that stays.
	staying map[hcl.Range]string
	edits   map[string]*Edit // by path
}

// Plan returns a migration for each root module, and writes nothing. Paths in
// the result start at workDir.
func Plan(workDir string, all []*Root) ([]*Migration, error) {
	workDir, err := tfmodule.RealPath(workDir)
	if err != nil {
		return nil, err
	}
	p := &planner{workDir, map[string]bool{}, map[string]users{}, map[hcl.Range]string{}, map[string]*Edit{}}
	for _, root := range all {
		p.migrated[root.dir] = true
	}
	for _, root := range all {
		p.findObstacles(root)
	}
	migrations := make([]*Migration, len(all))
	for i, root := range all {
		migrations[i] = p.migration(root)
	}
	return migrations, nil
}

func (p *planner) findObstacles(root *Root) {
	for _, r := range root.resources {
		for _, t := range r.translations {
			if p.staying[t.at] != "" {
				continue
			}
			if reason := p.obstacle(root, r, t); reason != "" {
				p.staying[t.at] = reason
			}
		}
	}
}

func (p *planner) migration(root *Root) *Migration {
	m := &Migration{}
	var lists []list
	var files []*tfmodule.File
	for _, r := range root.resources {
		var fields, covered []string
		for _, t := range r.translations {
			if p.staying[t.at] != "" {
				continue
			}
			files = appendNew(files, r.declaration[0].File)
			if t.rule != "" {
				covered = append(covered, fmt.Sprintf("%s (%s)", t.entry, t.rule))
			} else if !root.lists(r, t.field) {
				fields = appendNew(fields, t.field)
			}
		}
		if len(covered) > 0 {
			m.Covered = appendNew(m.Covered, r.address()+": "+strings.Join(covered, ", "))
		}
		m.Cautions = appendNew(m.Cautions, cautions(r, fields)...)
		m.Left = appendNew(m.Left, p.left(r)...)
		lists = addToLists(lists, r, fields)
	}
	for _, address := range root.missing {
		m.Left = appendNew(m.Left, address+": not read, because `init` has not fetched it")
	}
	m.Removes = len(files) > 0
	if len(lists) > 0 {
		m.Edits = append(m.Edits, p.addLists(root, lists))
	}
	for _, file := range files {
		edit, planned := p.edits[file.Path]
		if !planned {
			var err error
			if edit, err = p.removeEntries(root, file); err != nil {
				m.Err = errors.Join(m.Err, err)
				continue
			}
			m.Edits = append(m.Edits, edit)
		}
		edit.users = append(edit.users, m)
	}
	return m
}

func cautions(r resource, fields []string) []string {
	var sentences []string
	if len(fields) > 0 && isPattern(r.name) {
		sentences = append(sentences, fmt.Sprintf("%s has a computed name, so its list will also cover any resource that is added later and fits %q.", r.address(), r.name))
	}
	if slices.Contains(fields, string(owner.All)) {
		sentences = append(sentences, fmt.Sprintf("%s ignored all. Its list leaves out name, location, project and Terraform's own options, such as deletion_protection. "+
			"If the plan changes one of those, put it in ignore_changes.", r.address()))
	}
	return sentences
}

// removeEntries edits one file for all root modules, which agree on what stays.
func (p *planner) removeEntries(root *Root, file *tfmodule.File) (*Edit, error) {
	going := map[int]bool{}
	for _, r := range root.resources {
		for _, e := range r.entries {
			if e.at.Filename == file.Path && p.staying[e.at] == "" {
				going[e.at.Start.Byte] = true
			}
		}
	}
	after, err := withoutEntries(file.Source, going)
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s, so remove its ignore_changes by hand: %w", p.short(file.Path), err)
	}
	return p.newEdit(file.Path, file.Source, after), nil
}

func (p *planner) newEdit(path string, before, after []byte) *Edit {
	p.edits[path] = &Edit{path: path, name: p.short(path), before: before, after: after}
	return p.edits[path]
}

// left describes the resource's entries that stay, those with one reason together.
func (p *planner) left(r resource) []string {
	var reasons, lines []string
	byReason := map[string][]entry{}
	for _, e := range r.entries {
		if reason := p.staying[e.at]; reason != "" {
			reasons, byReason[reason] = appendNew(reasons, reason), append(byReason[reason], e)
		}
	}
	for _, reason := range reasons {
		var names []string
		for _, e := range byReason[reason] {
			names = append(names, e.String())
		}
		at := byReason[reason][0].at
		lines = append(lines, fmt.Sprintf("%s:%d: %s: %s\n    Why: %s.", p.short(at.Filename), at.Start.Line, r.address(), strings.Join(names, ", "), reason))
	}
	return lines
}

// short returns a path as it leads from the command's directory.
func (p *planner) short(path string) string {
	if relative, err := filepath.Rel(p.workDir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// appendNew appends the items that the list lacks.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
