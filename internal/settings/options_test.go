package settings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTrustedImagesAddUp(t *testing.T) {
	for _, c := range []struct {
		file, block string
		want        []string
	}{
		{``, `{}`, nil},
		{``, `{ trusted_images = null }`, nil},
		{``, `{ trusted_images = [] }`, []string{}},
		{`trusted_images = []`, `{}`, []string{}},
		{`trusted_images = ["gcr.io/a/*"]`, `{ trusted_images = [] }`, []string{"gcr.io/a/*"}},
		{`trusted_images = ["*@sha256:*"]`, `{ trusted_images = [" host:5000/b:V1 "] }`, []string{"*@sha256:*", "host:5000/b:V1"}},
	} {
		s, err := included(t, c.file)
		if err == nil {
			s, err = s.WithBlock(blockValue(t, c.block))
		}
		if diff := cmp.Diff(c.want, s.TrustedImages); err != nil || diff != "" {
			t.Errorf("%+v: %v %s", c, err, diff)
		}
	}
}

func TestTrustedImagesThatCanMatchNothing(t *testing.T) {
	for pattern, want := range map[string]string{
		"":                       "a string of its own",
		"gcr.io/a/*, gcr.io/b/*": "a string of its own",
		"^gcr.io/(a|b)/.*":       "* as the only wildcard",
		"https://gcr.io/a/*":     "no scheme",
		"gcr.io/a/":              "end it with *",
	} {
		_, err := Settings{}.WithBlock(blockValue(t, fmt.Sprintf(`{ trusted_images = ["nginx:*", %q] }`, pattern)))
		got := fmt.Sprint(err)
		if !strings.HasPrefix(got, "runshim.trusted_images: entry 2 ") || !strings.Contains(got, want) || strings.Contains(got, "gcr.io") {
			t.Errorf("%q: got %s", pattern, got)
		}
	}
}
