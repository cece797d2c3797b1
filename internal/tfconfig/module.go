// Package tfconfig reads a module and the modules that it calls, in HCL or JSON,
// without a provider's schema.
package tfconfig

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"runshim/internal/tfcli"
)

// A Module is the configuration in one directory. Until [Module.For] picks, it
// holds the files of both CLIs, so main.tf and main.tofu may declare one thing.
type Module struct {
	// Dir is absolute, with links resolved.
	Dir string
	// Files are in the order in which a CLI merges them, override files last.
	Files []*File

	flavor tfcli.Flavor
	// unlisted says why the directory could not be listed.
	unlisted error
}

// A File is one configuration file.
type File struct {
	// Name is the file's name in the module's directory.
	Name string
	// Path is absolute. If the module links to the file, it is the link's target.
	Path   string
	Source []byte
	// Err says why the file could not be read or parsed. Blocks may then be missing.
	Err error

	blocks hcl.Blocks
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Name, ".json") }

// IsTofu reports whether only OpenTofu reads the file.
func (f *File) IsTofu() bool { return extension(f.Name) == ".tofu" }

// IsOverride reports whether the file's blocks are merged into those of other files.
func (f *File) IsOverride() bool { return strings.HasSuffix("_"+stem(f.Name), "_override") }

// extension returns .tf for both main.tf and main.tf.json.
func extension(name string) string { return filepath.Ext(strings.TrimSuffix(name, ".json")) }

func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), extension(name))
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

// Read reads what it can of the module in dir. [Module.Err] says what it could not.
func Read(dir string) Module {
	onDisk, err := RealPath(dir)
	if err != nil {
		return Module{Dir: dir, unlisted: err}
	}
	entries, err := os.ReadDir(onDisk)
	var primary, overrides []*File
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || extension(name) != ".tf" && extension(name) != ".tofu" {
			continue
		}
		if file := readFile(onDisk, name); file.IsOverride() {
			overrides = append(overrides, file)
		} else {
			primary = append(primary, file)
		}
	}
	return Module{Dir: onDisk, Files: append(primary, overrides...), unlisted: err}
}

func readFile(dir, name string) *File {
	file := &File{Name: name, Path: filepath.Join(dir, name)}
	target, err := filepath.EvalSymlinks(file.Path)
	if err == nil {
		file.Path = target
		file.Source, err = os.ReadFile(target)
	}
	if err != nil {
		file.Err = fmt.Errorf("cannot read %s: %w", file.Path, err)
		return file
	}
	var parsed *hcl.File
	var diags hcl.Diagnostics
	if file.IsJSON() {
		parsed, diags = json.Parse(file.Source, file.Path)
	} else {
		parsed, diags = hclsyntax.ParseConfig(file.Source, file.Path, hcl.InitialPos)
	}
	content, _, more := parsed.Body.PartialContent(fileSchema)
	file.blocks = content.Blocks
	if diags = diags.Extend(more); diags.HasErrors() {
		file.Err = fmt.Errorf("correct the syntax of %w", diags[0])
	}
	return file
}

// Err returns the faults of the directory and its files.
func (m Module) Err() error {
	faults := []error{m.unlisted}
	for _, file := range m.Files {
		faults = append(faults, file.Err)
	}
	return errors.Join(faults...)
}

// For returns the module as one CLI reads it. Terraform reads no .tofu file, and
// for OpenTofu one hides its .tf twin.
func (m Module) For(flavor tfcli.Flavor) Module {
	m.flavor = flavor
	return m.Without(func(file *File) bool {
		if flavor != tfcli.OpenTofu {
			return file.IsTofu()
		}
		return !file.IsTofu() && slices.ContainsFunc(m.Files, func(twin *File) bool {
			return twin.IsTofu() && twin.IsJSON() == file.IsJSON() && stem(twin.Name) == stem(file.Name)
		})
	})
}

// Without returns the module as it would be without some files.
func (m Module) Without(leftOut func(*File) bool) Module {
	m.Files = slices.DeleteFunc(slices.Clone(m.Files), leftOut)
	return m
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

// Generated returns the content blocks of a body's dynamic blocks of a type.
func Generated(body hcl.Body, blockType string) hcl.Blocks {
	var contents hcl.Blocks
	for _, block := range Nested(body, "dynamic", 1) {
		if block.Labels[0] == blockType {
			contents = append(contents, Nested(block.Body, "content", 0)...)
		}
	}
	return contents
}

// literal returns a plain string's text, and "" for any other expression.
func literal(expr hcl.Expression) string {
	var text string
	_ = gohcl.DecodeExpression(expr, nil, &text)
	return text
}

// A Declaration is the blocks that declare one thing: several where an override
// file, or a .tofu file beside a .tf file, has it again.
type Declaration []Block

// Declarations groups the module's blocks of one type by their labels.
func (m Module) Declarations(blockType string) []Declaration {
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
