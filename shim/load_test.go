package shim

import (
	"bytes"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"
)

var storedService = stored(`{"name": "api", "uid": "4f1c", "description": "old secret", "annotations": {"b": "", "a": "é"}}`)

// stored returns a state as Terraform writes it, with every attribute.
func stored(state string) string {
	return string(must(ctyjson.Marshal(must(ctyjson.Unmarshal([]byte(state), standInType())), standInType())))
}

func loadRequest(typeName string, version int, state string) message {
	request := ofType(typeName, newRequest(upgradeState))
	request.setNumber("version", version)
	request.mutable("raw_state").setBytes("json", []byte(state))
	return request
}

// launchConfigured starts the process that plans.
func launchConfigured(t *testing.T, q quirk, cache, block string, env ...string) *terraform {
	t.Helper()
	tf := launch(t, q, append(env, "RUNSHIM_CACHE_DIR="+cache)...)
	if err := tf.configure(block).err(); err != nil {
		t.Fatal(err)
	}
	return tf
}

func TestAStateThatUpstreamHasLoadedIsLoadedWithoutIt(t *testing.T) {
	cache, request := t.TempDir(), loadRequest(serviceType, standInVersion, storedService)
	first := launchConfigured(t, "", cache, `{}`)
	first.wantUntouched(upgradeState, request)
	first.wantAsked(configure, upgradeState)
	wantDigests(t, cache, 1)

	second := launchConfigured(t, "", cache, `{}`)
	if got, want := second.raw(upgradeState, must(request.encode())), first.file(upgradeState+".reply"); !bytes.Equal(got, want) {
		t.Errorf("got %q, and upstream sent %q", got, want)
	}
	second.wantAsked(configure)

	newer := loadRequest(serviceType, standInVersion, storedService)
	newer.m.SetUnknown([]byte("\xf8\x07\x01"))
	for name, c := range map[string]struct {
		request message
		block   string
		env     []string
	}{
		"another state":             {loadRequest(serviceType, standInVersion, stored(`{"name": "api", "uid": "4f1c"}`)), `{}`, nil},
		"a field that is newer":     {newer, `{}`, nil},
		"another build":             {request, `{}`, []string{"RUNSHIM_UPSTREAM=" + anotherBuild(t)}},
		"runshim is switched off":   {request, `{}`, []string{"RUNSHIM_DISABLE=all"}},
		"the block switches it off": {request, `{"disable": ["all"]}`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			tf := launchConfigured(t, "", cache, c.block, c.env...)
			tf.wantUntouched(upgradeState, c.request)
			tf.wantAsked(configure, upgradeState)
		})
	}
}

func TestStatesThatUpstreamAlwaysLoads(t *testing.T) {
	for name, c := range map[string]struct {
		quirk   quirk
		request message
	}{
		"one that upstream edits":  {editsState, loadRequest(serviceType, standInVersion, storedService)},
		"one of an older schema":   {"", loadRequest(serviceType, standInVersion-1, storedService)},
		"one without a uid":        {"", loadRequest(serviceType, standInVersion, stored(`{"name": "api", "description": "secret"}`))},
		"one that does not fit":    {"", loadRequest(serviceType, standInVersion, `{"name": "api", "uid": "4f1c", "gone": 1}`)},
		"one of another type":      {"", loadRequest(bucketType, standInVersion, storedService)},
		"one that the pin has not": {"", loadRequest("google_cloud_run_v2_job", standInVersion, storedService)},
	} {
		t.Run(name, func(t *testing.T) {
			cache := t.TempDir()
			tf := launchConfigured(t, c.quirk, cache, `{}`)
			tf.wantUntouched(upgradeState, c.request)
			tf.wantAsked(configure, upgradeState)
			wantDigests(t, cache, 0)
		})
	}
}
