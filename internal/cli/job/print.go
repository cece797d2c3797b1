package job

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// PrintWarnings writes a line for each warning.
func PrintWarnings(stderr io.Writer, warnings []string) {
	for _, warning := range warnings {
		_, _ = fmt.Fprintln(stderr, "Warning:", warning)
	}
}

// PrintWarningsOf is PrintWarnings for the root module at a path.
func PrintWarningsOf(cmd *cobra.Command, path string, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrf("Warning: %s: %s\n", filepath.ToSlash(path), warning)
	}
}

// PrintSection writes lines under a heading, if there are any.
func PrintSection(out io.Writer, heading string, lines []string) {
	if len(lines) > 0 {
		_, _ = fmt.Fprintf(out, "%s\n  %s\n", heading, strings.Join(lines, "\n  "))
	}
}
