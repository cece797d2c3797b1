package rig

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/acctest/standby"
)

// Route says how the CLI finds its providers.
type Route string

const (
	// Installed is what a user has: whatever init, or runshim install, put in
	// place. init installs from the workspace's mirror.
	Installed Route = "installed"
	// Upstream runs the google provider alone under dev_overrides, and needs no init.
	Upstream Route = "upstream"
	// Runshim runs runshim under dev_overrides, with RUNSHIM_UPSTREAM and
	// RUNSHIM_UPSTREAM_BETA set, and needs no init.
	Runshim Route = "runshim"
)

// CLIConfig returns the file that TF_CLI_CONFIG_FILE names on a route.
func (w *Workspace) CLIConfig(route Route) string {
	return filepath.Join(w.Home, string(route)+".tfrc")
}

func (w *Workspace) writeCLIConfigs() error {
	for _, route := range []Route{Installed, Upstream, Runshim} {
		var config strings.Builder
		config.WriteString("provider_installation {\n")
		if route != Installed {
			config.WriteString("  dev_overrides {\n")
			for _, provider := range providers {
				dir := w.rig.bin()
				if route == Upstream {
					dir = w.Mirror.Package(w.Registry(), provider)
				}
				fmt.Fprintf(&config, "    %q = %q\n", "hashicorp/"+provider, dir)
			}
			config.WriteString("  }\n")
		}
		fmt.Fprintf(&config, "  filesystem_mirror {\n    path = %q\n  }\n}\n", w.Mirror.Dir)
		if err := os.WriteFile(w.CLIConfig(route), []byte(config.String()), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Setenv sets a variable for later commands on every route. An empty value
// removes it, also where the rig would set it.
func (w *Workspace) Setenv(name, value string) { w.overrides[name] = value }

// Environ returns a command's whole environment. Of the caller's it has only
// PATH, behind the CLI's directory, and the places of the system and of temporary files.
func (w *Workspace) Environ(route Route) []string {
	variables := w.Emulator.Environment()
	for _, name := range []string{"TMPDIR", "TEMP", "TMP", "SYSTEMROOT"} {
		variables[name] = os.Getenv(name)
	}
	maps.Copy(variables, map[string]string{
		"PATH":               filepath.Dir(w.CLIPath) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME":               w.Home,
		"USERPROFILE":        w.Home,
		"APPDATA":            w.Home,
		"CHECKPOINT_DISABLE": "1",
		"TF_CLI_CONFIG_FILE": w.CLIConfig(route),
		"TF_IN_AUTOMATION":   "1",
		"TF_INPUT":           "0",
		"RUNSHIM_CACHE_DIR":  filepath.Join(w.rig.dir, "cache"),
	})
	if route == Runshim {
		variables["RUNSHIM_UPSTREAM"] = w.Mirror.Binary(w.Registry(), "google")
		variables["RUNSHIM_UPSTREAM_BETA"] = w.Mirror.Binary(w.Registry(), "google-beta")
	}
	if w.keeper != nil {
		variables[standby.Variable] = w.keeper.Socket()
	}
	if short() {
		maps.Copy(variables, thrift(route))
	}
	maps.Copy(variables, w.overrides)

	var environ []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if variables[name] != "" {
			environ = append(environ, name+"="+variables[name])
		}
	}
	return environ
}

// thrift returns variables that save a command about a quarter of its CPU time.
// The full suite and the benchmarks run without them, as a user does.
func thrift(route Route) map[string]string {
	variables := map[string]string{"GOGC": "400", "GOMAXPROCS": "1", "TF_DISABLE_PLUGIN_TLS": "1"}
	if route == Upstream {
		variables["TF_LOG_SDK"] = "off"
	}
	return variables
}
