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

	"github.com/hashicorp/hcl/v2/hclwrite"

	"runshim/internal/settings"
)

// The guard's files. The second is written only where OpenTofu reads other
// provider blocks than Terraform does, and then hides the first from it.
const (
	fileName     = "runshim_override.tf"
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
	writtenLine = regexp.MustCompile(`^(|}|terraform {|required_providers {|provider "[^"]+" {|alias *= "[^"]+"|runshim-\S+ *= { source = "[^"]+" }|` +
		`\w+ *= "` + regexp.QuoteMeta(settings.GuardSentence) + `")$`)
)

// readOwn returns a file of the guard's, or "" if there is none. It is an error
// if the file holds anything that require did not write.
func readOwn(path string) (string, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is a link or a directory, so runshim leaves it alone: rename it, and run this again", path)
	}
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); !writtenLine.MatchString(line) && !slices.Contains(strings.Split(heading, "\n"), line) {
			return "", fmt.Errorf("%s:%d is not runshim's, so it leaves the file alone: move what is yours to another file whose name ends in _override.tf, and run this again", path, i+1)
		}
	}
	return text, nil
}

// readText undoes what an editor or git on Windows does to a file.
func readText(path string) (string, error) {
	content, err := os.ReadFile(path)
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	return strings.TrimSuffix(text, "\n") + "\n", err
}

// replace writes by rename, since half a guard would still be a valid file.
func replace(path, text string) error {
	draft := path + ".draft"
	if err := os.WriteFile(draft, []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
