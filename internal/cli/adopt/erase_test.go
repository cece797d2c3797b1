package adopt

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var going = regexp.MustCompile(`"?\b(go\d|all)\b`)

func TestWithoutEntries(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"the whole block": {`
  name = "a"

  lifecycle {
    ignore_changes = [
      go1,
      go2[0].labels["a b"],
    ]
  }`, `
  name = "a"`},
		"a block in the middle": {`
  name = "a"

  lifecycle { ignore_changes = all }

  template {}`, `
  name = "a"

  template {}`},
		"the rest of lifecycle, aligned again": {`
  lifecycle {
    ignore_changes       = [go1]
    replace_triggered_by = [a.b]

    precondition {}
  }`, `
  lifecycle {
    replace_triggered_by = [a.b]

    precondition {}
  }`},
		"one line": {`
  lifecycle {
    ignore_changes = [go1, a, "go2", b, go3, go4] # why
  }`, `
  lifecycle {
    ignore_changes = [a, b] # why
  }`},
		"comments in a list that stays": {`
  lifecycle {
    ignore_changes = [
      # gcloud
      go1, # its name
      a,   # ours
      /* old */ go2
    ]
  }`, `
  lifecycle {
    ignore_changes = [
      # gcloud
      # its name
      a, # ours
      /* old */
    ]
  }`},
		"comments in a list that goes": {`
  lifecycle {
    ignore_changes = [
      go1, // CI deploys it
    ]
  }`, `
  // CI deploys it`},
		"a comment that was alone beside the list": {`
  name = "a"

  lifecycle { # why
    # CI deploys it
    ignore_changes = [go1]
  } # end`, `
  name = "a"

  # why
  # CI deploys it
  # end`},
		"a layout of one's own": {`
	name="a"
	lifecycle {
		prevent_destroy=true
		ignore_changes=[ go1
		               , a
		               , go2 ]
	}`, `
	name="a"
	lifecycle {
		prevent_destroy=true
		ignore_changes=[
		               a
		               ]
	}`},
	} {
		for variant, save := range map[string]func(string) string{
			"clean":   func(text string) string { return text + "\n" },
			"Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			file := func(body string) string { return save("# é\nresource \"t\" \"n\" {" + body + "\n}") }
			offsets := map[int]bool{}
			for _, match := range going.FindAllStringIndex(file(c.before), -1) {
				offsets[match[0]] = true
			}
			source := []byte(file(c.before))
			parsed, _ := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
			resource := parsed.Body.(*hclsyntax.Body).Blocks[0]
			start, end := span(source, resource)
			got := slices.Concat(source[:start], withoutEntries(source, resource, offsets), source[end:])
			if diff := cmp.Diff(file(c.after), string(got)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, variant, diff)
			}
		}
	}
}
