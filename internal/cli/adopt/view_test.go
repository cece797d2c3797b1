package adopt

import (
	"strings"
	"testing"
)

func TestOnlyYesIsAYes(t *testing.T) {
	for answer, want := range map[string]bool{"yes\n": true, " Y\r\n": true, "": false, "\n": false, "no\nyes\n": false, "yes, but\n": false} {
		if saysYes(strings.NewReader(answer)) != want {
			t.Errorf("%q: want %t", answer, want)
		}
	}
}
