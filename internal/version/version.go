// Package version names this build of runshim.
package version

import (
	"runtime/debug"
	"strings"
)

// version is set by the linker: -X runshim/internal/version.version=1.2.3.
var version string

// String returns the release's version, else the one that the go command
// derived from the checkout, else "dev".
func String() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "dev"
}
