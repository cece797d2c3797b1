package upstream

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// childEnv returns the user's environment for the child, less what Terraform
// addressed to runshim's own handshake. A dir is where its socket is to be.
func childEnv(environ []string, dir string) []string {
	env := slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(handshakeVariables, name)
	})
	isSet := func(prefix string) bool {
		return slices.ContainsFunc(environ, func(entry string) bool {
			return strings.HasPrefix(entry, prefix) && !strings.HasSuffix(entry, "=")
		})
	}
	if dir != "" {
		// Older go-plugin releases know only TMPDIR.
		env = append(env, "PLUGIN_UNIX_SOCKET_DIR="+dir, "TMPDIR="+dir)
	}
	if !isSet("GOGC=") && !isSet("GOMEMLIMIT=") {
		// Upstream spends much of its life collecting the garbage of building
		// its schema. docs/performance.md has the price in memory.
		env = append(env, "GOGC=400")
	}
	if !isSet("GODEBUG=") {
		// Upstream would sample its allocations for a profile that nothing reads.
		env = append(env, "GODEBUG=memprofilerate=0")
	}
	if !isSet("TF_LOG") {
		// The SDK would write thousands of trace lines for Terraform to discard.
		env = append(env, "TF_LOG_SDK=off")
	}
	return env
}

var handshakeVariables = []string{
	"PLUGIN_CLIENT_CERT", "PLUGIN_MULTIPLEX_GRPC", "PLUGIN_UNIX_SOCKET_DIR", "PLUGIN_UNIX_SOCKET_GROUP",
}

// privateDir makes a folder of mode 0700 for a socket. It returns "" where
// there can be none.
func privateDir() string {
	// A socket's path has at most 104 bytes on macOS.
	const room = 104 - len("/runshim1234567890/plugin1234567890") - 1
	if runtime.GOOS == "windows" || len(os.TempDir()) > room {
		return ""
	}
	dir, err := os.MkdirTemp("", "runshim")
	if err != nil {
		return ""
	}
	return dir
}
