package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"runshim/internal/settings"
)

// The guard's files. The second is written only where OpenTofu reads other
// provider blocks than Terraform does, and then hides the first from it.
const (
	fileName     = settings.GuardFileName
	tofuFileName = "runshim_override.tofu"
)

var ownFiles = []string{fileName, tofuFileName}

// carriers are provider arguments that hardly anyone sets, and in which upstream
// refuses the sentence. The guard sets them all, so that it outlasts a version
// that removes one, as 8.0.0 does the first.
var carriers = []string{"ml_engine_custom_endpoint", "source_repo_custom_endpoint", "security_center_custom_endpoint"}

// guardLines sets each of the arguments that the user does not.
func guardLines(c Configuration, names []string) []string {
	var lines []string
	arguments := c.Arguments()
	for _, name := range names {
		if text, taken := arguments[name]; !taken || text == settings.GuardSentence {
			lines = append(lines, fmt.Sprintf("%s = %q", name, settings.GuardSentence))
		}
	}
	return lines
}

const heading = "# Written by `runshim require`. Commit this file: it stops any run without runshim.\n" +
	"# Run that command again after you add, rename or remove a provider block.\n"

const emptyBlockComment = "# The empty block lets `validate` pass without runshim."

// overrideFile returns the file that guards the root module's configurations. It
// leaves out those with a runshim block, which it would disarm.
func (s Survey) overrideFile(pinned Arguments) (string, error) {
	var text strings.Builder
	text.WriteString(heading)
	if len(s.newNames) > 0 {
		text.WriteString("\nterraform {\nrequired_providers {\n")
		for _, local := range slices.Sorted(maps.Keys(s.newNames)) {
			fmt.Fprintf(&text, "%s = { source = %q }\n", local, s.newNames[local])
		}
		text.WriteString("}\n}\n")
	}
	for _, c := range s.Configurations {
		if c.Module != s.Root || c.hasBlock() {
			continue
		}
		if len(c.Blocks) > 0 && !identifiers.MatchString(c.Local+c.Alias) {
			return "", fmt.Errorf("%s: %q is not a valid name for a provider configuration: correct it", s.place(c.Blocks[0].DefRange), c)
		}
		usable := pinned.known(c, carriers)
		if len(usable) == 0 {
			return "", fmt.Errorf("the pinned version of provider %s has none of %s, so it cannot be guarded this way: run `runshim adopt`", c, strings.Join(carriers, ", "))
		}
		lines := guardLines(c, usable)
		if len(lines) == 0 {
			return "", fmt.Errorf("provider %s cannot be guarded while it sets all of %s: delete one", c, strings.Join(usable, ", "))
		}
		// validate passes over a block that overrides another, and plan does not.
		if c.IsBaseless() && c.Alias == "" {
			fmt.Fprintf(&text, "\n%s\nprovider %q {}\n", emptyBlockComment, c.Local)
		}
		fmt.Fprintf(&text, "\nprovider %q {\n", c.Local)
		if c.Alias != "" {
			fmt.Fprintf(&text, "alias = %q\n", c.Alias)
		}
		text.WriteString(strings.Join(lines, "\n") + "\n}\n")
	}
	return string(hclwrite.Format([]byte(text.String()))), nil
}

var (
	identifiers = regexp.MustCompile(`^[\p{L}\p{N}_-]+$`)
	// writtenLine matches each line that overrideFile can write below its heading.
	writtenLine = regexp.MustCompile(`^(|}|terraform {|required_providers {|provider "[^"]+" {}?|alias *= "[^"]+"|runshim-\S+ *= { source = "[^"]+" }|` +
		`\w+ *= "` + regexp.QuoteMeta(settings.GuardSentence) + `"|` + regexp.QuoteMeta(emptyBlockComment) + `)$`)
)

// An ownFile is a file of the guard's, or the zero value if there is none.
type ownFile struct {
	source []byte
	// preamble holds the comments above the heading, such as a licence that a
	// tool adds to every file, and text the rest.
	preamble, text string
}

// readOwn returns an error for anything but a preamble that require did not write.
func readOwn(path string) (ownFile, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ownFile{}, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return ownFile{}, fmt.Errorf("%s is a link or a directory, so runshim leaves it alone: rename it, and run this again", path)
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return ownFile{}, err
	}
	file := ownFile{source: source, text: cleanText(source)}
	if above, _, found := strings.Cut(file.text, heading); found && onlyComments(above) {
		file.preamble, file.text = above, file.text[len(above):]
	}
	for i, line := range strings.Split(file.text, "\n") {
		if line = strings.TrimSpace(line); !writtenLine.MatchString(line) && !slices.Contains(strings.Split(heading, "\n"), line) {
			return ownFile{}, fmt.Errorf("%s:%d is not runshim's, so it leaves the file alone: move what is yours to another file, and run this again",
				path, strings.Count(file.preamble, "\n")+i+1)
		}
	}
	return file, nil
}

func onlyComments(text string) bool {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	return !slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenEOF
	})
}

// cleanText undoes what an editor or git on Windows does to a file.
func cleanText(source []byte) string {
	text := strings.ReplaceAll(strings.TrimPrefix(string(source), "\ufeff"), "\r\n", "\n")
	return strings.TrimSuffix(text, "\n") + "\n"
}
