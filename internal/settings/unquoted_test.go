package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestNoMessageQuotesAValueOfTheBlock(t *testing.T) {
	type attributes = map[string]cty.Type
	blocks := cty.List(cty.Object(attributes{"args": cty.List(cty.String)}))
	types := attributes{
		"google_cloud_run_v2_job": cty.Object(attributes{"containers": blocks, "labels": cty.Map(cty.String)}),
		"google_disk":             cty.Object(attributes{"parts": blocks, "rules": cty.Set(blocks.ElementType())}),
	}
	const disk = `types = ["google_disk"], `
	for list, want := range map[string]string{
		`fields = ["image"], names = ["api", "S3CRET"]`:                               "names: no Cloud Run name can match (entry 2)",
		`fields = ["image"], names = ["s3cret,"]`:                                     "names: (entry 1) cannot match a name",
		`fields = ["image"], labels = { tenant = "S3CRET" }`:                          "labels: no Cloud Run label can match (entry 1",
		`fields = ["image"], labels = { S3CRET = "a" }`:                               "labels: no Cloud Run label can match (entry 1",
		`fields = ["image"], types = ["s3cret"]`:                                      "types: unknown resource type (entry 1)",
		`fields = ["image"], types = ["google_s3cret"]`:                               "types: unknown resource type (entry 1)",
		`fields = ["image"], except = ["env.A=s3cret"]`:                               "except: unknown field (entry 1)",
		`fields = ["image", "envv.s3cret"]`:                                           `fields: unknown field (entry 2). Did you mean "env.NAME"?`,
		`fields = ["env.s3cret\u200b"]`:                                               "field (entry 1) holds an invisible character",
		`fields = ["s3cret"]`:                                                         "part 1 of the path is no attribute",
		`fields = ["containers[s3cret].arg"]`:                                         `part 3 of the path is no attribute. Did you mean "args"?`,
		`fields = ["labels[s3cret].name"]`:                                            "End the path after its part 2",
		disk + `fields = ["s3cret!"]`:                                                 "field (entry 1) is no attribute path",
		disk + `fields = ["parts[s3cret]"]`:                                           "go by position",
		disk + `fields = ["rules[s3cret].args"]`:                                      "cannot lead into a set",
		`types = ["google_disk", "google_cloud_run_v2_job"], fields = ["env.s3cret"]`: "google_disk has none of the list's fields",
	} {
		s, err := Settings{}.WithBlock(blockValue(t, "{ ignore = [{ "+list+" }] }"))
		if err == nil {
			err = s.Validate(Pin{slices.Collect(maps.Keys(types)), types})
		}
		said := fmt.Sprint(s.Warnings, err)
		if !strings.Contains(said, want) || strings.Contains(strings.ToLower(said), "s3cret") {
			t.Errorf("%s: got %s, want %s", list, said, want)
		}
	}
}
