package shim

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
)

// blockRequest returns a provider call whose block is given as JSON, in which the
// string "?" stands for an unknown one.
func blockRequest(call, block string) message {
	ty := settings.BlockType().WithoutOptionalAttributesDeep()
	arguments := upstreamConfig(cty.NullVal(cty.String)).AsValueMap()
	arguments[settings.BlockName] = must(cty.Transform(must(ctyjson.Unmarshal([]byte(block), ty)), func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.RawEquals(cty.StringVal("?")) {
			return cty.UnknownVal(cty.String), nil
		}
		return v, nil
	}))
	request, config := newRequest(call), cty.ObjectVal(arguments)
	request.setMsgpack("config", must(msgpack.Marshal(config, config.Type())))
	return request
}

func (tf *terraform) configure(block string) message {
	tf.Helper()
	return tf.call(configure, blockRequest(configure, block))
}

func TestTheSchemaIsUpstreamsAndTheBlock(t *testing.T) {
	tf := launch(t, "")
	encoded := tf.raw(getSchema, nil)
	if !bytes.HasPrefix(encoded, tf.file(getSchema+".reply")) {
		t.Error("upstream's schema was altered")
	}
	provider := must(newReply(getSchema).decode(encoded)).child("provider").child("block")
	want := cty.Object(map[string]cty.Type{"project": cty.String, settings.BlockName: settings.BlockType().WithoutOptionalAttributesDeep()})
	if got := must(blockType(provider)); !got.Equals(want) {
		t.Errorf("the provider takes %#v", got)
	}
}

func TestUpstreamNeverSeesTheBlock(t *testing.T) {
	for _, block := range []string{`null`, `{}`, `{"share": [{"fields": ["image"]}]}`} {
		tf := launch(t, "")
		for _, call := range []string{validateProvider, configure} {
			reply := tf.call(call, blockRequest(call, block))
			want := upstreamConfig(cty.NullVal(cty.String))
			arrived := must(newRequest(call).decode(tf.file(call + ".request")))
			if got, err := msgpack.Unmarshal(arrived.child("config").bytes("msgpack"), want.Type()); err != nil || !got.RawEquals(want) {
				t.Errorf("%s with %s: upstream got %#v, %v", call, block, got, err)
			}
			if len(reply.children("diagnostics")) > 0 || call == validateProvider && reply.has("prepared_config") {
				t.Errorf("%s with %s: got %v", call, block, reply.m.Interface())
			}
		}
	}
}

func TestTheBlockAndTheFileAddUp(t *testing.T) {
	tf := launch(t, "")
	tf.write(settings.FileName, []byte(`ignore { fields = ["description"] }`))
	tf.configure(`{"ignore": [{"fields": ["image"]}], "include": [".runshim.hcl"]}`)
	live := `"description": "theirs", ` + deployed
	tf.wantValue(tf.call(planChange, tf.planRequest(live, configured)), "planned_state", live)
}

func TestAMistakeInTheBlockIsRefusedWithItsPlace(t *testing.T) {
	tf := launch(t, "")
	for _, call := range []string{validateProvider, configure} {
		reply := tf.call(call, blockRequest(call, `{"share": [{"fields": ["image"]}, {"fields": ["template.revison"]}]}`))
		tf.wantError(reply, `runshim.share[1].fields: unknown field (entry 1): part 2 of the path is no attribute. Did you mean "revision"?`)
		steps := reply.children("diagnostics")[0].child("attribute").children("steps")
		if len(steps) != 4 || steps[1].text("attribute_name") != "share" || steps[2].text("element_key_int") != "1" {
			t.Errorf("%s: got %v", call, reply.m.Interface())
		}
		if tf.file(call+".request") != nil {
			t.Errorf("%s reached upstream", call)
		}
	}
}

func TestAnUnknownListPassesValidationAndStopsTheRun(t *testing.T) {
	const block = `{"ignore": [{"fields": ["image"], "names": ["api", "?"]}]}`
	tf := launch(t, "")
	if err := tf.call(validateProvider, blockRequest(validateProvider, block)).err(); err != nil {
		t.Error(err)
	}
	tf.wantError(tf.configure(block), "runshim.ignore[0].names: this depends on a value that is known only after apply")
}

func TestDisableAllLeavesTheBlockUnread(t *testing.T) {
	const block = `{"ignore": [{"fields": ["imgae", "?"]}]}`
	tf := launch(t, "", "RUNSHIM_DISABLE=all")
	validated, reply := tf.call(validateProvider, blockRequest(validateProvider, block)), tf.configure(block)
	warned := slices.ContainsFunc(warningsOf(reply), func(w string) bool { return strings.HasPrefix(w, "RUNSHIM_DISABLE switches lists off") })
	if validated.err() != nil || reply.err() != nil || !warned {
		t.Errorf("got %v, then %v", validated.err(), reply.m.Interface())
	}
	tf.wantUntouched(planChange, tf.planRequest(deployed, configured))
}
