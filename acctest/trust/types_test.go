package trust

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
	"runshim/normalize"
)

var updateTypes = flag.Bool("update-types", false, "rewrite normalize/testdata/types-*.json from the real providers")

// The rules' unit and property tests run on copies of upstream's types.
func TestTheRulesTypesAreUpstreams(t *testing.T) {
	files, _ := filepath.Glob("../../normalize/testdata/types-*.json")
	if len(files) == 0 {
		t.Fatal("no types in normalize/testdata")
	}
	for _, file := range files {
		version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "types-"), ".json")
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			schemas := newWorkspace(t, rig.Setup{Upstream: version, Plain: true}).resourceSchemas()
			var lines []string
			for _, name := range normalize.Types() {
				if schema, ok := schemas[name]; ok {
					ty, err := json.Marshal(blockType(schema.Block))
					rt.Must(t, err)
					lines = append(lines, fmt.Sprintf("%q: %s", name, ty))
				}
			}
			want := "{\n" + strings.Join(lines, ",\n") + "\n}\n"
			if *updateTypes {
				rt.Must(t, os.WriteFile(file, []byte(want), 0o644))
			}
			if got, _ := os.ReadFile(file); string(got) != want {
				t.Errorf("%s is not upstream's: run this test with -update-types", file)
			}
		})
	}
}

func blockType(block *tfjson.SchemaBlock) cty.Type {
	attrs := map[string]cty.Type{}
	for name, attr := range block.Attributes {
		attrs[name] = attr.AttributeType
	}
	for name, nested := range block.NestedBlocks {
		attrs[name] = blockType(nested.Block)
		switch nested.NestingMode {
		case tfjson.SchemaNestingModeList:
			attrs[name] = cty.List(attrs[name])
		case tfjson.SchemaNestingModeSet:
			attrs[name] = cty.Set(attrs[name])
		}
	}
	return cty.Object(attrs)
}
