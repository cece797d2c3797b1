// Package docs holds the manual, and tests that what its pages point to exists.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
)

var (
	repository = os.DirFS("..")

	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^)\s:]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// filesEndingIn returns the text of each such file of the repository, by its path.
func filesEndingIn(t *testing.T, suffix string) map[string]string {
	t.Helper()
	files := map[string]string{}
	rt.Must(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case strings.HasSuffix(name, suffix):
			files[name] = rt.Read(t, path.Join("..", name))
		}
		return nil
	}))
	if len(files) == 0 {
		t.Fatalf("no file ends in %s", suffix)
	}
	return files
}

// anchors returns those that GitHub gives a page's headings.
func anchors(page string) []string {
	var all []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}

func TestLinksResolve(t *testing.T) {
	pages := filesEndingIn(t, ".md")
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(repository, target); err != nil || anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, which does not exist", name, match[1])
			}
		}
	}
}

func TestPagesThatCodeNamesExist(t *testing.T) {
	page := regexp.MustCompile(`\b(docs|acctest)/[\w/]+\.md`)
	for name, code := range filesEndingIn(t, ".go") {
		for _, target := range page.FindAllString(code, -1) {
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s names %s, which does not exist", name, target)
			}
		}
	}
}

func TestThePromisesNameTestsThatExist(t *testing.T) {
	promises, tests := rt.Read(t, "../acctest/PROMISES.md"), filesEndingIn(t, "_test.go")
	exists := map[string]bool{}
	declaration := regexp.MustCompile(`(?m)^func (Test\w+)`)
	for _, code := range tests {
		for _, match := range declaration.FindAllStringSubmatch(code, -1) {
			exists[match[1]] = true
		}
	}
	for name := range filesEndingIn(t, ".txtar") {
		exists[path.Base(name)] = true
	}
	for _, name := range regexp.MustCompile(`\bTest[A-Z]\w+|[\w-]+\.txtar`).FindAllString(promises, -1) {
		if !exists[name] {
			t.Errorf("acctest/PROMISES.md names %s, which does not exist", name)
		}
	}
}
