package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"unicode/utf8"

	"runshim/internal/cli/roots"
	"runshim/internal/lockfile"
	"runshim/internal/settings"
	"runshim/normalize/owner"
)

// obstacle says why an entry must stay for the sake of one resource, or returns "".
func (p *planner) obstacle(root *Root, r resource, t translation) string {
	if reason := p.obstacleToEditing(root, r); reason != "" {
		return reason
	}
	switch {
	case t.field == "":
		return t.obstacle
	case slices.Contains(root.settings.Disabled, "ignore"):
		return "the rule `ignore` is disabled, so a list would not count"
	case root.lists(r, t.field):
		return ""
	}
	return p.obstacleToListing(root, r, t.field)
}

func (p *planner) obstacleToEditing(root *Root, r resource) string {
	file := r.declaration[0].File
	switch {
	case r.downloaded || repositoryOf(file.Path) != repositoryOf(root.dir):
		return "the module comes from elsewhere; its ignore_changes works through runshim too"
	case len(r.declaration) > 1:
		return fmt.Sprintf("%s declares the resource too", p.short(r.declaration[1].File.Path))
	case file.JSON:
		return "migrate does not edit JSON, which a program may write again"
	}
	for _, dir := range searchDirs(root.dir, file.Path) {
		if reason := p.otherUser(dir, root, file.Path); reason != "" {
			return reason
		}
	}
	return ""
}

// users is what roots.Tree.Users returned for a directory.
type users struct {
	// outside holds, by file, a module that uses it and is not being migrated.
	outside map[string]string
	unsure  []string
	err     error
}

// otherUser names a module below dir that would lose the file's entries and get no list.
func (p *planner) otherUser(dir string, root *Root, file string) string {
	u, ok := p.users[dir]
	if !ok {
		u = p.findUsers(dir)
		p.users[dir] = u
	}
	_, err := os.Stat(filepath.Join(root.dir, lockfile.Name))
	isRootsOwn := filepath.Dir(file) == root.dir && err == nil
	switch {
	case u.err != nil:
		return "other root modules may use this file: " + u.err.Error()
	case u.outside[file] != "":
		return fmt.Sprintf("%s uses this file too, and needs its list at the same time: run `runshim migrate --recursive` in a directory that holds both", p.short(u.outside[file]))
	case len(u.unsure) > 0 && !isRootsOwn:
		return fmt.Sprintf("%s may use this file too, through a source that is computed", p.short(u.unsure[0]))
	}
	return ""
}

func (p *planner) findUsers(dir string) users {
	tree, err := roots.Scan(dir)
	if err != nil {
		return users{err: err}
	}
	byFile, unsure := tree.Users()
	u := users{outside: map[string]string{}, unsure: unsure}
	for file, dirs := range byFile {
		if i := slices.IndexFunc(dirs, func(dir string) bool { return !p.migrated[dir] }); i >= 0 {
			u.outside[file] = dirs[i]
		}
	}
	return u
}

// searchDirs returns where to look for a file's other users: the repository, and
// the directory that holds both the file and the root module. The second counts
// where there is no repository, or inside a hidden directory.
func searchDirs(root, file string) []string {
	common := root
	for !isBelow(file, common) && filepath.Dir(common) != common {
		common = filepath.Dir(common)
	}
	if repository := repositoryOf(root); repository != "" {
		return []string{repository, common}
	}
	return []string{common}
}

// repositoryOf returns the nearest directory with .git at or above path, or "".
func repositoryOf(path string) string {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
	}
	return ""
}

var cloudRunName = regexp.MustCompile(`^[a-z0-9.*-]+$`)

// obstacleToListing says why no block in the root module's settings file can
// cover the field of this resource alone.
func (p *planner) obstacleToListing(root *Root, r resource, field string) string {
	if reason := root.obstacleToWriting(); reason != "" {
		return reason
	}
	byHand := fmt.Sprintf("list it by hand, under its real name or in a %s annotation", owner.Ignore.Annotation())
	if r.ignores("name") || !cloudRunName.MatchString(r.name) {
		return "the configured name may not be its name in Cloud Run: " + byHand
	}
	for _, reader := range append([]*Root{root}, root.nested...) {
		where := ""
		if reader != root {
			where = " in " + p.short(reader.dir)
		}
		if isPattern(r.name) && len(reader.missing) > 0 {
			return fmt.Sprintf("its name is computed, and %s%s could not be searched for others that fit %q: run `init` first", reader.missing[0], where, r.name)
		}
		for _, other := range reader.resources {
			// Names are unique in a place, so whatever the other's turns out to be, it is not this one.
			distinct := reader == root && other.place == r.place && !isPattern(r.name) && isPattern(other.name)
			if other.resourceType() == r.resourceType() && overlap(r.name, other.name) && !distinct && !other.needs(field) && !reader.lists(other, field) {
				return fmt.Sprintf("a list for the name %q could cover %s%s too: %s", r.name, other.address(), where, byHand)
			}
		}
	}
	return ""
}

func (r *Root) settingsPath() string { return filepath.Join(r.dir, settings.FileName) }

func (r *Root) obstacleToWriting() string {
	if os.Getenv("RUNSHIM_CONFIG") != "" && (len(r.settings.Files) == 0 || r.settings.Files[0] != r.settingsPath()) {
		return "RUNSHIM_CONFIG names a settings file that other root modules may read: list it there by hand"
	}
	if info, err := os.Lstat(r.settingsPath()); err == nil && !info.Mode().IsRegular() {
		return settings.FileName + " is a link, so other root modules may read it: list it there by hand"
	}
	if !utf8.Valid(r.settingsText) {
		return settings.FileName + " is not UTF-8: save it as that, and run migrate again"
	}
	return ""
}

func (r resource) needs(field string) bool {
	return slices.ContainsFunc(r.translations, func(t translation) bool { return t.field == field })
}

// lists reports whether an ignore list certainly has the field for the resource already.
func (r *Root) lists(res resource, field string) bool {
	has := func(list owner.List) bool {
		return slices.ContainsFunc(list, func(f owner.Field) bool { return f.String() == field })
	}
	return has(res.ownList()) || slices.ContainsFunc(r.settings.Blocks, func(block owner.Block) bool {
		return block.Mode == owner.Ignore && len(block.Except) == 0 && has(block.Fields) && block.Selects(res.resourceType(), res.name, nil)
	})
}
