// Package lockfile reads Terraform's dependency lock file, and adds or removes
// one hash without disturbing any other byte of it.
package lockfile

import (
	"fmt"
	"slices"
	"strings"

	"runshim/internal/hclfile"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Name is the lock file's name in a root module.
const Name = ".terraform.lock.hcl"

// Address is a provider's full source address, in lower case.
type Address struct{ Host, Namespace, Type string }

func (a Address) String() string { return a.Host + "/" + a.Namespace + "/" + a.Type }

// Hash is a package checksum with its scheme, such as "h1:…".
type Hash string

// Entry is one provider block.
type Entry struct {
	Address Address
	Version string
	Hashes  []Hash

	spans []hcl.Range // where each of Hashes stands, quotes included
}

// Accepts reports whether Terraform would run a package with this hash. An
// entry without hashes accepts any package.
func (e Entry) Accepts(hash Hash) bool {
	return len(e.Hashes) == 0 || slices.Contains(e.Hashes, hash)
}

// File is a parsed lock file. It is immutable.
type File struct {
	Entries []Entry

	path string
	src  []byte
}

// Read parses the lock file at path.
func Read(path string) (File, error) {
	src, err := hclfile.Read(path, path, hclfile.MaxSize)
	if err != nil {
		return File{}, err
	}
	return Parse(path, src)
}

// Parse parses src; path names it in errors.
func Parse(path string, src []byte) (File, error) {
	parsed, diags := hclfile.Parse(path, src)
	if diags.HasErrors() {
		return File{}, diags[0]
	}
	file := File{path: path, src: src}
	for _, block := range parsed.(*hclsyntax.Body).Blocks {
		if block.Type != "provider" {
			continue
		}
		entry, err := parseEntry(block, src)
		if err != nil {
			return File{}, err
		}
		if _, seen := file.Entry(entry.Address); seen {
			return File{}, fmt.Errorf("%s: a second block for %s", block.DefRange(), entry.Address)
		}
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
}

// Bytes returns the file's content, which the caller must not change.
func (f File) Bytes() []byte { return f.src }

// Entry returns the block for a provider.
func (f File) Entry(address Address) (Entry, bool) {
	for _, entry := range f.Entries {
		if entry.Address == address {
			return entry, true
		}
	}
	return Entry{}, false
}

func parseEntry(block *hclsyntax.Block, src []byte) (Entry, error) {
	parts := strings.Split(strings.ToLower(strings.Join(block.Labels, "")), "/")
	if len(block.Labels) != 1 || len(parts) != 3 || slices.ContainsFunc(parts, notPathElement) {
		return Entry{}, fmt.Errorf("%s: a provider block needs one label, HOST/NAMESPACE/TYPE", block.DefRange())
	}
	entry := Entry{Address: Address{parts[0], parts[1], parts[2]}}

	version, ok := block.Body.Attributes["version"]
	if ok {
		entry.Version, ok = quoted(version.Expr, src)
	}
	if !ok || notPathElement(entry.Version) {
		return Entry{}, fmt.Errorf("%s: %s has no valid version", block.DefRange(), entry.Address)
	}

	hashes, ok := block.Body.Attributes["hashes"]
	if !ok {
		return entry, nil
	}
	list, ok := hashes.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return Entry{}, fmt.Errorf("%s: hashes must be a list", hashes.Expr.Range())
	}
	for _, element := range list.Exprs {
		hash, ok := quoted(element, src)
		if !ok {
			return Entry{}, fmt.Errorf("%s: a hash must be a quoted string", element.Range())
		}
		entry.Hashes = append(entry.Hashes, Hash(hash))
		entry.spans = append(entry.spans, element.Range())
	}
	return entry, nil
}

// notPathElement guards the names from which package directories are built.
func notPathElement(s string) bool {
	return s == "" || s == "." || s == ".." || strings.ContainsAny(s, `/\`)
}

// quoted returns the value of a plain "…" literal.
func quoted(expr hclsyntax.Expression, src []byte) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() || src[expr.Range().Start.Byte] != '"' {
		return "", false
	}
	value, diags := template.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}
