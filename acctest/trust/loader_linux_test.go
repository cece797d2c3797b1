package trust

import (
	"debug/elf"
	"io"
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// loaderOf returns the dynamic loader that a program names.
func loaderOf(t *testing.T, program string) string {
	t.Helper()
	file, err := elf.Open(program)
	rt.Must(t, err)
	defer func() { _ = file.Close() }()
	section := file.Section(".interp")
	if section == nil {
		t.Fatalf("%s names no loader", program)
	}
	path, err := io.ReadAll(section.Open())
	rt.Must(t, err)
	return strings.TrimRight(string(path), "\x00")
}

func TestThroughALoaderApplyIsStoppedAndDestroyIsNot(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{Upstream: "5.42.0"})
	w.configure(serviceWith("app:1"))
	rt.Must(t, w.SetBlock(""))
	w.must(rig.Runshim, "apply", "-auto-approve")
	rt.Must(t, w.Emulator.Deploy(emulator.Console, api, emulator.Change{Path: "image", JSON: `"example.com/app:2"`}))

	loader, shimmed := loaderOf(t, "/bin/sh"), w.On(rig.Runshim)
	stopped := shimmed.Exits(1, loader, w.CLIPath, "apply", "-auto-approve", "-no-color")
	rt.Contains(t, stopped.Unwrapped(), "runshim stops a change that would undo a deploy")
	shimmed.Exits(0, loader, w.CLIPath, "destroy", "-auto-approve", "-no-color")
	if left := w.Emulator.Refs(); len(left) > 0 {
		t.Errorf("destroy left %v", left)
	}
}
