package normalize

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

type attributes = map[string]cty.Type

// newestSchemas returns the service and the job of upstream 8.0, of which the tests have no
// binary. They are those of 7.33, with what upstream's source has added since.
func newestSchemas(older []schema) []schema {
	blocks := func(attrs attributes) cty.Type { return cty.List(cty.Object(attrs)) }
	sandboxes := blocks(attributes{"templates": blocks(attributes{
		"name": cty.String, "image": cty.String, "working_dir": cty.String,
		"args": cty.List(cty.String), "command": cty.List(cty.String),
		"env":           cty.Set(cty.Object(attributes{"name": cty.String, "value": cty.String})),
		"volume_mounts": blocks(attributes{"name": cty.String, "mount_path": cty.String, "sub_path": cty.String}),
	})})
	var newest []schema
	for _, s := range older {
		switch s.String() {
		case "google_cloud_run_" + v2:
			template := extended(s.ty.AttributeType("template").ElementType(), attributes{"sandboxes": sandboxes})
			s.ty = extended(s.ty, attributes{"template": cty.List(template)})
		case "google_cloud_run_" + job:
			s.ty = extended(s.ty, attributes{"start_execution_token": cty.String, "run_execution_token": cty.String})
		default:
			continue
		}
		newest = append(newest, schema{s.resource, "8.0.0", s.ty, value.SetsAsLists(s.ty), cloudrun.ShapeOf(s.resource, outputs)})
	}
	return newest
}

func extended(block cty.Type, more attributes) cty.Type {
	attrs := maps.Clone(block.AttributeTypes())
	maps.Copy(attrs, more)
	return cty.Object(attrs)
}

func (s schema) hasSandboxes() bool { return s.part(nil, parse("")).CanHave(s.shape.Sandboxes()) }
