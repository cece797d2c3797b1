package settings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/normalize/merge"
)

// blockValue evaluates an object as Terraform would send it, with unknown as a variable.
func blockValue(t *testing.T, text string) cty.Value {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(text), "block", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	written, _ := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})
	attrs := map[string]cty.Value{}
	for _, mode := range merge.Modes() {
		attrs[mode.String()] = cty.EmptyTupleVal
	}
	for name, v := range written.AsValueMap() {
		attrs[name] = v
	}
	block, err := convert.Convert(cty.ObjectVal(attrs), BlockType())
	if err != nil {
		t.Fatal(err)
	}
	return block
}

func describe(s Settings) string {
	var lists []string
	for _, list := range s.Lists {
		lists = append(lists, fmt.Sprintf("%d %s %v %v", list.Line, list.Mode, list.Fields, list.Names))
	}
	return strings.Join(lists, "; ")
}

func TestWithBlock(t *testing.T) {
	loaded, err := included(t, `allow { fields = ["env.*"] }`)
	if err != nil {
		t.Fatal(err)
	}
	const ofFile = "1 allow [env.*] []"
	for block, want := range map[string]string{
		`{}`: ofFile,
		`{ enforce = [{ fields = ["image"], names = ["api"] }], share = [{ fields = ["image"], except = [] }] }`: ofFile + "; 0 share [image] []; 0 enforce [image] [api]",
		`{ enforce = [{ fields = ["image"], names = [] }] }`:                                                     ofFile,
		`{ enforce = [{ fields = ["image"], labels = { env = "dev" } }] }`:                                       ofFile + "; 0 enforce [image] []",
		`{ ignore = [{ fields = [] }] }`:                                                                         ofFile,
		`{ ignore = [{ fields = ["paused"], types = [] }] }`:                                                     ofFile,
		`{ ignore = [{ fields = ["*"], labels = {} }] }`:                                                         ofFile,
	} {
		if s, err := loaded.WithBlock(blockValue(t, block)); err != nil || !s.HasBlock || describe(s) != want {
			t.Errorf("%s: got %s, %v", block, describe(s), err)
		}
	}
	if s, err := loaded.WithBlock(blockValue(t, `{ disable = ["Quantities"] }`)); err != nil || fmt.Sprint(s.Disabled) != "[quantities]" {
		t.Errorf("got %v, %v", s.Disabled, err)
	}
	if s, err := (Settings{}).WithBlock(cty.NullVal(cty.DynamicPseudoType)); err != nil || s.HasBlock {
		t.Errorf("with no block: got %+v, %v", s, err)
	}
}

func TestMistakesInABlock(t *testing.T) {
	tree(t, nil)
	const unknown = ": this depends on a value that is known only after apply"
	for block, want := range map[string]struct {
		text         string
		whenValidate bool
	}{
		`{ share = [{ fields = ["imgae"] }] }`:                                                       {`runshim.share[0].fields: unknown field (entry 1). Did you mean "image"?`, true},
		`{ share = [{ fields = ["imgae"], names = [] }] }`:                                           {`Did you mean "image"?`, true},
		`{ share = [{ fields = null }] }`:                                                            {`runshim.share[0].fields: fields is null`, true},
		`{ share = [{ fields = ["image"], names = [null] }] }`:                                       {`runshim.share[0].names: an entry is null`, true},
		`{ share = [{ fields = ["image"], names = [""] }] }`:                                         {`(entry 1) cannot match a name`, true},
		`{ share = [{ fields = ["*"], types = ["google_sql_user"] }] }`:                              {`runshim.share[0].types: share takes only Cloud Run's`, true},
		`{ enforce = [{ fields = ["image"] }] }`:                                                     {`runshim.enforce[0].fields: enforce needs names or labels`, true},
		`{ enforce = [{ fields = ["image"], names = null, types = ["google_cloud_run_service"] }] }`: {`write names = ["*"]`, true},
		`{ enforce = [{ fields = ["image"], names = unknown }] }`:                                    {"runshim.enforce[0].names" + unknown, false},
		`{ disable = ["quantity"] }`:                                                                 {`runshim.disable: unknown rule (entry 1). The valid rules are`, true},
		`{ share = [{ fields = unknown }] }`:                                                         {"runshim.share[0].fields" + unknown, false},
		`{ share = [{ fields = ["image"], names = ["a", unknown] }] }`:                               {"runshim.share[0].names" + unknown, false},
		`{ allow = [{ fields = ["*"], labels = { secret = unknown } }] }`:                            {"runshim.allow[0].labels" + unknown, false},
		`{ ignore = [{ fields = ["zone"], types = unknown }] }`:                                      {"runshim.ignore[0].types" + unknown, false},
		`{ enforce = unknown }`:                                                                      {"runshim.enforce" + unknown, false},
		`{ disable = unknown }`:                                                                      {"runshim.disable" + unknown, false},
	} {
		if _, err := (Settings{}).WithBlock(blockValue(t, block)); !strings.Contains(fmt.Sprint(err), want.text) || PathInBlock(err) == nil {
			t.Errorf("%s: got %v, want %s", block, err, want.text)
		}
		if _, err := OfUnfinishedBlock(blockValue(t, block)); (err != nil) != want.whenValidate {
			t.Errorf("%s, when validated: got %v", block, err)
		}
	}
	if _, err := OfUnfinishedBlock(blockValue(t, `{ share = [{ fields = [unknown, "imgae"], names = unknown }] }`)); err == nil {
		t.Error("a typo beside an unknown value passes validation")
	}
}
