package guard

import (
	"crypto/rand"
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

// carriers are provider arguments that hardly anyone sets, and in which every
// upstream from 3.0.0 on refuses the sentence.
var carriers = []string{"ml_engine_custom_endpoint", "source_repo_custom_endpoint", "security_center_custom_endpoint"}

// guardLine sets the first carrier that the user does not. If the user sets all,
// it is the empty string.
func guardLine(c config) string {
	for _, name := range carriers {
		if _, taken := c.arguments[name]; !taken {
			return fmt.Sprintf("%s = %q", name, settings.GuardSentence)
		}
	}
	return ""
}

const heading = "# Written by `runshim require`. Commit this file: it stops any run without runshim.\n" +
	"# Run that command again after you add, rename or remove a provider block.\n"

const emptyBlockComment = "# The empty block lets `validate` pass without runshim."

// overrideFile returns the file that guards the root module's configurations.
func (s survey) overrideFile() (string, error) {
	var text strings.Builder
	text.WriteString(heading)
	if len(s.newNames) > 0 {
		text.WriteString("\nterraform {\nrequired_providers {\n")
		for _, local := range slices.Sorted(maps.Keys(s.newNames)) {
			fmt.Fprintf(&text, "%s = { source = %q }\n", local, s.newNames[local])
		}
		text.WriteString("}\n}\n")
	}
	for _, c := range s.root {
		if !identifiers.MatchString(c.local + c.alias) {
			return "", fmt.Errorf("%s:%d: %q is not a valid name for a provider configuration: correct it", c.place.Filename, c.place.Start.Line, c)
		}
		if guardLine(c) == "" {
			return "", fmt.Errorf("provider %s cannot be guarded while it sets all of %s: delete one", c, strings.Join(carriers, ", "))
		}
		// validate passes over a block that overrides another, and plan does not.
		if c.baseless && c.alias == "" {
			fmt.Fprintf(&text, "\n%s\nprovider %q {}\n", emptyBlockComment, c.local)
		}
		fmt.Fprintf(&text, "\nprovider %q {\n", c.local)
		if c.alias != "" {
			fmt.Fprintf(&text, "alias = %q\n", c.alias)
		}
		text.WriteString(guardLine(c) + "\n}\n")
	}
	return string(hclwrite.Format([]byte(text.String()))), nil
}

var (
	identifiers = regexp.MustCompile(`^[\p{L}\p{N}_-]+$`)
	// writtenLine matches each line that overrideFile can write below its heading.
	writtenLine = regexp.MustCompile(`^(|}|terraform {|required_providers {|provider "[^"]+" {}?|alias *= "[^"]+"|runshim-\S+ *= { source = "[^"]+" }|` +
		`\w+ *= "` + regexp.QuoteMeta(settings.GuardSentence) + `"|` + regexp.QuoteMeta(emptyBlockComment) + `)$`)
)

// readOwn returns a file of the guard's, or "" if there is none. Comments above
// its heading, such as a licence that a tool adds to every file, come apart as
// the preamble. Anything else that require did not write is an error.
func readOwn(path string) (preamble, text string, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return "", "", fmt.Errorf("%s is a link or a directory, so runshim leaves it alone: rename it, and run this again", path)
	}
	if text, err = readText(path); err != nil {
		return "", "", err
	}
	if above, _, found := strings.Cut(text, heading); found && onlyComments(above) {
		preamble, text = above, text[len(above):]
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); !writtenLine.MatchString(line) && !slices.Contains(strings.Split(heading, "\n"), line) {
			return "", "", fmt.Errorf("%s:%d is not runshim's, so it leaves the file alone: move what is yours to another file whose name ends in _override.tf, and run this again",
				path, strings.Count(preamble, "\n")+i+1)
		}
	}
	return preamble, text, nil
}

func onlyComments(text string) bool {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	return !slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenEOF
	})
}

// readText undoes what an editor or git on Windows does to a file.
func readText(path string) (string, error) {
	content, err := os.ReadFile(path)
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	return strings.TrimSuffix(text, "\n") + "\n", err
}

// replace writes by rename, since half a guard would still be a valid file.
func replace(path, text string) error {
	draft := path + "." + rand.Text()
	defer func() { _ = os.Remove(draft) }()
	if err := os.WriteFile(draft, []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
