// Package fileedit changes several of the user's files, all or none.
package fileedit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// An Edit is a file's content before and after. Nil stands for no file.
type Edit struct {
	Path          string
	Before, After []byte
}

// Apply makes the edits in their order. It writes every new text to a draft
// before it touches a file, and puts back what it has changed if a step fails.
// Only a kill can stop it between two files.
func Apply(edits []Edit) error {
	defer func() {
		for _, e := range edits {
			_ = os.Remove(e.draft())
		}
	}()
	for _, e := range edits {
		if err := errors.Join(e.checkUnchanged(), e.writeDraft()); err != nil {
			return err
		}
	}
	for i, e := range edits {
		if err := e.commit(); err != nil {
			return errors.Join(err, undo(edits[:i]))
		}
	}
	return nil
}

// undo stops at its first failure, so what stays changed is a start of the edits.
func undo(made []Edit) error {
	for _, e := range slices.Backward(made) {
		back := Edit{e.Path, e.After, e.Before}
		err := back.writeDraft()
		if err == nil {
			err = back.commit()
		}
		if err != nil {
			return fmt.Errorf("some files stay changed: %w", err)
		}
	}
	return nil
}

// draft is hidden, so no CLI reads it. It always has one name, so the next run
// takes up a draft that a kill has left.
func (e Edit) draft() string {
	return filepath.Join(filepath.Dir(e.Path), "."+filepath.Base(e.Path)+".runshim-draft")
}

func (e Edit) checkUnchanged() error {
	current, err := os.ReadFile(e.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return e.failed(err)
	}
	if (err != nil) != (e.Before == nil) || !bytes.Equal(current, e.Before) {
		return fmt.Errorf("%s changed while runshim ran: run it again", e.Path)
	}
	return nil
}

func (e Edit) writeDraft() error {
	if e.After == nil {
		return nil
	}
	_ = os.Remove(e.draft())
	draft, err := os.OpenFile(e.draft(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return e.failed(err)
	}
	if info, absent := os.Stat(e.Path); absent == nil {
		err = draft.Chmod(info.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(e.After)
	}
	return e.failed(errors.Join(err, draft.Sync(), draft.Close()))
}

func (e Edit) commit() error {
	if e.After == nil {
		return e.failed(os.Remove(e.Path))
	}
	return e.failed(atomic.ReplaceFile(e.draft(), e.Path))
}

func (e Edit) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s (correct that, and run the command again): %w", e.Path, err)
}
