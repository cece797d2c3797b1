package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"runshim/internal/version"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print runshim's version and platform",
		Example: "  runshim version",
		Args:    cobra.NoArgs,
		Run:     func(cmd *cobra.Command, _ []string) { cmd.Print(versionLine()) },
	}
}

func versionLine() string {
	return fmt.Sprintf("runshim %s on %s_%s\n", version.String(), runtime.GOOS, runtime.GOARCH)
}
