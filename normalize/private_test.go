package normalize

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/normalize/record"
)

// version1 is a record as docs/formats.md describes it. Every later release must read it.
const version1 = `{"schema_version":"1","runshim":{"version":1,"object":"C_6TXnDDIcfK","generation":3,"containers":["app"],
	"paths":{"template.containers[app].image":{"d":"x","t":["y"],"s":"x"},"ingress":{"o":"z","a":true}},
	"lists":[{"mode":"share","fields":"*","except":"traffic"}],"failed":true}}`

func TestVersion1(t *testing.T) {
	want := &record.Record{
		Object: "C_6TXnDDIcfK", Generation: 3, Containers: []string{"app"}, Failed: true,
		Paths: map[string]record.Entry{
			"template.containers[app].image": {Declared: "x", Tried: []record.Digest{"y"}, Sent: "x"},
			"ingress":                        {Stored: "z", Added: true},
		},
		Lists: []record.NotedList{{Mode: "share", Fields: "*", Except: "traffic"}},
	}
	if diff := cmp.Diff(want, loadPrivate([]byte(version1)).Record); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCountsAsNoRecord(t *testing.T) {
	for _, data := range []string{
		"", "null", "[]", "\x00", `{"runshim":7}`, `{"runshim":{"version":1}}`, `{"runshim":{"version":1,"object":"x","paths":[]}}`,
		`{"runshim":{"version":2,"object":"x"}}`,
	} {
		if r := loadPrivate([]byte(data)).Record; r != nil {
			t.Errorf("%q is read as %+v", data, r)
		}
	}
}

func TestUpstreamsPrivateDataStays(t *testing.T) {
	p := loadPrivate([]byte(version1))
	const upstreams = `{"e2bfb730":{"create":1200000000000},"schema_version":"1"}`
	if got := (private{}).store(p.store([]byte(upstreams))); string(got) != upstreams {
		t.Errorf("got %s", got)
	}
	if got := p.store([]byte("opaque")); string(got) != "opaque" {
		t.Errorf("got %s", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte(`{"runshim":{"version":1,"object":"C_6TXnDDIcfK","containers":["","#0","#0"],"paths":{"containers[":{"a":true}}}}`))
	s := schemaOf(f, v2)
	state, config := s.identified(s.value(f, framed(inContainer, image2)), 3), s.identified(s.value(f, framed(inContainer, image1+`, args = ["a"]`)), 0)
	f.Fuzz(func(t *testing.T, data []byte) {
		stored := loadPrivate(data).store([]byte("{}"))
		if again := loadPrivate(stored).store([]byte("{}")); !json.Valid(stored) || !bytes.Equal(stored, again) {
			t.Errorf("%s is read back as %s", stored, again)
		}
		w := &world{t: t, schema: s, Resource: s.resourceWith("share: image"), state: state, object: state, generation: 3, private: stored}
		if w.apply(config); loadPrivate(w.private).Record == nil {
			t.Error("the next write leaves no record")
		}
	})
}
