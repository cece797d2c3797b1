package tools

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"runtime"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func zipped(t *testing.T, name, content string) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	file, err := writer.Create(name)
	check(t, err)
	_, err = io.WriteString(file, content)
	check(t, err)
	check(t, writer.Close())
	return archive.Bytes()
}

// A release is a maker's site with one tool on it, laid out both as HashiCorp's and as OpenTofu's.
type release struct {
	files         map[string][]byte // by base name
	archive, sums string
	cache         *Cache
}

func publish(t *testing.T, tool Tool, executable string) release {
	t.Helper()
	prefix := tool.Command() + "_" + tool.Version + "_"
	r := release{files: map[string][]byte{}, archive: prefix + Platform + ".zip", sums: prefix + "SHA256SUMS"}
	r.files[r.archive] = zipped(t, executable, "genuine")
	r.files[r.sums] = fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(r.files[r.archive]), r.archive)
	r.files["index.json"] = fmt.Appendf(nil,
		`{"name":%q,"version":%q,"shasums":%q,"shasums_signature":%q,"builds":[{"os":%q,"arch":%q,"filename":%q,"url":%q}]}`,
		tool.Product, tool.Version, r.sums, r.sums+".sig", runtime.GOOS, runtime.GOARCH, r.archive, "/"+r.archive)

	signer, err := openpgp.NewEntity("test", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	check(t, err)
	var signature, key bytes.Buffer
	check(t, openpgp.DetachSign(&signature, signer, bytes.NewReader(r.files[r.sums]), nil))
	r.files[r.sums+".sig"] = signature.Bytes()
	armored, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	check(t, err)
	check(t, signer.Serialize(armored))
	check(t, armored.Close())

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		content, ok := r.files[path.Base(request.URL.Path)]
		if !ok {
			http.NotFound(w, request)
			return
		}
		if strings.HasSuffix(request.URL.Path, ".json") {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = w.Write(content)
	}))
	t.Cleanup(server.Close)
	r.cache = &Cache{dir: t.TempDir(), source: makers{server.URL, key.String(), server.URL}, progress: io.Discard}
	return r
}

var executables = map[Tool]string{
	Terraform115:       Executable("terraform"),
	OpenTofu111:        Executable("tofu"),
	Upstream("7.33.0"): Executable("terraform-provider-google_v7.33.0_x5"),
}

func TestFetchFromTheMakers(t *testing.T) {
	for tool, executable := range executables {
		t.Run(tool.String(), func(t *testing.T) {
			file, err := publish(t, tool, executable).cache.Path(t.Context(), tool)
			check(t, err)
			content, err := os.ReadFile(file)
			check(t, err)
			if string(content) != "genuine" {
				t.Errorf("%s holds %q", file, content)
			}
		})
	}
}

func wantFailure(t *testing.T, cache *Cache, tool Tool, texts ...string) {
	t.Helper()
	_, err := cache.Path(t.Context(), tool)
	for _, text := range append(texts, tool.Version) {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
}

func TestAnAlteredArchiveIsRefusedAndNotCached(t *testing.T) {
	for tool, executable := range executables {
		t.Run(tool.String(), func(t *testing.T) {
			r := publish(t, tool, executable)
			r.files[r.archive] = zipped(t, executable, "altered")
			wantFailure(t, r.cache, tool, "checksum mismatch")
			wantFailure(t, r.cache, tool, "checksum mismatch")
		})
	}
}

func TestAlteredChecksumsFailTheSignature(t *testing.T) {
	r := publish(t, Terraform115, executables[Terraform115])
	r.files[r.archive] = zipped(t, executables[Terraform115], "altered")
	r.files[r.sums] = fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(r.files[r.archive]), r.archive)
	wantFailure(t, r.cache, Terraform115, "signature")
}

func TestAMissingReleaseIsAnError(t *testing.T) {
	for tool, executable := range executables {
		r := publish(t, tool, executable)
		delete(r.files, r.archive)
		wantFailure(t, r.cache, tool, "404", "to supply it yourself")
	}
}
