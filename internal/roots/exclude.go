package roots

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"runshim/internal/tfconfig"
)

// Exclusions are the paths that a command leaves out. The zero value has none.
type Exclusions struct {
	dir      string
	patterns []string
}

// Exclude reads patterns as .gitignore has them: one with a slash before its end
// leads from dir, and any other is a name at any depth.
func Exclude(dir string, patterns []string) (Exclusions, error) {
	dir, err := tfconfig.RealPath(dir)
	if err != nil {
		return Exclusions{}, err
	}
	e := Exclusions{dir: dir}
	for _, written := range patterns {
		pattern := written
		if filepath.IsAbs(pattern) {
			if onDisk, err := tfconfig.RealPath(pattern); err == nil {
				pattern = onDisk
			}
			relative, _ := filepath.Rel(dir, pattern)
			pattern = "./" + relative
		}
		pattern = strings.TrimRight(filepath.ToSlash(pattern), "/")
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return Exclusions{}, fmt.Errorf("--exclude %q is not a path or a pattern: write one such as modules/old or 'envs/*-test'", written)
		}
		if !strings.Contains(pattern, "/") && pattern != "." {
			pattern = "**/" + pattern
		}
		e.patterns = append(e.patterns, path.Clean(pattern))
	}
	return e, nil
}

// Has reports whether a path, or a directory on the way to it, is left out. The
// path is absolute, with links resolved.
func (e Exclusions) Has(absolute string) bool {
	relative, err := filepath.Rel(e.dir, absolute)
	if err != nil {
		return false
	}
	for way := filepath.ToSlash(relative); ; way = path.Dir(way) {
		if slices.ContainsFunc(e.patterns, func(pattern string) bool { return fits(pattern, way) }) {
			return true
		}
		if path.Dir(way) == "." {
			return false
		}
	}
}

// fits also takes a pattern letter for letter, since a name may hold brackets.
func fits(pattern, way string) bool {
	name, anywhere := strings.CutPrefix(pattern, "**/")
	if way == pattern || anywhere && name == path.Base(way) {
		return true
	}
	return way != "." && path.Base(way) != ".." && doublestar.MatchUnvalidated(pattern, way)
}
