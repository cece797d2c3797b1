package fileedit

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// Create makes a file that must not exist.
func Create(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(fill(out), out.Close())
}

// CopyFile creates target, which must not exist, with the content of source.
func CopyFile(target, source string, mode fs.FileMode) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	return Create(target, mode, func(out io.Writer) error { _, err := io.Copy(out, in); return err })
}
