package tfconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"runshim/internal/tfcli"
)

// BothCLIs stands in place of a flavor, for the files that either CLI reads.
const BothCLIs tfcli.Flavor = ""

// A Loader reads modules, and parses each file once. It is safe for concurrent use,
// and its zero value is ready.
type Loader struct {
	contents once[string, *Content]
	modules  once[moduleKey, *Module]
}

type moduleKey struct {
	dir    string
	flavor tfcli.Flavor
}

// once holds values that are each made by the first to ask for them.
type once[K comparable, V any] struct{ makers sync.Map }

func (o *once[K, V]) get(key K, maker func() V) V {
	first, _ := o.makers.LoadOrStore(key, sync.OnceValue(maker))
	return first.(func() V)()
}

// Read reads what it can of the module in dir alone. [Module.Err] says what it could not.
func (l *Loader) Read(dir string, flavor tfcli.Flavor) *Module {
	return l.modules.get(moduleKey{dir, flavor}, func() *Module {
		onDisk, err := RealPath(dir)
		if err != nil {
			return newModule(dir, nil, flavor, err)
		}
		entries, err := os.ReadDir(onDisk)
		var primary, overrides []*File
		for _, name := range namesFor(flavor, entries) {
			if file := l.file(onDisk, name); file.IsOverride() {
				overrides = append(overrides, file)
			} else {
				primary = append(primary, file)
			}
		}
		return newModule(onDisk, append(primary, overrides...), flavor, err)
	})
}

// namesFor returns the files that a CLI reads. Terraform reads no .tofu file, and for
// OpenTofu one hides its .tf twin.
func namesFor(flavor tfcli.Flavor, entries []os.DirEntry) []string {
	var names []string
	hidden := map[string]bool{}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() || strings.HasPrefix(name, "."):
		case extension(name) == ".tf":
			names = append(names, name)
		case extension(name) == ".tofu" && flavor != tfcli.Terraform:
			names = append(names, name)
			hidden[stem(name)+".tf"+strings.TrimPrefix(name, stem(name)+".tofu")] = flavor == tfcli.OpenTofu
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return hidden[name] })
}

func (l *Loader) file(dir, name string) *File {
	path := filepath.Join(dir, name)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return &File{name, l.contents.get(path, func() *Content { return readContent(path) })}
}
