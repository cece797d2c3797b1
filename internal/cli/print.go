package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func printWarnings(stderr io.Writer, warnings []string) {
	for _, warning := range warnings {
		_, _ = fmt.Fprintln(stderr, "Warning:", warning)
	}
}

func printWarningsOf(cmd *cobra.Command, path string, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrf("Warning: %s: %s\n", filepath.ToSlash(path), warning)
	}
}

func printSection(out io.Writer, heading string, lines []string) {
	if len(lines) > 0 {
		_, _ = fmt.Fprintf(out, "%s\n  %s\n", heading, strings.Join(lines, "\n  "))
	}
}
