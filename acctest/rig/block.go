package rig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// blockFile is an override file, so that it adds to a provider block that the configuration may already have.
const blockFile = "block_override.tf"

// SetBlock gives the default google provider a runshim block with this content, in place of the last one.
// Upstream refuses such a block, so Run and Exec leave it out on the Upstream route.
func (w *Workspace) SetBlock(content string) error {
	w.block = "provider \"google\" {\n  runshim {\n" + content + "\n  }\n}\n"
	return w.Write(blockFile, w.block)
}

// RemoveBlock takes away the block that SetBlock wrote.
func (w *Workspace) RemoveBlock() error {
	w.block = ""
	if err := os.Remove(filepath.Join(w.Dir, blockFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// withoutBlock runs a command while the block's file is empty.
func (w *Workspace) withoutBlock(run func() (Result, error)) (Result, error) {
	if err := w.Write(blockFile, ""); err != nil {
		return Result{}, err
	}
	result, err := run()
	return result, errors.Join(err, w.Write(blockFile, w.block))
}
