package shim

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// launchFor starts runshim as a command does. The test's own command line names none, so TF_CLI_ARGS can.
func launchFor(t *testing.T, command, cache string) *terraform {
	t.Helper()
	return launch(t, "", "RUNSHIM_CACHE_DIR="+cache, "TF_CLI_ARGS="+command)
}

func (tf *terraform) validateProvider() {
	tf.Helper()
	if err := tf.call(validateProvider, blockRequest(validateProvider, `{}`)).err(); err != nil {
		tf.Fatal(err)
	}
}

func (tf *terraform) validateService(description string) {
	tf.Helper()
	request := tf.request(validateResource, map[fieldName]string{"config": `"description": "` + description + `"`})
	if err := tf.call(validateResource, request).err(); err != nil {
		tf.Fatal(err)
	}
}

// wantAsked ends the process, and requires that these calls reached upstream.
func (tf *terraform) wantAsked(want ...string) {
	tf.Helper()
	tf.end()
	got := slices.DeleteFunc(strings.Fields(string(tf.file("calls"))), func(call string) bool { return call == getSchema })
	if started := len(tf.file("pid")) > 0; !slices.Equal(got, want) || started != (len(want) > 0) {
		tf.Errorf("upstream got %v (started: %v), want %v", got, started, want)
	}
}

// wantDigests requires that the cache of answers holds so many digests, and nothing else.
func wantDigests(t *testing.T, cache string, count int) {
	t.Helper()
	stored, _ := os.ReadFile(filepath.Join(cache, "answers", "v1-given"))
	if len(bytes.Trim(stored, "0123456789abcdef\n")) > 0 || bytes.Count(stored, []byte("\n")) != count {
		t.Errorf("the cache should hold %d digests and nothing else:\n%s", count, stored)
	}
}

// anotherBuild returns a program that acts as the stand-in does.
func anotherBuild(t *testing.T) string {
	t.Helper()
	other := filepath.Join(t.TempDir(), "standin.exe")
	if err := os.WriteFile(other, append(must(os.ReadFile(standInBinary)), "another build"...), 0o755); err != nil {
		t.Fatal(err)
	}
	return other
}

func TestAValidationThatHasPassedStartsNoUpstream(t *testing.T) {
	cache := t.TempDir()
	validate := func(command, description string) *terraform {
		tf := launchFor(t, command, cache)
		tf.validateProvider()
		tf.validateService(description)
		return tf
	}
	validate("plan", "a-secret").wantAsked(validateProvider, validateResource)
	validate("plan", "a-secret").wantAsked()
	validate("apply", "edited").wantAsked(validateResource)
	validate("validate", "a-secret").wantAsked(validateProvider, validateResource)
	validate("", "a-secret").wantAsked(validateProvider, validateResource)

	wantDigests(t, cache, 3)

	tf := launch(t, "", "RUNSHIM_CACHE_DIR="+cache, "TF_CLI_ARGS=plan", "RUNSHIM_UPSTREAM="+anotherBuild(t))
	tf.validateProvider()
	tf.wantAsked(validateProvider)
}

func TestAValidationWithADiagnosticIsNotCached(t *testing.T) {
	cache := t.TempDir()
	for range 2 {
		tf := launchFor(t, "plan", cache)
		tf.wantError(tf.call(validateResource, ofType("google_nothing", newRequest(validateResource))), "google_nothing")
		tf.wantAsked(validateResource)
	}
}

func TestTheProcessThatPlansAlwaysAsksUpstream(t *testing.T) {
	cache := t.TempDir()
	plan := func() {
		tf := launchFor(t, "plan", cache)
		tf.validateProvider()
		if err := tf.configure(`{}`).err(); err != nil {
			t.Fatal(err)
		}
		tf.validateService("")
		tf.wantAsked(validateProvider, configure, validateResource)
	}
	plan()

	// That run has stored nothing, and this one does.
	tf := launchFor(t, "plan", cache)
	tf.validateProvider()
	tf.validateService("")
	tf.wantAsked(validateProvider, validateResource)
	plan()
}

func TestWhichCommandsValidateEverythingAgain(t *testing.T) {
	for line, want := range map[string]bool{
		"terraform plan -out target":             true,
		"tofu -chdir=prod apply -auto-approve":   true,
		"terraform apply tfplan":                 true,
		"terraform validate":                     false,
		loader + "terraform -chdir=x validate":   false,
		"terraform test":                         false,
		"terraform plan -refresh-only":           false,
		"terraform plan -target=module.a":        false,
		"tofu apply --exclude-file excluded.txt": false,
		"":                                       false,
	} {
		if got := parseCommand(strings.Fields(line)).validatesAgain(); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
