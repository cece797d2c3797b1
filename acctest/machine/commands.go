package machine

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func (m Machine) run(program string, args ...string) rig.Result {
	m.T.Helper()
	result, err := m.Exec(m.T.Context(), m.route, program, args...)
	rt.Must(m.T, err)
	return result
}

// Exits runs a program, given by its path, and requires its exit status.
func (m Machine) Exits(status int, program string, args ...string) rig.Result {
	m.T.Helper()
	result := m.run(program, args...)
	if result.ExitCode != status {
		m.T.Fatalf("%s %s: exit status %d, want %d\n%s", filepath.Base(program), args, result.ExitCode, status, result.Output())
	}
	return result
}

// TF is Exits for the CLI, without colour.
func (m Machine) TF(status int, args ...string) rig.Result {
	m.T.Helper()
	return m.Exits(status, m.CLIPath, append(slices.Clip(args), "-no-color")...)
}

// Runshim is Exits for runshim.
func (m Machine) Runshim(status int, args ...string) rig.Result {
	m.T.Helper()
	return m.Exits(status, m.Binary(), args...)
}

// Shell is Exits for a script.
func (m Machine) Shell(status int, script string) rig.Result {
	m.T.Helper()
	return m.Exits(status, "/bin/sh", "-ec", script)
}

// OK requires a script to succeed, and returns its output on one line.
func (m Machine) OK(script string) string {
	m.T.Helper()
	return m.Shell(0, script).Unwrapped()
}

// Quiet requires a script to end in an empty plan, with no warnings but those that start with these texts.
func (m Machine) Quiet(script string, warnings ...string) {
	m.T.Helper()
	output, allowed := m.OK(script), 0
	for _, text := range warnings {
		allowed += strings.Count(output, "Warning: "+text)
	}
	if !strings.Contains(output, "No changes.") || strings.Count(output, "Warning") != allowed {
		m.T.Errorf("%s:\n%s", script, output)
	}
}

// Stops requires a script to fail with these texts, and to write nothing to Cloud Run.
func (m Machine) Stops(script string, texts ...string) {
	m.T.Helper()
	before := len(m.Emulator.Requests())
	result := m.run("/bin/sh", "-ec", script)
	if result.ExitCode == 0 {
		m.T.Fatalf("%s did not fail:\n%s", script, result.Output())
	}
	rt.Contains(m.T, result.Unwrapped(), texts...)
	m.WroteNothingSince(before, script)
}

// WroteNothingSince requires each request after the first n to be a read. What names the commands that sent them.
func (m Machine) WroteNothingSince(n int, what string) {
	m.T.Helper()
	for _, request := range m.Emulator.Requests()[n:] {
		if request.Method != http.MethodGet && request.Ref.Name != "" {
			m.T.Errorf("%s: sent %s for %s", what, request.Method, request.Ref)
		}
	}
}
