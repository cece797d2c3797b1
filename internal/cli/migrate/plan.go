package migrate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/fileedit"
	"runshim/internal/roots"
	"runshim/internal/tfconfig"
	"runshim/normalize/merge"
)

// A Run plans the migration of root modules together, and writes nothing.
type Run struct {
	// WorkDir is where the paths in a plan start.
	WorkDir  string
	Excluded roots.Exclusions
	// Failed holds the root modules that belong to the run and could not be read.
	Failed []string
}

// A Plan is what a run changes.
type Plan struct {
	// Migrations has one for each root module.
	Migrations []*Migration
	// Edits add lists before they take anything away, so that stopping between two
	// leaves each field protected, and a second run finishes the work.
	Edits []fileedit.Edit
}

type planner struct {
	Run
	index *roots.Index
	// migrated and failed hold the directories of the run's root modules.
	migrated, failed map[string]bool
	// otherUsers holds, by a file's path, what otherUser has said of it.
	otherUsers map[string]string
	// held says why a root module stays as it is.
	held  map[*Root]string
	homes map[*resource]*home
	// staying holds the reason for each entry that stays.
	staying map[hcl.Range]string

	edits   map[string]*edit // by path
	ordered []*edit
}

// An edit gathers the changes to one file.
type edit struct {
	fileedit.Edit
	// root is the first root module to need it.
	root *Root
	// going holds the offsets of the entries that go.
	going map[int]bool
	// additions are applied to the text without those entries.
	additions []func(text []byte) []byte
}

func (run Run) start(all []*Root) (p *planner, err error) {
	if run.WorkDir, err = tfconfig.RealPath(run.WorkDir); err != nil {
		return nil, err
	}
	p = &planner{
		Run: run, index: &roots.Index{WorkDir: run.WorkDir}, migrated: map[string]bool{}, failed: map[string]bool{}, otherUsers: map[string]string{},
		held: map[*Root]string{}, homes: map[*resource]*home{}, staying: map[hcl.Range]string{}, edits: map[string]*edit{},
	}
	for _, root := range all {
		p.migrated[root.dir] = true
	}
	for _, dir := range run.Failed {
		dir, _ = tfconfig.RealPath(dir)
		p.failed[dir] = true
	}
	return p, nil
}

// finish plans the edits, once each resource has its home.
func (p *planner) finish(all []*Root) (Plan, error) {
	for _, root := range all {
		for _, r := range root.resources {
			p.findObstacles(r, p.obstacleToRemoving)
		}
	}
	written := map[*home]bool{}
	for _, root := range all {
		for _, r := range root.needingRunshim() {
			if h := p.homes[r]; h != nil && p.held[root] == "" && !written[h] && h.obstacle == "" {
				written[h] = true
				h.write(root, p.lists(h))
			}
		}
		p.removeEntries(root)
	}
	return p.plan(all)
}

func (p *planner) obstacleToRemoving(r *resource) string {
	if p.held[r.root] != "" {
		return fmt.Sprintf("the root module %s stays as it is", p.short(r.root.dir))
	}
	if h := p.homes[r]; h.unguarded {
		return cmp.Or(p.obstacleToEditing(r), h.obstacle)
	}
	return p.obstacleToEditing(r)
}

// findObstacles notes each entry that must stay for the sake of one resource.
func (p *planner) findObstacles(r *resource, obstacleToAll func(*resource) string) {
	if len(r.translations) == 0 {
		return
	}
	general := obstacleToAll(r)
	for _, t := range r.translations {
		reason := cmp.Or(p.staying[t.at], general, t.obstacle)
		if reason == "" && t.field != "" {
			reason = p.obstacleToListing(r, t.field)
		}
		p.staying[t.at] = reason
	}
}

// moving returns the translations of the resource's entries that go.
func (p *planner) moving(r *resource) []translation {
	return slices.DeleteFunc(slices.Clone(r.translations), func(t translation) bool { return p.staying[t.at] != "" })
}

func (p *planner) movingFields(r *resource) []merge.Field {
	var fields []merge.Field
	for _, t := range p.moving(r) {
		if t.field != "" {
			fields = appendNew(fields, t.field)
		}
	}
	return fields
}

func (p *planner) editOf(root *Root, path string, before []byte) *edit {
	if p.edits[path] == nil {
		p.edits[path] = &edit{Edit: fileedit.Edit{Path: path, Before: before}, root: root, going: map[int]bool{}}
		p.ordered = append(p.ordered, p.edits[path])
	}
	return p.edits[path]
}

func (p *planner) addLists(root *Root, path string, before []byte, add func(text []byte) []byte) {
	e := p.editOf(root, path, before)
	e.additions = append(e.additions, add)
}

func (p *planner) removeEntries(root *Root) {
	for _, r := range root.resources {
		file := r.declaration[0].File
		for _, t := range p.moving(r) {
			p.editOf(root, file.Path, file.Source).going[t.at.Start.Byte] = true
		}
	}
}

// rank orders edits by whether they add, add and take away, or only take away.
func (e *edit) rank() int {
	if len(e.additions) == 0 {
		return 2
	}
	return min(len(e.going), 1)
}

// compose works out the file's new text. An edit with no change deletes the file.
func (e *edit) compose() (err error) {
	if len(e.going) > 0 {
		if e.After, err = withoutEntries(e.Before, e.going); err != nil {
			return err
		}
	} else if len(e.additions) > 0 {
		e.After = e.Before
	}
	for _, add := range e.additions {
		e.After = add(e.After)
	}
	return nil
}

func (p *planner) plan(all []*Root) (Plan, error) {
	var plan Plan
	migrations := map[*Root]*Migration{}
	for _, root := range all {
		migrations[root] = p.describe(root)
		plan.Migrations = append(plan.Migrations, migrations[root])
	}
	slices.SortStableFunc(p.ordered, func(a, b *edit) int { return a.rank() - b.rank() })
	for _, e := range p.ordered {
		if err := e.compose(); err != nil {
			return Plan{}, fmt.Errorf("cannot edit %s, so remove its ignore_changes by hand, or leave it out with --exclude: %w", p.short(e.Path), err)
		}
		plan.Edits = append(plan.Edits, e.Edit)
		migrations[e.root].Diff += e.Diff(p.short(e.Path)) + "\n"
	}
	return plan, nil
}

// short returns a path as it leads from the command's directory.
func (p *planner) short(path string) string {
	if relative, err := filepath.Rel(p.WorkDir, path); err == nil {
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
