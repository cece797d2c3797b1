package adopt

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/hclfile"
	"runshim/internal/roots"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// formerInclude returns the include that names the files which the last release read
// for the root module in dir. It is not nil.
func formerInclude(dir string) ([]string, error) {
	paths, err := formerFiles(dir)
	names := []string{}
	for _, file := range paths {
		// A file that RUNSHIM_CONFIG names outside the repository does not move with it.
		isElsewhere := file == os.Getenv(settings.FileVariable) && roots.RepositoryOf(file) != roots.RepositoryOf(dir)
		if relative, err := filepath.Rel(dir, file); err == nil && !isElsewhere {
			file = relative
		}
		names = append(names, filepath.ToSlash(file))
	}
	return names, err
}

// formerFiles repeats the last release's search. It read the file that RUNSHIM_CONFIG
// named, or else the nearest one up to the folder with .git, and then the next one above
// for as long as a file said inherit = true. Without a repository, the first had to be in dir.
func formerFiles(dir string) ([]string, error) {
	var candidates []string
	if named := os.Getenv(settings.FileVariable); named != "" {
		named = settings.Settings{Dir: dir}.Path(named)
		target, _ := tfconfig.RealPath(named)
		above := slices.DeleteFunc(inheritable(filepath.Dir(named)), func(file string) bool {
			other, _ := tfconfig.RealPath(file)
			return other == target
		})
		candidates = append([]string{named}, above...)
	} else if all := inheritable(dir); len(all) > 0 && roots.IsBelow(all[0], cmp.Or(roots.RepositoryOf(dir), dir)) {
		candidates = all
	}
	for i, file := range candidates {
		if goesOn, err := inherits(file); err != nil || !goesOn {
			return candidates[:i+1], err
		}
	}
	return candidates, nil // where the last one inherits, reading the include says so
}

// inheritable returns the files in and above dir that inherit = true could reach: up to
// the top of the repository, and from a submodule on into the repository around it.
func inheritable(dir string) []string {
	dir, _ = tfconfig.RealPath(dir)
	top := roots.RepositoryOf(dir)
	for top != "" && isSubmodule(top) {
		top = roots.RepositoryOf(filepath.Dir(top))
	}
	return slices.DeleteFunc(settings.FilesAbove(dir), func(file string) bool { return top != "" && !roots.IsBelow(file, top) })
}

// isSubmodule reads the .git file that a submodule has, as a worktree does.
func isSubmodule(folder string) bool {
	content, _ := os.ReadFile(filepath.Join(folder, ".git"))
	gitDir, ok := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	return ok && strings.Contains(gitDir, "/modules/") && path.Base(path.Dir(gitDir)) != "worktrees"
}

func inherits(file string) (says bool, err error) {
	text, err := settings.ReadFile(file, file)
	if err != nil {
		return false, err
	}
	// Reading the include reports the file's mistakes.
	body, _ := hclfile.Parse(file, text)
	if inherit := tfconfig.Attribute(body, "inherit"); inherit != nil {
		_ = gohcl.DecodeExpression(inherit.Expr, nil, &says)
	}
	return says, nil
}

// isOnlyOldGuard reports whether a file holds nothing but what `runshim require` of an earlier release wrote.
func isOnlyOldGuard(file *tfconfig.File) bool {
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok || file.Err != nil {
		return false
	}
	only := true
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			only = only && slices.Contains([]string{"provider", "terraform", "required_providers"}, node.Type)
		case *hclsyntax.Attribute:
			only = only && (node.Name == "alias" || strings.HasPrefix(node.Name, ownLocalPrefix) || tfconfig.IsOldGuard(node.AsHCLAttribute()))
		}
		return nil
	})
	return only
}
