package roots

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"runshim/internal/tfconfig"
)

// A Usage says who uses the modules and files of a repository.
type Usage struct {
	// Users holds, by a file's path, the modules whose plans include it.
	Users map[string][]User
	// Callers holds, by a module's directory, that of one module that calls it.
	Callers map[string]string
	// Computed holds the modules with a computed source, which may include any file.
	Computed []string
	// Unread holds the files and directories that could not be read, and may hold any call.
	Unread []Unread
}

// A User is a root module, or a module that nothing in the repository calls.
type User struct {
	Dir  string
	Kind UserKind
}

// A UserKind says whether a recursive command finds a user, and if not, why.
type UserKind int

// The kinds of user.
const (
	RootModule UserKind = iota
	TerragruntUnit
	// Hidden is a root module in a hidden directory.
	Hidden
	// Uncertain has no sign of a root module, and no caller.
	Uncertain
)

// An Unread is a file or directory that could not be read or parsed.
type Unread struct {
	Path string
	// text is nil if the bytes could not be had either.
	text []byte
}

// MayName reports whether the text could hold a path to dir, or is unknown.
func (u Unread) MayName(dir string) bool {
	const nul = 0 // as in UTF-16
	return u.text == nil || slices.Contains(u.text, nul) ||
		bytes.Contains(u.text, []byte("source")) && (IsBelow(u.Path, dir) || bytes.Contains(u.text, []byte(filepath.Base(dir))))
}

// An Index finds the usage of each repository once. It is safe for concurrent use.
type Index struct {
	// WorkDir is searched too where there is no repository.
	WorkDir string

	mu     sync.Mutex
	usages map[string]*Usage
}

// Around returns the usage of the repository that holds a root module. Without
// one, it is that of the directory that holds the root module and the path.
func (x *Index) Around(root, path string) (*Usage, error) {
	top := RepositoryOf(root)
	if top == "" {
		top = Holding(root, path)
		if workDir, err := tfconfig.RealPath(x.WorkDir); err == nil && IsBelow(top, workDir) {
			top = workDir
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if usage, ok := x.usages[top]; ok {
		return usage, nil
	}
	// A hidden directory with its own .git is another checkout.
	tree, err := scanSkipping(top, func(dir string) bool { return isHidden(dir) && exists(dir, ".git") })
	if err != nil {
		return nil, err
	}
	if x.usages == nil {
		x.usages = map[string]*Usage{}
	}
	x.usages[top] = tree.usage()
	return x.usages[top], nil
}

// Holding returns the nearest directory at or above dir that is or holds the path.
func Holding(dir, path string) string {
	for path != dir && !IsBelow(path, dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return dir
}

func (t Tree) usage() *Usage {
	u := &Usage{Users: map[string][]User{}, Callers: t.callers}
	for _, dir := range t.unreadable {
		u.Unread = append(u.Unread, Unread{Path: dir})
	}
	for _, m := range t.found {
		for _, file := range m.Files {
			if file.Err != nil {
				u.Unread = append(u.Unread, Unread{filepath.Join(m.Dir, file.Name), file.Source})
			}
		}
		if t.isCalled(m) && !t.isRoot(m) || t.onlyLends(m) {
			continue
		}
		user := User{m.Dir, t.kindOf(m)}
		for _, node := range m.reached {
			for _, file := range node.Files {
				u.Users[file.Path] = append(u.Users[file.Path], user)
			}
		}
		if m.computed {
			u.Computed = append(u.Computed, m.Dir)
		}
	}
	return u
}

func (t Tree) kindOf(m *module) UserKind {
	way, _ := filepath.Rel(t.Dir, m.Dir)
	switch {
	case m.has(tfconfig.TerragruntFile):
		return TerragruntUnit
	case way != "." && slices.ContainsFunc(strings.Split(way, string(filepath.Separator)), isHidden):
		return Hidden
	case t.isRoot(m) && !t.isVendoredExample(m):
		return RootModule
	}
	return Uncertain
}
