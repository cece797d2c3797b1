// Package tfmodule reads a module's configuration files, in HCL or JSON, without
// a provider's schema.
package tfmodule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// A Module is the configuration in one directory. It holds the files of both
// CLIs, so main.tf and main.tofu may each declare the same thing.
type Module struct {
	// Dir is absolute, with links resolved.
	Dir   string
	Files []*File
}

// A File is one configuration file.
type File struct {
	// Path is absolute. If the module links to the file, it is the link's target.
	Path   string
	Source []byte
	JSON   bool

	blocks hcl.Blocks
}

// A Block is a top-level block.
type Block struct {
	*hcl.Block
	File *File
}

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"},
	{Type: "locals"},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
}}

// Read reads the module in dir. With an error, it returns what it could read.
func Read(dir string) (Module, error) {
	dir, err := RealPath(dir)
	if err != nil {
		return Module{}, err
	}
	entries, err := os.ReadDir(dir)
	module, faults := Module{Dir: dir}, []error{err}
	for _, entry := range entries {
		name := entry.Name()
		extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
		if entry.IsDir() || strings.HasPrefix(name, ".") || extension != ".tf" && extension != ".tofu" {
			continue
		}
		file, err := readFile(filepath.Join(dir, name))
		if faults = append(faults, err); file != nil {
			module.Files = append(module.Files, file)
		}
	}
	return module, errors.Join(faults...)
}

func readFile(name string) (*File, error) {
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	file := &File{Path: path, JSON: strings.HasSuffix(name, ".json")}
	if file.Source, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	var parsed *hcl.File
	var diags hcl.Diagnostics
	if file.JSON {
		parsed, diags = json.Parse(file.Source, path)
	} else {
		parsed, diags = hclsyntax.ParseConfig(file.Source, path, hcl.InitialPos)
	}
	content, _, more := parsed.Body.PartialContent(fileSchema)
	file.blocks = content.Blocks
	if diags = diags.Extend(more); diags.HasErrors() {
		return file, fmt.Errorf("correct the syntax of %w", diags[0])
	}
	return file, nil
}

// RealPath returns the absolute path with links resolved, by which two names of
// one file or directory are equal.
func RealPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Blocks returns the top-level blocks of a type: terraform, locals, variable,
// provider, module, resource or data.
func (m Module) Blocks(blockType string) []Block {
	var blocks []Block
	for _, file := range m.Files {
		for _, block := range file.blocks.OfType(blockType) {
			blocks = append(blocks, Block{block, file})
		}
	}
	return blocks
}

// Attribute returns an attribute of a body, or nil.
func Attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// Nested returns a body's blocks of a type that takes this many labels.
func Nested(body hcl.Body, blockType string, labels int) hcl.Blocks {
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: slices.Repeat([]string{"label"}, labels)}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	return content.Blocks
}
