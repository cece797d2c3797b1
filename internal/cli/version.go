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
		Run:     func(cmd *cobra.Command, _ []string) { cmd.Println("runshim version", versionText()) },
	}
}

func versionText() string {
	return fmt.Sprintf("%s on %s_%s", version.String(), runtime.GOOS, runtime.GOARCH)
}
