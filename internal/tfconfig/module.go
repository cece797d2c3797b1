// Package tfconfig reads a module and the modules that it calls, in HCL or JSON,
// without a provider's schema and without evaluating variables.
package tfconfig

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/tfcli"
	"runshim/normalize"
)

// A Module is the configuration in one directory, as one CLI reads it. One that is
// read for both CLIs has the files of both, so main.tf and main.tofu may declare one thing.
// All callers share it, so none may change it.
type Module struct {
	// Dir is absolute, with links resolved.
	Dir string
	// Files are in the order in which a CLI merges them, override files last.
	Files []*File

	// Providers are the configurations of google and google-beta that have a block.
	Providers []Provider
	// Sources holds each source of google and google-beta that the module mentions, sorted.
	Sources []string
	// CloudRun holds the module's own resources of the types that runshim's rules know.
	CloudRun []Declaration

	flavor tfcli.Flavor
	// unlisted says why the directory could not be listed.
	unlisted error
	blocks   map[string][]Block
	required map[string]string
	calls    []Call
	locals   map[string][]hcl.Expression
}

// A Block is a block, with the file that has it.
type Block struct {
	*hcl.Block
	File *File
}

func newModule(dir string, files []*File, flavor tfcli.Flavor, unlisted error) *Module {
	m := &Module{Dir: dir, Files: files, flavor: flavor, unlisted: unlisted, blocks: map[string][]Block{}}
	for _, file := range files {
		for _, block := range file.blocks {
			m.blocks[block.Type] = append(m.blocks[block.Type], Block{block, file})
		}
	}
	m.required, m.locals = m.findRequired(), m.findLocals()
	m.Providers, m.Sources, m.calls = m.findProviders(), m.findSources(), m.findCalls()
	types := normalize.Types()
	m.CloudRun = slices.DeleteFunc(m.declarations("resource"), func(d Declaration) bool { return !slices.Contains(types, d.Type()) })
	return m
}

// Err returns the faults of the directory and its files.
func (m *Module) Err() error {
	faults := []error{m.unlisted}
	for _, file := range m.Files {
		faults = append(faults, file.Err)
	}
	return errors.Join(faults...)
}

// Blocks returns the top-level blocks of a type: terraform, locals, variable,
// provider, module, resource or data.
func (m *Module) Blocks(blockType string) []Block { return slices.Clip(m.blocks[blockType]) }

// Backend returns the type of the module's backend, "cloud" for a cloud block, or "".
func (m *Module) Backend() string {
	for _, terraform := range slices.Backward(m.Blocks("terraform")) {
		if backends := Nested(terraform.Body, "backend", 1); len(backends) > 0 {
			return backends[0].Labels[0]
		}
		if len(Nested(terraform.Body, "cloud", 0)) > 0 {
			return "cloud"
		}
	}
	return ""
}

// Only returns the module as it would be with some of its files alone.
func (m *Module) Only(keep func(*File) bool) *Module {
	files := slices.DeleteFunc(slices.Clone(m.Files), func(file *File) bool { return !keep(file) })
	if len(files) == len(m.Files) {
		return m
	}
	return newModule(m.Dir, files, m.flavor, m.unlisted)
}

// A Declaration is the blocks that declare one thing: several where an override
// file, or a .tofu file beside a .tf file, has it again.
type Declaration []Block

// Type returns a resource's type.
func (d Declaration) Type() string { return d[0].Labels[0] }

// declarations groups the module's blocks of one type by their labels.
func (m *Module) declarations(blockType string) []Declaration {
	var all []Declaration
	index := map[[2]string]int{}
	for _, block := range m.Blocks(blockType) {
		var labels [2]string
		copy(labels[:], block.Labels)
		if _, seen := index[labels]; !seen {
			index[labels], all = len(all), append(all, nil)
		}
		all[index[labels]] = append(all[index[labels]], block)
	}
	return all
}

// last returns an attribute as the last block to set it has it, or nil.
func (d Declaration) last(name string) *hcl.Attribute {
	for _, block := range slices.Backward(d) {
		if attribute := Attribute(block.Body, name); attribute != nil {
			return attribute
		}
	}
	return nil
}
