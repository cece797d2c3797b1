package record

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/model"
)

// version1 is a record as docs/record.md describes it. Every later release must read it.
const version1 = `{"schema_version":"1","runshim":{"version":1,"object":"C_6TXnDDIcfK","generation":3,"containers":["app"],
	"paths":{"template.containers[app].image":{"d":"x","t":["y"],"s":"x"},"ingress":{"o":"z","a":true}},
	"lists":[{"mode":"share","fields":"*","except":"traffic"}],"failed":true}}`

func TestVersion1(t *testing.T) {
	want := &Record{
		Object: digestOfText("u"), Generation: 3, Containers: []string{"app"}, Failed: true,
		Paths: map[string]Entry{
			"template.containers[app].image": {Declared: "x", Tried: []Digest{"y"}, Sent: "x"},
			"ingress":                        {Stored: "z", Added: true},
		},
		Lists: []List{{"share", "*", "traffic"}},
	}
	if diff := cmp.Diff(want, Load([]byte(version1)).Record); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCountsAsNoRecord(t *testing.T) {
	for _, private := range []string{
		"", "null", "[]", "\x00", `{"runshim":7}`, `{"runshim":{"version":1}}`, `{"runshim":{"version":1,"object":"x","paths":[]}}`,
		`{"runshim":{"version":2,"object":"x"}}`,
	} {
		if r := Load([]byte(private)).Record; r != nil {
			t.Errorf("%q is read as %+v", private, r)
		}
	}
}

func TestUpstreamsPrivateDataStays(t *testing.T) {
	p := Load([]byte(version1))
	const upstreams = `{"e2bfb730":{"create":1200000000000},"schema_version":"1"}`
	if got := (Private{}).Store(p.Store([]byte(upstreams))); string(got) != upstreams {
		t.Errorf("got %s", got)
	}
	if got := p.Store([]byte("opaque")); string(got) != "opaque" {
		t.Errorf("got %s", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte(`{"runshim":{"version":1,"object":"C_6TXnDDIcfK","containers":["","#0","#0"],"paths":{"containers[":{"a":true}},"unsent":{"learned":[[{"kind":1,"index":-1}]]}}}`))
	shape := model.ShapeOf("google_cloud_run_v2_service", nil)
	object := cty.ObjectVal(map[string]cty.Value{"uid": cty.StringVal("u"), "generation": cty.StringVal("3"), "template": cty.ListVal([]cty.Value{
		cty.ObjectVal(map[string]cty.Value{"containers": cty.ListVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"image": cty.StringVal("a")})})}),
	})})
	state := model.FromCty(object, object.Type())
	f.Fuzz(func(t *testing.T, private []byte) {
		p := Load(private)
		if p.Record == nil {
			return
		}
		stored := p.Store(nil)
		if again := Load(stored).Store(nil); !json.Valid(stored) || !bytes.Equal(stored, again) {
			t.Errorf("%s is read back as %s", stored, again)
		}
		for _, paths := range p.Unsent {
			for _, at := range paths {
				state.With(at, nil, nil)
			}
		}
		m := Recall(p.Learning(shape, state), model.Change{Shape: shape, State: state, Live: state, Config: state, Next: state})
		m.Learned(state)
		m.AddedInContainers()
		m.Outdated(func(model.Path) bool { return true })
		m.Failing()
		if next := Load(Private{Record: m.Declaring(state, p.Blocks())}.Store(private)); !next.IsOf(shape, state) {
			t.Error("the next write leaves no record")
		}
	})
}
