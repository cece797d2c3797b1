package shim

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
)

// upstreamConfig has each kind of value that must pass beside the block.
func upstreamConfig(endpoint cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"ml_engine_custom_endpoint": endpoint,
		"project":                   cty.UnknownVal(cty.String).RefineNotNull(),
		"region":                    cty.UnknownVal(cty.String),
		"zone":                      cty.NullVal(cty.String),
		"default_labels":            cty.MapVal(map[string]cty.Value{"note": cty.StringVal("runshim")}),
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

func TestAConfigurationWithoutTheBlockPassesUntouched(t *testing.T) {
	tf := launch(t, "")
	for _, call := range []string{validateProvider, configure} {
		request := must(configRequest(call, "http://127.0.0.1/v1/").encode())
		if tf.raw(call, request); !bytes.Equal(tf.file(call+".request"), request) {
			t.Errorf("%s was altered", call)
		}
	}
}

const includesTheFile = `{"include": [".runshim.hcl"]}`

func TestAFileThatNoIncludeNamesStopsTheRun(t *testing.T) {
	tf := launch(t, "")
	tf.write(settings.FileName, []byte(`ignore { fields = ["image"] }`))
	tf.wantError(tf.configure(`{}`), "Run `runshim adopt`")
	if tf.file(configure+".request") != nil {
		t.Error("upstream was configured")
	}
	// Without the block, the provider may be for other resources alone.
	if err := tf.configure(`null`).err(); err != nil {
		t.Error(err)
	}
	tf.wantError(tf.call(planChange, tf.planRequest(deployed, configured)), "Run `runshim adopt`")
	tf.wantError(tf.call(applyChange, tf.applyRequest(deployed, configured, configured)), "Run `runshim adopt`")
}

func TestAMissingFileIsRefusedAtTheLineOfInclude(t *testing.T) {
	tf := launch(t, "")
	for _, call := range []string{validateProvider, configure} {
		reply := tf.call(call, blockRequest(call, includesTheFile))
		tf.wantError(reply, "cannot read .runshim.hcl")
		if steps := reply.children("diagnostics")[0].child("attribute").children("steps"); len(steps) != 2 || steps[1].text("attribute_name") != "include" {
			t.Errorf("%s: got %v", call, reply.m.Interface())
		}
	}
}

func TestOnlyAPathCostsASchemaAtConfigure(t *testing.T) {
	for fields, wantSchema := range map[string]bool{"image": false, "template.containers.image": true} {
		tf := launch(t, "")
		tf.write(settings.FileName, []byte(`ignore { fields = ["`+fields+`"] }`))
		if err := tf.configure(includesTheFile).err(); err != nil {
			t.Error(err)
		}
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
		reply := tf.configure(includesTheFile)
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
