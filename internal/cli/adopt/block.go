package adopt

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/settings"
	"runshim/internal/tfconfig"
	"runshim/normalize/merge"
)

// newProvidersFile takes the provider blocks that a root module lacks.
const newProvidersFile = "runshim.tf"

// ownLocalPrefix starts the local name of a provider for which the root module has none.
const ownLocalPrefix = "runshim-"

// runshimBlock has a comment in its first line, because upstream alone prints that
// line when it refuses the block. With nil, it has no include.
func runshimBlock(include []string) string {
	return blockAround(includeLine(include))
}

func blockAround(lines string) string {
	return settings.BlockName + " { # Needs runshim. Run: runshim install\n" + indented(lines, usualIndent) + "}\n"
}

func includeLine(include []string) string {
	if include == nil {
		return ""
	}
	names := make([]string, len(include))
	for i, name := range include {
		names[i] = quoted(name)
	}
	return settings.IncludeArgument + " = [" + strings.Join(names, ", ") + "]\n"
}

func quoted(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// editProvider plans a configuration's runshim block, and returns the paths of the files that get it.
func (p *planner) editProvider(provider *provider) []string {
	if len(provider.Blocks) == 0 {
		return []string{p.addProvider(provider)}
	}
	var paths []string
	// A .tofu file may have a twin that only Terraform reads, and the other way round.
	for _, either := range p.loader.Read(provider.Module.Dir, tfconfig.BothCLIs).Providers {
		for _, block := range either.Blocks {
			if either.ProviderName == provider.ProviderName && !block.File.IsOverride() && !block.File.IsJSON() && block.File.Err == nil {
				p.changes.replace(block, func(syntax *hclsyntax.Block) []byte { return withRunshim(block.File.Source, syntax, provider.include) })
				paths = append(paths, block.File.Path)
			}
		}
	}
	return paths
}

// withRunshim returns the text of a provider block with a runshim block, and without an earlier release's guard.
func withRunshim(source []byte, provider *hclsyntax.Block, include []string) []byte {
	e := newEraser(source, provider)
	e.lex(source, provider.Range())
	for _, argument := range provider.Body.Attributes {
		if tfconfig.IsOldGuard(argument.AsHCLAttribute()) {
			e.erase(argument.Range())
		}
	}
	d := draft{text: e.rest(), file: source}
	switch existing := d.blocks(settings.BlockName); {
	case len(existing) == 0:
		d.add(d.blocks("provider")[0], runshimBlock(include))
	case include != nil && existing[0].Body.Attributes[settings.IncludeArgument] == nil:
		d.add(existing[0], includeLine(include))
	}
	d.nameAllInEnforce()
	return formattedLike(e.text, d.text)
}

// nameAllInEnforce spells out what an enforce list without a selector meant to earlier releases.
func (d *draft) nameAllInEnforce() {
	for _, list := range slices.Backward(d.blocks(merge.Enforce.String())) {
		if list.Body.Attributes["names"] == nil && list.Body.Attributes["labels"] == nil {
			d.add(list, `names = ["*"]`+"\n")
		}
	}
}

// editIncluded plans the same for a file of lists. One that needs it is saved as UTF-8.
func (p *planner) editIncluded(path string) error {
	path, err := tfconfig.RealPath(path)
	if err != nil {
		return err
	}
	saved, savedErr := os.ReadFile(path)
	text, err := settings.ReadFile(path, path)
	d := draft{text: text}
	if d.nameAllInEnforce(); !bytes.Equal(d.text, text) {
		p.changes.of(path, saved).whole = withLineEndsOf(saved, string(formattedLike(text, d.text)))
	}
	return errors.Join(savedErr, err)
}

// addProvider plans a provider block for a default configuration, and returns the path of its file.
func (p *planner) addProvider(provider *provider) string {
	root := provider.Module.Module
	path := filepath.Join(root.Dir, newProvidersFile)
	before, _ := os.ReadFile(path)
	file, local := p.changes.of(path, before), provider.Local
	if local == "" {
		// A child module spells the source so that the CLI takes it for another provider.
		local = ownLocalPrefix + string(tfconfig.Upstream(provider.Source))
		p.require(root, file, fmt.Sprintf("%s = { source = %s }\n", local, quoted(provider.Source)))
	}
	file.appended += fmt.Sprintf("\nprovider %s {\n%s}\n", quoted(local), indented(runshimBlock(provider.include), usualIndent))
	return path
}

// require plans a line in required_providers, of which a module may have only one.
func (p *planner) require(root *tfconfig.Module, newFile *fileChange, line string) {
	const opening = "\nterraform {\n  required_providers {\n"
	terraform, ok := requiredProviders(root)
	if !ok {
		if !strings.HasPrefix(newFile.appended, opening) {
			newFile.appended = opening + "  }\n}\n" + newFile.appended
		}
		newFile.appended = string(hclwrite.Format([]byte(opening + line + strings.TrimPrefix(newFile.appended, opening))))
		return
	}
	planned := p.changes.of(terraform.File.Path, terraform.File.Source).blocks
	p.changes.replace(terraform, func(syntax *hclsyntax.Block) []byte {
		start, end := span(terraform.File.Source, syntax)
		d := draft{text: terraform.File.Source[start:end], file: terraform.File.Source}
		if text, again := planned[syntax]; again {
			d.text = text
		}
		before := d.text
		d.add(d.blocks("required_providers")[0], line)
		return formattedLike(before, d.text)
	})
}

// requiredProviders returns the terraform block that has the module's required_providers.
func requiredProviders(module *tfconfig.Module) (tfconfig.Block, bool) {
	for _, terraform := range module.Blocks("terraform") {
		if len(tfconfig.Nested(terraform.Body, "required_providers", 0)) > 0 && !terraform.File.IsOverride() {
			return terraform, true
		}
	}
	return tfconfig.Block{}, false
}
