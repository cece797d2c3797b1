package fileedit

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
)

func someEdits(t *testing.T) []Edit {
	t.Helper()
	rt.New(t)
	rt.Write(t, "changed", "old")
	rt.Write(t, "deleted", "old")
	rt.Must(t, os.Chmod("changed", 0o600))
	return []Edit{{"new", nil, []byte("new")}, {"changed", []byte("old"), []byte("new")}, {"deleted", []byte("old"), nil}}
}

func TestApplyKeepsModesAndTakesUpADraftThatAKillLeft(t *testing.T) {
	edits := someEdits(t)
	rt.Write(t, edits[1].draft(), "a longer half")
	rt.Must(t, Apply(edits))
	tree := rt.Tree(t, ".")
	if len(tree) != 3 || rt.Read(t, "new")+rt.Read(t, "changed") != "newnew" {
		t.Error(tree)
	}
	rt.Contains(t, tree["changed"], "-rw-------")
}

func TestAFailureChangesNothing(t *testing.T) {
	for want, last := range map[string]Edit{
		"cannot write absent/file": {"absent/file", nil, []byte("new")},
		"changed changed while":    {"changed", []byte("older"), []byte("new")},
		// Every draft can be written, and the second deletion fails.
		"cannot write deleted": {"deleted", []byte("old"), nil},
	} {
		edits := someEdits(t)
		before := rt.Tree(t, ".")
		rt.Fails(t, Apply(append(edits, last)), want)
		if diff := cmp.Diff(before, rt.Tree(t, ".")); diff != "" {
			t.Errorf("%s:\n%s", want, diff)
		}
	}
}
