package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"
)

// An Edit is a file's content before and after.
type Edit struct {
	path, name    string
	before, after []byte

	isSettings, isNew bool
	// users are the migrations whose lists replace what the edit removes.
	users []*Migration
}

// Diff returns the edit as `git apply` and `patch -p1` take it.
func (e *Edit) Diff() string {
	from := "a/" + e.name
	if e.isNew {
		from = "/dev/null"
	}
	return udiff.Unified(from, "b/"+e.name, string(e.before), string(e.after))
}

// Write makes the edits, and records a failure in the migrations that it bears
// on. All lists are written before any entry is removed, so that stopping at any
// point leaves each field protected, and a second run finishes the work.
func Write(migrations []*Migration) {
	var removals []*Edit
	for _, m := range migrations {
		for _, edit := range m.Edits {
			if !edit.isSettings {
				removals = append(removals, edit)
			} else if m.Err == nil {
				m.Err = edit.write()
			}
		}
	}
	unlisted := map[*Migration]bool{}
	for _, m := range migrations {
		unlisted[m] = m.Err != nil
	}
	for _, edit := range removals {
		err := fmt.Errorf("%s was left as it is, because a root module that uses it did not get its lists", edit.name)
		if !slices.ContainsFunc(edit.users, func(m *Migration) bool { return unlisted[m] }) {
			err = edit.write()
		}
		for _, m := range edit.users {
			m.Err = errors.Join(m.Err, err)
		}
	}
}

func (e *Edit) write() error {
	if current, _ := os.ReadFile(e.path); !bytes.Equal(current, e.before) {
		return fmt.Errorf("%s changed while migrate ran: run it again", e.name)
	}
	var err error
	if e.isNew {
		err = os.WriteFile(e.path, e.after, 0o644)
	} else {
		err = atomic.WriteFile(e.path, bytes.NewReader(e.after))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s (correct that, and run migrate again): %w", e.name, err)
	}
	return nil
}
