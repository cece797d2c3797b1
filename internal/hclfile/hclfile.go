// Package hclfile reads and parses users' files within limits. HCL's parser and
// evaluator are recursive, so without one a file could exhaust the stack.
package hclfile

import (
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// MiB is the unit of sizes.
const MiB = 1 << 20

// The limits of a configuration file.
const (
	MaxSize  = 16 * MiB
	MaxDepth = 1000
)

// Read returns a regular file of up to limit bytes. Errors call it by name.
func Read(path, name string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	var text []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file: replace it with one", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than %d MiB, which is runshim's limit: split it into several files", name, limit/MiB)
	default:
		text, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return text, nil
}

// Parse parses text as JSON if the name ends in .json, and otherwise as HCL. The body
// is never nil: after a mistake it holds what could be read.
func Parse(name string, text []byte) (hcl.Body, hcl.Diagnostics) {
	var file *hcl.File
	var diags hcl.Diagnostics
	if strings.HasSuffix(name, ".json") {
		if diags = checkJSON(name, text); diags == nil {
			file, diags = json.Parse(text, name)
		}
	} else if diags = CheckDepth(name, text); diags == nil {
		file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	if file == nil {
		return &hclsyntax.Body{}, diags
	}
	return file.Body, diags
}
