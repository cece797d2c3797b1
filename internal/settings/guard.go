package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"runshim/normalize/merge"
)

// GuardSentence is what the guard sets a provider argument to. Upstream refuses
// and prints it, and runshim takes it out. Repositories commit it, so it can
// never change.
const GuardSentence = "This configuration needs runshim. Run: runshim install"

// GuardFileName is the override file that holds the guard.
const GuardFileName = "runshim_override.tf"

// HoldsGuard reports whether a configuration file's text sets an argument to
// the guard's sentence.
func HoldsGuard(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		code, _, found := strings.Cut(line, `"`+GuardSentence+`"`)
		return found && strings.Contains(code, "_custom_endpoint") && !strings.Contains(code, "#") && !strings.HasPrefix(strings.TrimSpace(code), "//")
	})
}

// ForConfiguration returns the settings for one provider configuration of the
// root module in dir. If the root module has the guard and this configuration
// lacks it, as a new alias does, the guard's terms still hold, with a warning.
// The block is a guard too.
func (s Settings) ForConfiguration(dir string, guarded bool) (Settings, error) {
	if !guarded && !s.HasBlock {
		if text, _ := read(filepath.Join(dir, GuardFileName)); !HoldsGuard(string(text)) {
			return s, nil
		}
		s.Warnings = append(slices.Clip(s.Warnings), "the guard misses this provider configuration, so a run without runshim may not stop. "+
			"Run `runshim require`. Under Terragrunt, add a block for it to "+GuardFileName+".")
	}
	return s.UnderGuard()
}

// UnderGuard holds the settings to the guard's terms. Without the block, a missing
// file means that the lists were lost, and is an error. RUNSHIM_DISABLE may switch
// lists off, but may also have been left set, and gets a warning.
func (s Settings) UnderGuard() (Settings, error) {
	if len(s.Files) == 0 && !s.HasBlock && !s.AllDisabled() {
		return s, fmt.Errorf("this root module has the guard, but there is no %[1]s in it or above it up to the folder with .git, so its lists are unknown. "+
			"Commit the file, copy it to this machine, or name it in RUNSHIM_CONFIG. If there are no lists, an empty %[1]s will do", FileName)
	}
	if slices.ContainsFunc(merge.Modes(), func(mode merge.Mode) bool { return slices.Contains(s.disabledByVariable, mode.String()) }) {
		s.Warnings = append(slices.Clip(s.Warnings), "RUNSHIM_DISABLE switches lists off, so an apply may undo a deploy. Unset it unless that is meant.")
	}
	return s, nil
}
