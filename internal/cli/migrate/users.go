package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/lockfile"
	"runshim/internal/roots"
	"runshim/internal/tfconfig"
)

const fromElsewhere = "the module comes from elsewhere; its ignore_changes works through runshim too"

// obstacleToEditing says why no entry can be taken from a resource's file, or returns "".
func (p *planner) obstacleToEditing(r *resource) string {
	root, file := r.root, r.declaration[0].File
	switch {
	case r.scope.Downloaded || isForeign(root, file):
		return fromElsewhere
	case len(r.declaration) > 1:
		return fmt.Sprintf("%s declares the resource too", p.short(r.declaration[1].File.Path))
	case file.IsJSON():
		return "runshim does not edit JSON, which a program may write again"
	case p.Excluded.Has(file.Path):
		return "--exclude leaves the file out"
	}
	if reason := p.otherUser(root, file); reason != "" {
		return reason
	}
	return p.possibleUser(root, file)
}

// isForeign reports whether a file is vendored, or is another repository's.
func isForeign(root *Root, file *tfconfig.File) bool {
	return roots.RepositoryOf(file.Path) != roots.RepositoryOf(root.dir) || roots.IsVendored(filepath.Dir(file.Path), root.dir)
}

// otherUser names a module that uses a file and is not part of this run.
func (p *planner) otherUser(root *Root, file *tfconfig.File) string {
	usage, err := p.index.Around(root.dir, file.Path)
	if err != nil {
		return "other root modules may use this file: " + err.Error()
	}
	reason, known := p.otherUsers[file.Path]
	if known {
		return reason
	}
	users := usage.Users[file.Path]
	if i := slices.IndexFunc(users, func(user roots.User) bool { return !p.migrated[user.Dir] }); i >= 0 {
		reason = fmt.Sprintf("%s uses this file too, and needs its list at the same time: %s", p.short(users[i].Dir), p.wayToInclude(users[i]))
	}
	p.otherUsers[file.Path] = reason
	return reason
}

// wayToInclude says what would make a user part of a run.
func (p *planner) wayToInclude(user roots.User) string {
	switch {
	case p.Excluded.Has(user.Dir):
		return "run this without the --exclude that leaves it out"
	case user.Kind == roots.TerragruntUnit:
		return "give its generated provider block the list, as `runshim adopt` prints it, and then edit the file by hand"
	case user.Kind == roots.Hidden:
		return "runshim works on no hidden directory, so give it the list and edit the file by hand"
	case user.Kind == roots.Uncertain:
		return "if it is a root module, run `init` there and then this again; if nothing uses it, delete it"
	case p.failed[user.Dir]:
		return "correct what holds it back, and run this again"
	}
	return "run `runshim migrate --recursive` or `runshim adopt` in a directory that holds both"
}

// possibleUser names a module that may use a file without a call that can be read.
// Few modules call a root module, so its own files need a sign of such a call.
func (p *planner) possibleUser(root *Root, file *tfconfig.File) string {
	usage, _ := p.index.Around(root.dir, file.Path) // otherUser has reported any error
	_, err := os.Stat(filepath.Join(root.dir, lockfile.Name))
	isOwn := filepath.Dir(file.Path) == root.dir
	for _, unread := range usage.Unread {
		if !isOwn || unread.MayName(root.dir) {
			return fmt.Sprintf("%s cannot be read, and may call this module too: correct it, and run this again", p.short(unread.Path))
		}
	}
	if len(usage.Computed) > 0 && (!isOwn || err != nil) {
		return fmt.Sprintf("%s may use this file too, through a source that is computed", p.short(usage.Computed[0]))
	}
	return ""
}
