package tfconfig

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"runshim/internal/hclfile"
)

// A File is one configuration file of a module.
type File struct {
	// Name is the file's name in the module's directory.
	Name string
	*Content
}

// Content is what a file holds. The modules that link to one file share it.
type Content struct {
	// Path is absolute, with links resolved.
	Path   string
	Source []byte
	Body   hcl.Body
	// Err says why the file could not be read or parsed. Blocks may then be missing.
	Err error

	blocks hcl.Blocks
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Name, ".json") }

// IsOverride reports whether the file's blocks are merged into those of other files.
func (f *File) IsOverride() bool { return strings.HasSuffix("_"+stem(f.Name), "_override") }

// extension returns .tf for both main.tf and main.tf.json.
func extension(name string) string { return filepath.Ext(strings.TrimSuffix(name, ".json")) }

func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), extension(name))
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

func readContent(path string) *Content {
	c := &Content{Path: path, Body: hcl.EmptyBody()}
	if c.Source, c.Err = hclfile.Read(path, path, hclfile.MaxSize); c.Err != nil {
		return c
	}
	body, diags := hclfile.Parse(path, c.Source)
	content, _, more := body.PartialContent(fileSchema)
	c.Body, c.blocks = body, content.Blocks
	if diags = diags.Extend(more); diags.HasErrors() {
		c.Err = fmt.Errorf("correct the syntax of %w", diags[0])
	}
	return c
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
