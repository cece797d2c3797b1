package lockfile

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

var google = Address{"registry.terraform.io", "hashicorp", "google"}

func withHashes(list string) string {
	return `# Maintained by "init".
provider "registry.terraform.io/hashicorp/aws" {
  version = "5.0.0"
  hashes = ["h1:M"]
}

provider "registry.terraform.io/hashicorp/google" {
	version   =   "7.33.0" # pinned
  hashes = ` + list + "\n}"
}

// layouts gives hash lists before and after "h1:M" is added.
var layouts = map[string][2]string{
	"middle":             {"[\n  \"h1:A\",\n  \"zh:0\",\n]", "[\n  \"h1:A\",\n  \"h1:M\",\n  \"zh:0\",\n]"},
	"first":              {"[\n\t\"h1:Z\",\n]", "[\n\t\"h1:M\",\n\t\"h1:Z\",\n]"},
	"last":               {"[\n  \"h1:A\",\n]", "[\n  \"h1:A\",\n  \"h1:M\",\n]"},
	"after a comment":    {"[\n  \"h1:A\", # mac\n]", "[\n  \"h1:A\", # mac\n  \"h1:M\",\n]"},
	"before a comment":   {"[\n  \"h1:Z\", // mac\n]", "[\n  \"h1:M\",\n  \"h1:Z\", // mac\n]"},
	"no final comma":     {"[\n  \"h1:A\"\n]", "[\n  \"h1:A\", \"h1:M\"\n]"},
	"one line":           {`["h1:A","zh:0"]`, `["h1:A","h1:M", "zh:0"]`},
	"one line, last":     {`["h1:A",]`, `["h1:A", "h1:M",]`},
	"leading commas":     {"[ \"h1:A\"\n, \"zh:0\"\n]", "[ \"h1:A\"\n, \"h1:M\", \"zh:0\"\n]"},
	"hash in a comment":  {"[\n  # \"h1:M\",\n  \"h1:A\",\n]", "[\n  # \"h1:M\",\n  \"h1:A\",\n  \"h1:M\",\n]"},
	"long comment":       {"[\n  \"h1:A\", /* a\n b */\n]", "[\n  \"h1:A\", \"h1:M\", /* a\n b */\n]"},
	"accepts any anyway": {"[]", "[]"},
}

var encodings = map[string]func(string) string{
	"LF":   func(s string) string { return s },
	"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":  func(s string) string { return "\ufeff" + s },
}

func mustParse(t *testing.T, src string) File {
	t.Helper()
	file, err := Parse(Name, []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestWithKeepsTheLayout(t *testing.T) {
	for name, layout := range layouts {
		for encoding, encode := range encodings {
			t.Run(name+"/"+encoding, func(t *testing.T) {
				got, err := mustParse(t, encode(withHashes(layout[0]))).With(google, "h1:M")
				if want := encode(withHashes(layout[1])); err != nil || string(got.Bytes()) != want {
					t.Errorf("got %q, %v\nwant %q", got.Bytes(), err, want)
				}
			})
		}
	}
}

func TestWithoutKeepsWhatAUserAdded(t *testing.T) {
	for before, after := range map[string]string{
		"[\n  \"h1:M\", # ours\n  \"zh:0\",\n]": "[\n  # ours\n  \"zh:0\",\n]",
		`["h1:M" /* ours */, "zh:0", "h1:M"]`:   `[ /* ours */"zh:0"]`,
		"[\n  \"h1:A\",\n  \"h1:M\"\n]":         "[\n  \"h1:A\",\n  \n]",
	} {
		got, err := mustParse(t, withHashes(before)).Without(google, "h1:M")
		if want := withHashes(after); err != nil || string(got.Bytes()) != want {
			t.Errorf("got %q, %v\nwant %q", got.Bytes(), err, want)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for src, want := range map[string]string{
		withHashes("[\n<<<<<<< HEAD\n]"):               Name + ":10",
		withHashes(`"h1:A"`):                           "hashes must be a list",
		withHashes(`[1]`):                              "must be a quoted string",
		withHashes("[]") + "\n" + withHashes("[]"):     "a second block",
		`provider "google" {}`:                         "HOST/NAMESPACE/TYPE",
		`provider "../hashicorp/google" {}`:            "HOST/NAMESPACE/TYPE",
		`provider "a/b/c" {}`:                          "no valid version",
		`provider "a/b/c" { version = "../../other" }`: "no valid version",
	} {
		if _, err := Parse(Name, []byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", src, err, want)
		}
	}
}

func addSeeds(f *testing.F) {
	for _, layout := range layouts {
		for _, encode := range encodings {
			for _, list := range layout {
				for _, letter := range []byte("0Mz") {
					f.Add([]byte(encode(withHashes(list))), letter)
				}
			}
		}
	}
}

func FuzzWithoutUndoesWith(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, src []byte, letter byte) {
		file, err := Parse(Name, src)
		if err != nil {
			return
		}
		hash := Hash("h1:" + string(rune('0'+letter%75)))
		for i, entry := range file.Entries {
			if entry.Accepts(hash) {
				continue
			}
			added, err := file.With(entry.Address, hash)
			if err != nil {
				t.Fatal(err)
			}
			got := added.Entries[i].Hashes
			if !slices.Contains(got, hash) || len(got) != len(entry.Hashes)+1 || slices.IsSorted(got) != slices.IsSorted(entry.Hashes) {
				t.Fatalf("adding %s to %s gave %s", hash, entry.Hashes, got)
			}
			restored, err := added.Without(entry.Address, hash)
			if err != nil || !bytes.Equal(restored.Bytes(), src) {
				t.Fatalf("got %q, %v\nwant %q", restored.Bytes(), err, src)
			}
		}
	})
}

func FuzzWithoutRemovesOneHashOnly(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, src []byte, pick byte) {
		file, err := Parse(Name, src)
		if err != nil {
			return
		}
		for _, target := range file.Entries {
			if len(target.Hashes) == 0 {
				continue
			}
			hash := target.Hashes[int(pick)%len(target.Hashes)]
			edited, err := file.Without(target.Address, hash)
			if err != nil {
				t.Fatal(err)
			}
			for i, entry := range file.Entries {
				want := slices.DeleteFunc(slices.Clone(entry.Hashes), func(h Hash) bool { return h == hash && entry.Address == target.Address })
				if got := edited.Entries[i].Hashes; !slices.Equal(got, want) {
					t.Fatalf("removing %s left %s with %s, want %s", hash, entry.Address, got, want)
				}
			}
		}
	})
}
