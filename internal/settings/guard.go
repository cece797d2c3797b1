package settings

import (
	"fmt"
	"slices"

	"runshim/normalize/owner"
)

// GuardSentence is what the guard sets a provider argument to. Upstream refuses
// and prints it, and runshim takes it out. Repositories commit it, so it can
// never change.
const GuardSentence = "This configuration needs runshim. Run: runshim install"

// UnderGuard holds the settings to the guard's terms. A missing file means that
// the lists were lost, and is an error. RUNSHIM_DISABLE may switch lists off,
// but may also have been left set, and gets a warning.
func (s Settings) UnderGuard() (Settings, error) {
	if len(s.Files) == 0 && !s.AllDisabled() {
		return s, fmt.Errorf("this root module has the guard, but there is no %[1]s in it or above it up to the folder with .git, so its lists are unknown. "+
			"Commit the file, or copy it to this machine. If there are no lists, an empty %[1]s will do", FileName)
	}
	if slices.ContainsFunc(owner.Modes(), func(mode owner.Mode) bool { return slices.Contains(s.disabledByVariable, mode.String()) }) {
		s.Warnings = append(slices.Clip(s.Warnings), "RUNSHIM_DISABLE switches lists off, so an apply may undo a deploy. Unset it unless that is meant.")
	}
	return s, nil
}
