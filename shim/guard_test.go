package shim

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
)

// upstreamConfig has each kind of value that must pass beside the guard.
func upstreamConfig(endpoint cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"ml_engine_custom_endpoint": endpoint,
		"project":                   cty.UnknownVal(cty.String).RefineNotNull(),
		"region":                    cty.UnknownVal(cty.String),
		"zone":                      cty.NullVal(cty.String),
		"default_labels":            cty.MapVal(map[string]cty.Value{"note": cty.StringVal(settings.GuardSentence)}),
		"batching":                  cty.ListValEmpty(cty.EmptyObject),
	})
}

func configRequest(call string, endpoint string) message {
	request, config := newRequest(call), upstreamConfig(cty.StringVal(endpoint))
	request.setMsgpack("config", must(msgpack.Marshal(config, config.Type())))
	return request
}

func warningsOf(reply message) []string {
	var details []string
	for _, d := range reply.children("diagnostics") {
		if d.enum("severity") == string(severityWarning) {
			details = append(details, d.text("detail"))
		}
	}
	return details
}

func TestUpstreamNeverSeesTheGuard(t *testing.T) {
	for disable, warned := range map[string]bool{"": false, "quantities": false, "ignore": true, "all": true} {
		tf := launch(t, "", "RUNSHIM_DISABLE="+disable)
		if disable != "all" {
			tf.write(settings.FileName, nil)
		}
		for _, call := range []string{validateProvider, configure} {
			reply := tf.call(call, configRequest(call, settings.GuardSentence))
			want := upstreamConfig(cty.NullVal(cty.String))
			arrived := must(newRequest(call).decode(tf.file(call + ".request")))
			if got, err := msgpack.Unmarshal(arrived.child("config").bytes("msgpack"), want.Type()); err != nil || !got.RawEquals(want) {
				t.Errorf("%s with %q disabled: upstream got %#v, %v", call, disable, got, err)
			}
			warnings := warningsOf(reply)
			if reply.err() != nil || (warnings != nil) != (warned && call == configure) {
				t.Errorf("%s with %q disabled: got %v, %q", call, disable, reply.err(), warnings)
			}
		}
	}
}

func TestAConfigurationWithoutTheGuardPassesUntouched(t *testing.T) {
	tf := launch(t, "")
	for _, call := range []string{validateProvider, configure} {
		request := must(configRequest(call, "http://127.0.0.1/v1/").encode())
		if tf.raw(call, request); !bytes.Equal(tf.file(call+".request"), request) {
			t.Errorf("%s was altered", call)
		}
	}
}

func TestTheGuardNeedsASettingsFile(t *testing.T) {
	tf := launch(t, "")
	tf.write("runshim.hcl", []byte(`ignore { fields = ["image"] }`))
	reply := tf.call(configure, configRequest(configure, settings.GuardSentence))
	tf.wantError(reply, "has the guard, but there is no .runshim.hcl")
	if !slices.ContainsFunc(warningsOf(reply), func(w string) bool { return strings.Contains(w, "because of its name") }) {
		t.Errorf("the misnamed file is not named: %q", warningsOf(reply))
	}
	if tf.file(configure+".request") != nil {
		t.Error("upstream was configured")
	}
}

func TestOnlyAPathCostsASchemaAtConfigure(t *testing.T) {
	for fields, wantSchema := range map[string]bool{"image": false, "template.containers.image": true} {
		tf := launch(t, "")
		tf.write(settings.FileName, []byte(`ignore { fields = ["`+fields+`"] }`))
		tf.wantUntouched(configure, configRequest(configure, ""))
		if asked := strings.Contains(string(tf.file("calls")), getSchema); asked != wantSchema {
			t.Errorf("%s: upstream got the calls\n%s", fields, tf.file("calls"))
		}
	}
}

// The stand-in as google-beta has labels that are a map, and as google a list.
func TestAPathOfEitherProviderIsValid(t *testing.T) {
	const beta = "RUNSHIM_UPSTREAM_BETA="
	for variable, valid := range map[string]bool{beta: false, beta + plainStandIn(t): true} {
		tf := launch(t, oddLabels, variable)
		tf.write(settings.FileName, []byte("ignore {\nfields = [\n\"template.labels.team\"]\n}"))
		reply := tf.call(configure, configRequest(configure, ""))
		if !valid {
			tf.wantError(reply, `.runshim.hcl:3: unknown field "template.labels.team"`)
		} else if reply.err() != nil {
			t.Error(reply.err())
		}
	}
}

// plainStandIn returns a script that starts the stand-in with no quirk.
func plainStandIn(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "beta")
	if err := os.WriteFile(path, []byte("#!/bin/sh\nSTANDIN_QUIRK= exec '"+standInBinary+"'\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func (s *standIn) PrepareProviderConfig(context.Context, *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return &tfprotov5.PrepareProviderConfigResponse{}, nil
}
