package tools

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFetchTerragruntFromItsMaker(t *testing.T) {
	release, name := "v"+Terragrunt.Version+"/", Executable("terragrunt_"+Platform)
	for content, wantErr := range map[string]string{"genuine": "<nil>", "altered": "checksum mismatch"} {
		server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
			release + "SHA256SUMS": {Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256([]byte("genuine")), name)},
			release + name:         {Data: []byte(content)},
		}))
		t.Cleanup(server.Close)
		dir := t.TempDir()
		err := fetchTerragrunt(t.Context(), server.URL, Terragrunt, dir)
		_, missing := findExecutable(dir, Terragrunt)
		if !strings.Contains(fmt.Sprint(err), wantErr) || (missing == nil) != (err == nil) {
			t.Errorf("%s: got %v, and then %v", content, err, missing)
		}
	}
}
