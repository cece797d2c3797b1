package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// FileName is the name of the settings file.
const FileName = ".runshim.hcl"

const terragruntCache = ".terragrunt-cache"

// A search is the folders in which a root module's settings may lie, the
// nearest first.
type search struct {
	// dir is the root module as the caller named it, made absolute.
	dir string
	// folders are where the nearest file is looked for: up to the one with .git.
	// Outside a repository that is the root module alone, or up to its Terragrunt
	// unit, so that a stray file in a home or temporary folder hides nothing.
	folders []string
	// reach goes on from there as far as inherit = true does: into the
	// repository around a submodule, or without a repository all the way up.
	reach []string
}

func searchFrom(dir string) (search, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return search{}, fmt.Errorf("cannot look for %s: %w", FileName, err)
	}
	all := ancestors(dir)
	// Terragrunt runs the CLI in a clone of the module, whose .git says nothing
	// about the user's repository.
	own := max(0, slices.IndexFunc(all, func(folder string) bool { return !InTerragruntCache(folder) }))
	s := search{dir: dir, folders: all[:own+1], reach: all}
	if top := slices.IndexFunc(all[own:], hasGit); top >= 0 {
		s.folders = all[:own+top+1]
	}
	if top := slices.IndexFunc(all[own:], func(folder string) bool { return hasGit(folder) && !isSubmodule(folder) }); top >= 0 {
		s.reach = all[:own+top+1]
	}
	return s, nil
}

// ancestors returns dir and the folders above it as they are on disk: dir may
// be known by a link that lies outside the repository.
func ancestors(dir string) []string {
	if onDisk, err := filepath.EvalSymlinks(dir); err == nil {
		dir = onDisk
	}
	folders := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}

// InTerragruntCache reports whether an absolute path is part of a copy that
// Terragrunt made, and will make again.
func InTerragruntCache(path string) bool {
	return slices.Contains(strings.Split(path, string(filepath.Separator)), terragruntCache)
}

func hasGit(folder string) bool { return exists(filepath.Join(folder, ".git")) }

// isSubmodule reads the .git file that a submodule has, as a worktree does.
func isSubmodule(folder string) bool {
	content, _ := os.ReadFile(filepath.Join(folder, ".git"))
	gitDir, ok := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	return ok && strings.Contains(gitDir, "/modules/") && path.Base(path.Dir(gitDir)) != "worktrees"
}

// Nearest returns the file that a root module reads when no variable is set. If
// there is none, inheritable says whether a new one there could inherit from above.
func Nearest(dir string) (path string, inheritable bool) {
	s, _ := searchFrom(dir)
	if found := filesIn(s.folders); len(found) > 0 {
		return found[0], false
	}
	return "", len(filesIn(s.reach)) > 0
}

// load reads RUNSHIM_CONFIG or else the nearest file, and then each file that
// is inherited. No file is no error.
func (s search) load() ([]file, error) {
	if path := s.named(); path != "" {
		if !exists(path) {
			return nil, fmt.Errorf("RUNSHIM_CONFIG names %s, which does not exist: correct the variable or unset it", path)
		}
		around, err := searchFrom(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		above := slices.DeleteFunc(filesIn(around.reach), func(other string) bool { return sameFile(other, path) })
		return loadChain(append([]string{path}, above...))
	}
	if len(filesIn(s.folders)) == 0 {
		return nil, nil
	}
	return loadChain(filesIn(s.reach))
}

// named returns the path in RUNSHIM_CONFIG, or "".
func (s search) named() string {
	path := os.Getenv("RUNSHIM_CONFIG")
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, path)
}

// loadChain reads the first file, and the next for as long as one inherits.
func loadChain(paths []string) ([]file, error) {
	f, err := loadFile(paths[0])
	if err != nil {
		return nil, err
	}
	// A file that came into Terragrunt's cache with a module never hides the unit's.
	cached := f.inherit == unstated && len(paths) > 1 && InTerragruntCache(f.path)
	if f.inherit != inherits && !cached {
		return []file{f}, nil
	}
	if len(paths) == 1 {
		return nil, fmt.Errorf("%s says inherit = true, and the repository has no %s above it: restore that file, or delete the line", f.path, FileName)
	}
	above, err := loadChain(paths[1:])
	if err != nil {
		return nil, err
	}
	if InTerragruntCache(f.path) && f.text == above[0].text {
		return above, nil // Terragrunt's copy of the unit's file
	}
	return append([]file{f}, above...), nil
}

func loadFile(path string) (file, error) {
	text, err := read(path)
	if err != nil {
		return file{}, err
	}
	return parse(path, text)
}

// filesIn returns the settings files that the folders hold.
func filesIn(folders []string) []string {
	var paths []string
	for _, folder := range folders {
		if path := filepath.Join(folder, FileName); exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// exists counts a dangling link, so that reading it fails aloud.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
