package repotest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// Release writes a release's files, with a program for each platform, and returns their directory.
func Release(t *testing.T, version string, programs map[string]string) string {
	t.Helper()
	dir, sums := t.TempDir(), ""
	for platform, program := range programs {
		name, pack, executable := "runshim_"+version+"_"+platform+".tar.gz", tarGz, "runshim"
		if strings.HasPrefix(platform, "windows_") {
			name, pack, executable = "runshim_"+version+"_"+platform+".zip", Zip, "runshim.exe"
		}
		archive := pack(t, fstest.MapFS{"LICENSE": {Data: []byte("licence")}, executable: {Data: []byte(program), Mode: 0o755}})
		Write(t, filepath.Join(dir, name), archive)
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(archive)), name)
	}
	Write(t, filepath.Join(dir, "SHA256SUMS"), sums)
	return dir
}

func tarGz(t *testing.T, files fs.FS) string {
	var out bytes.Buffer
	compressed, err := gzip.NewWriterLevel(&out, gzip.NoCompression)
	Must(t, err)
	archive := tar.NewWriter(compressed)
	Must(t, errors.Join(archive.AddFS(files), archive.Close(), compressed.Close()))
	return out.String()
}

// Zip returns an archive of files, not compressed, which is quick to write.
func Zip(t *testing.T, files fs.FS) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.NoCompression) })
	Must(t, errors.Join(archive.AddFS(files), archive.Close()))
	return out.String()
}
