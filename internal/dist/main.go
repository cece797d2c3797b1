// Command dist builds runshim's release archives and their checksums. The same
// sources, version and Go release give the same bytes in any directory.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const allPlatforms = "darwin_amd64,darwin_arm64,linux_amd64,linux_arm64,windows_amd64,windows_arm64"

var validVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+-]*$`)

func main() {
	log.SetFlags(0)
	version := flag.String("version", os.Getenv("VERSION"), "the release's version (default: $VERSION, else from git describe)")
	out := flag.String("out", "dist", "the directory to write to")
	platforms := flag.String("platforms", allPlatforms, "OS_ARCH pairs, separated by commas")
	flag.Parse()
	if *version == "" {
		*version = describe()
	}
	if err := release(".", *out, strings.TrimPrefix(*version, "v"), strings.Split(*platforms, ",")); err != nil {
		log.Fatal("dist: ", err)
	}
}

// describe fixes the length of the commit's name, which git would vary with the clone.
func describe() string {
	out, err := exec.Command("git", "describe", "--tags", "--always", "--dirty", "--abbrev=12").Output()
	if err != nil {
		return "dev"
	}
	return strings.TrimSpace(string(out))
}

// release packages the module in root for each platform.
func release(root, out, version string, platforms []string) error {
	if !validVersion.MatchString(version) {
		return fmt.Errorf("version %q may hold only letters, digits, dots, plus signs and dashes: set VERSION", version)
	}
	license, err := os.ReadFile(filepath.Join(root, "LICENSE"))
	if err != nil {
		return fmt.Errorf("run this from the repository's root: %w", err)
	}
	if err := clean(out); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range slices.Sorted(slices.Values(platforms)) {
		binary, err := build(root, version, platform)
		if err != nil {
			return err
		}
		pack, extension, program := tarGz, ".tar.gz", "runshim"
		if strings.HasPrefix(platform, "windows_") {
			pack, extension, program = zipped, ".zip", "runshim.exe"
		}
		archive, err := pack([]member{{"LICENSE", 0o644, license}, {program, 0o755, binary}})
		if err != nil {
			return err
		}
		name := "runshim_" + version + "_" + platform + extension
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		log.Print(filepath.Join(out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// clean leaves out without an earlier release, which SHA256SUMS would not cover.
func clean(out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(out)
	for _, entry := range entries {
		name := entry.Name()
		archive := strings.HasPrefix(name, "runshim_") && (strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".zip"))
		if archive || name == "SHA256SUMS" {
			err = errors.Join(err, os.Remove(filepath.Join(out, name)))
		}
	}
	return err
}

// build compiles runshim with every setting pinned that the builder's
// environment could otherwise change.
func build(root, version, platform string) ([]byte, error) {
	goos, goarch, ok := strings.Cut(platform, "_")
	if !ok {
		return nil, fmt.Errorf("platform %q is not of the form OS_ARCH", platform)
	}
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	path := filepath.Join(dir, "runshim")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", path,
		"-ldflags=-s -w -buildid= -X runshim/internal/version.version="+version, ".")
	cmd.Dir, cmd.Stderr = root, os.Stderr
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch,
		"CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off", "GOEXPERIMENT=", "GOWORK=off", "GOFLAGS=-mod=readonly")
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("building for %s: %w", platform, err)
	}
	return os.ReadFile(path)
}
