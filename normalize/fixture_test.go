package normalize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

const (
	v1Oldest  = "service@3.0.0"
	v1Old     = "service@4.84.0"
	v1        = "service@7.33.0"
	v2Old     = "v2_service@4.84.0"
	v2List    = "v2_service@5.42.0"
	v2        = "v2_service@7.33.0"
	job       = "v2_job@7.33.0"
	pool      = "v2_worker_pool@7.33.0"
	v2Newest  = "v2_service@8.0.0"
	jobNewest = "v2_job@8.0.0"
	mapping   = "domain_mapping@7.33.0"

	// A frame goes around a value in place of its %.
	inTemplate    = "template = { % }"
	inContainer   = "template = { containers = { % } }"
	inV1Container = "template = { spec = { containers = { % } } }"
	inV1Metadata  = "template = { metadata = { % } }"
	inMetadata    = "metadata = { % }"
)

func framed(frame, source string) string { return strings.Replace(cmp.Or(frame, "%"), "%", source, 1) }

// A schema is a resource's type in one upstream version. An acceptance test
// holds the files in testdata to the real binaries.
type schema struct {
	resource, version string
	ty, wire          cty.Type
	shape             *cloudrun.Shape
}

func (s schema) String() string { return s.resource + "@" + s.version }

// outputs are the attributes that only the server sets, on any type.
var outputs = strings.Fields(`conditions create_time creator delete_time effective_annotations effective_labels etag
	execution_count expire_time generation instance_split_statuses last_modifier latest_created_execution
	latest_created_revision latest_ready_revision observed_generation reconciling status terminal_condition
	terraform_labels traffic_statuses uid update_time uri urls traffic.url
	metadata.effective_annotations metadata.effective_labels metadata.terraform_labels
	metadata.generation metadata.resource_version metadata.self_link metadata.uid
	template.metadata.generation template.metadata.resource_version template.metadata.self_link template.metadata.uid`)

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
			all = append(all, schema{resource, version, types[resource], value.SetsAsLists(types[resource]), cloudrun.ShapeOf(resource, outputs)})
		}
	}
	return append(all, newestSchemas(all)...)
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

// decoded returns a value as if it had just come over the wire.
func (s schema) decoded(v *value.Value) *value.Value { return cloudrun.FromCty(v.Cty(s.wire), s.ty) }

// value reads the attributes of an HCL object as a resource. What is left out is
// null, or no block; one object stands for a list of one; and the word unknown is
// an unknown value.
func (s schema) value(t testing.TB, source string) *value.Value {
	t.Helper()
	v, err := fill(parse(source), s.wire)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return cloudrun.FromCty(v, s.ty)
}

var parsed = map[string]cty.Value{}

func parse(source string) cty.Value {
	if v, ok := parsed[source]; ok {
		return v
	}
	expr, diags := hclsyntax.ParseExpression([]byte("{"+source+"}"), "value", hcl.InitialPos)
	if diags.HasErrors() {
		panic(diags)
	}
	v, diags := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"unknown": cty.DynamicVal}})
	if diags.HasErrors() {
		panic(diags)
	}
	parsed[source] = v
	return v
}

func fill(v cty.Value, ty cty.Type) (cty.Value, error) {
	isBlocks := ty.IsListType() && ty.ElementType().IsObjectType()
	switch {
	case !v.IsKnown():
		return cty.UnknownVal(ty), nil
	case v.IsNull() && isBlocks:
		return cty.ListValEmpty(ty.ElementType()), nil
	case v.IsNull():
		return cty.NullVal(ty), nil
	case isBlocks:
		blocks := []cty.Value{v}
		if !v.Type().IsObjectType() {
			blocks = v.AsValueSlice()
		}
		var errs []error
		for i := range blocks {
			block, err := fill(blocks[i], ty.ElementType())
			blocks[i], errs = block, append(errs, err)
		}
		if err := errors.Join(errs...); err != nil {
			return cty.NilVal, err
		}
		return listOf(ty, blocks), nil
	case ty.IsObjectType():
		return fillBlock(v.AsValueMap(), ty)
	}
	return convert.Convert(v, ty)
}

func fillBlock(given map[string]cty.Value, ty cty.Type) (cty.Value, error) {
	for name := range given {
		if !ty.HasAttribute(name) {
			return cty.NilVal, fmt.Errorf("the schema has no %s", name)
		}
	}
	attrs := map[string]cty.Value{}
	for name, attrType := range ty.AttributeTypes() {
		v, ok := given[name]
		if !ok {
			v = cty.NullVal(attrType)
		}
		var err error
		if attrs[name], err = fill(v, attrType); err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(attrs), nil
}

func listOf(ty cty.Type, entries []cty.Value) cty.Value {
	if len(entries) == 0 {
		return cty.ListValEmpty(ty.ElementType())
	}
	return cty.ListVal(entries)
}

// identified returns a resource in project p and location l. At generation 0 it
// is a configuration, and at any other a stored object.
func (s schema) identified(v *value.Value, generation int) *value.Value {
	v = v.With(value.To("project"), value.String("p")).With(value.To("location"), value.String("l"))
	if s.shape.Knative && !v.At(s.shape.Metadata).Exists() {
		v = v.With(value.To("metadata"), s.part(value.To("metadata"), parse("")))
	}
	if generation > 0 {
		v = v.With(s.shape.Metadata.To("uid"), value.String("u"))
		v = v.With(s.shape.Metadata.To("generation"), s.part(s.shape.Metadata.To("generation"), cty.NumberIntVal(int64(generation))))
	}
	return v
}

// part returns a parsed value as one for a path, or nil if it does not fit there.
func (s schema) part(at value.Path, v cty.Value) *value.Value {
	ty, ok := cloudrun.FromCty(cty.NullVal(s.ty), s.ty).TypeAt(at)
	if !ok {
		return nil
	}
	filled, err := fill(v, value.SetsAsLists(ty))
	if err != nil {
		return nil
	}
	return cloudrun.FromCty(filled, ty)
}

// resourceWith returns a resource under one list, written as "share: image, env.A".
// Semicolons separate several, and one with no mode is an ignore list.
func (s schema) resourceWith(lists string) Resource {
	r := Resource{Type: s.resource, Outputs: outputs}
	for list := range strings.SplitSeq(lists, ";") {
		block := merge.List{Mode: merge.Ignore}
		for _, mode := range merge.Modes() {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(list), mode.String()+":"); ok {
				block.Mode, list = mode, rest
			}
		}
		fields, except, _ := strings.Cut(list, " except ")
		block.Fields, block.Except = must(cloudrun.ParseFields(fields)), must(cloudrun.ParseFields(except))
		r.Lists = append(r.Lists, block)
	}
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// recordOf returns the private data after Terraform has created a resource from a
// configuration, and the server has stored it as the given object of generation 1.
func (r Resource) recordOf(config, planned, stored *value.Value) []byte {
	return r.applyThrough(Remote{
		Read:  func(*value.Value, bool) (*value.Value, error) { return stored, nil },
		Write: func(WriteRequest) WriteResult { return WriteResult{State: stored} },
	}, ApplyCall{Config: config, Planned: planned}).Private
}

// lines writes each list entry, and each leaf that is not null as "path = value".
func lines(v *value.Value) []string {
	var out []string
	var walk func(string, *value.Value)
	walk = func(at string, v *value.Value) {
		switch {
		case v.IsNull():
		case !v.IsKnown():
			out = append(out, at+" = unknown")
		case v.Type().IsPrimitiveType():
			out = append(out, fmt.Sprintf("%s = %q", at, v.Text()))
		case v.Type().IsObjectType() || v.Type().IsMapType():
			for _, part := range v.Parts() {
				walk(at+"."+part.Key(), part)
			}
		default:
			entries := slices.Clone(v.Parts())
			if v.Type().IsSetType() {
				slices.SortStableFunc(entries, func(a, b *value.Value) int { return slices.Compare(lines(a), lines(b)) })
			}
			for i, entry := range entries {
				out = append(out, fmt.Sprintf("%s[%d]", at, i))
				walk(fmt.Sprintf("%s[%d]", at, i), entry)
			}
		}
	}
	walk("", v)
	return out
}

func wantValue(t *testing.T, got, want *value.Value) {
	t.Helper()
	if diff := gocmp.Diff(lines(want), lines(got)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// env writes "A=1 B=2" as blocks.
func env(variables string) string {
	var blocks []string
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		blocks = append(blocks, fmt.Sprintf("{ name = %q, value = %q }", name, value))
	}
	return "env = [" + strings.Join(blocks, ", ") + "]"
}

// applyThrough is OnApply with one remote for both ways to the server.
func (r Resource) applyThrough(remote Remote, call ApplyCall) Outcome {
	call.Direct, call.Conditional = remote, remote
	return r.OnApply(call)
}
