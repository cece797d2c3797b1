package explain

import (
	"slices"
	"testing"
)

func TestRulesReadsWhatWarningWrote(t *testing.T) {
	summary, detail := Warning("google_cloud_run_service api", []Hit{{"a", "x"}, {"b", "y[0]"}, {"a", "x"}, {"a", "z"}})
	if want := "a: x\nb: y[0]\na: z"; detail != want {
		t.Errorf("got %q, want %q", detail, want)
	}
	if got := Rules(summary, detail); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %v", got)
	}
	if got := Rules("Deprecated attribute", detail); got != nil {
		t.Errorf("another warning gives %v", got)
	}
}
