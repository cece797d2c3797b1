package tools

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

const openTofuReleases = "https://github.com/opentofu/opentofu/releases/download"

// makers fetches from HashiCorp's and OpenTofu's own releases.
type makers struct {
	hashiCorpURL string // empty for hc-install's default
	hashiCorpKey string // likewise
	openTofuURL  string
}

func (makers) String() string { return "its maker's releases" }

func (m makers) fetch(ctx context.Context, tool Tool, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if tool.Product == OpenTofu {
		return m.fetchOpenTofu(ctx, tool, dir)
	}
	if tool.Product == Terragrunt.Product {
		return fetchTerragrunt(ctx, terragruntReleases, tool, dir)
	}
	if tool.Product == Actionlint.Product {
		return errors.New("it comes only from conda-forge: put micromamba on PATH")
	}
	return m.fetchHashiCorp(ctx, tool, dir)
}

// fetchHashiCorp verifies the archive against a signed list of checksums.
func (m makers) fetchHashiCorp(ctx context.Context, tool Tool, dir string) error {
	v, err := version.NewVersion(tool.Version)
	if err != nil {
		return err
	}
	// hc-install asks for the name before and after unpacking, and only the archive knows a provider's.
	binaryName := func() string {
		if path, err := findExecutable(dir, tool); err == nil {
			return filepath.Base(path)
		}
		return Executable(tool.Command())
	}
	release := releases.ExactVersion{
		Product:          product.Product{Name: string(tool.Product), BinaryName: binaryName},
		Version:          v,
		InstallDir:       dir,
		Timeout:          fetchTimeout,
		ApiBaseURL:       m.hashiCorpURL,
		ArmoredPublicKey: m.hashiCorpKey,
	}
	_, err = release.Install(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		// hc-install unpacks no archive that fails its checksum, but reports only the missing file.
		return fmt.Errorf("checksum mismatch, or an archive without the executable: %w", err)
	}
	return err
}

// fetchOpenTofu verifies the archive against the release's list of checksums.
func (m makers) fetchOpenTofu(ctx context.Context, tool Tool, dir string) error {
	release := fmt.Sprintf("%s/v%s/", m.openTofuURL, tool.Version)
	sums, err := download(ctx, release+fmt.Sprintf("tofu_%s_SHA256SUMS", tool.Version))
	if err != nil {
		return err
	}
	name := fmt.Sprintf("tofu_%s_%s.zip", tool.Version, Platform)
	archive, err := download(ctx, release+name)
	if err != nil {
		return err
	}
	if line := fmt.Sprintf("%x  %s", sha256.Sum256(archive), name); !slices.Contains(strings.Split(string(sums), "\n"), line) {
		return fmt.Errorf("checksum mismatch: the release does not list %q", line)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	executable := Executable(tool.Command())
	content, err := fs.ReadFile(files, executable)
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	return os.WriteFile(filepath.Join(dir, executable), content, 0o755)
}

func download(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
