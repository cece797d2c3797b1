package normalize

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/normalize/owner"
)

// A schema is a resource's type in one upstream version. An acceptance test
// holds the files in testdata to the real binaries.
type schema struct {
	resource, version string
	ty                cty.Type
}

func (s schema) String() string { return s.resource + "@" + s.version }

var schemas = sync.OnceValue(func() []schema {
	files, _ := filepath.Glob("testdata/types-*.json")
	var all []schema
	for _, file := range files {
		data, err := os.ReadFile(file)
		var types map[string]cty.Type
		if err != nil || json.Unmarshal(data, &types) != nil {
			panic("cannot read " + file)
		}
		version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "types-"), ".json")
		for _, resource := range slices.Sorted(maps.Keys(types)) {
			all = append(all, schema{resource, version, types[resource]})
		}
	}
	return all
})

// schemaOf finds "v2_service@7.33.0".
func schemaOf(t testing.TB, name string) schema {
	t.Helper()
	i := slices.IndexFunc(schemas(), func(s schema) bool { return s.String() == "google_cloud_run_"+name })
	if i < 0 {
		t.Fatalf("no schema %s", name)
	}
	return schemas()[i]
}

// value reads the attributes of an HCL object as a value of the schema. What is
// left out is null, or no block; one object stands for a list of one; and the word
// unknown is an unknown value.
func (s schema) value(t testing.TB, source string) cty.Value {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte("{"+source+"}"), "value", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	v, diags := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return fill(t, v, s.ty)
}

func fill(t testing.TB, v cty.Value, ty cty.Type) cty.Value {
	t.Helper()
	isBlocks := (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType()
	switch {
	case !v.IsKnown():
		return cty.UnknownVal(ty)
	case v.IsNull() && !isBlocks:
		return cty.NullVal(ty)
	case isBlocks:
		var blocks []cty.Value
		if v.Type().IsObjectType() {
			blocks = []cty.Value{v}
		} else if !v.IsNull() {
			blocks = v.AsValueSlice()
		}
		for i := range blocks {
			blocks[i] = fill(t, blocks[i], ty.ElementType())
		}
		return collection(ty, blocks)
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for name := range v.Type().AttributeTypes() {
			if !ty.HasAttribute(name) {
				t.Fatalf("the schema has no %s", name)
			}
		}
		for name, attrType := range ty.AttributeTypes() {
			attrs[name] = fill(t, attr(v, name), attrType)
		}
		return cty.ObjectVal(attrs)
	}
	converted, err := convert.Convert(v, ty)
	if err != nil {
		t.Fatal(err)
	}
	return converted
}

func (s schema) resourceWith(t testing.TB, fields string) Resource {
	t.Helper()
	list, err := owner.Parse(fields)
	if err != nil {
		t.Fatal(err)
	}
	return Resource{Type: s.resource, Ignore: list}
}

// lines writes each leaf that is not null as "path = value".
func lines(v cty.Value) []string {
	var out []string
	var walk func(string, cty.Value)
	walk = func(at string, v cty.Value) {
		switch {
		case v.IsNull():
		case !v.IsKnown() || v.Type().IsPrimitiveType():
			out = append(out, fmt.Sprintf("%s = %#v", at, v))
		case v.Type().IsObjectType() || v.Type().IsMapType():
			values := v.AsValueMap()
			for _, name := range slices.Sorted(maps.Keys(values)) {
				walk(at+"."+name, values[name])
			}
		default:
			for i, element := range items(v) {
				out = append(out, fmt.Sprintf("%s[%d]", at, i))
				walk(fmt.Sprintf("%s[%d]", at, i), element)
			}
		}
	}
	walk("", v)
	return out
}
