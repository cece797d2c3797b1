package owner

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/model"
)

// A reach is the part of a resource that a field stands for: a path in which
// the name of an entry or key may hold *, and an Index may be anyIndex.
type reach struct {
	path model.Path
	// creates says that what is at the path is created if it is declared and not live.
	creates bool
}

const anyIndex = -1

// On v1, scaling and the record of a build are annotations.
var (
	scalingAnnotations = []string{
		"autoscaling.knative.dev/minScale", "autoscaling.knative.dev/maxScale",
		"run.googleapis.com/minScale", "run.googleapis.com/maxScale",
		"run.googleapis.com/scalingMode", "run.googleapis.com/manualInstanceCount",
	}
	buildAnnotations = []string{
		"run.googleapis.com/build-base-image", "run.googleapis.com/build-enable-automatic-updates",
		"run.googleapis.com/build-environment-variables", "run.googleapis.com/build-function-target",
		"run.googleapis.com/build-id", "run.googleapis.com/build-image-uri", "run.googleapis.com/build-name",
		"run.googleapis.com/build-service-account", "run.googleapis.com/build-source-location",
		"run.googleapis.com/build-worker-pool",
	}
)

// reaches returns what the fields stand for in a resource, as far as its type has it.
func (l List) reaches(shape *model.Shape, resource *model.Value) []reach {
	var all []reach
	for _, field := range l {
		all = append(all, field.reaches(shape, resource.Type())...)
	}
	return slices.DeleteFunc(all, func(r reach) bool { return r.path == nil || !resource.CanHave(r.path) })
}

func (f Field) reaches(shape *model.Shape, ty cty.Type) []reach {
	keys := func(kind string, creates bool, names ...string) []reach {
		var out []reach
		for _, block := range shape.MetadataBlocks() {
			for _, name := range names {
				out = append(out, reach{block.To(kind).Key(name), creates})
			}
		}
		return out
	}
	anyContainer := shape.Containers().Entry("*")
	switch f.Kind {
	case Env:
		return []reach{{anyContainer.To("env").Entry(f.Pattern), true}}
	case Image:
		if f.Pattern == "" {
			return []reach{{anyContainer.To("image"), true}}
		}
		return []reach{{shape.Containers().Entry(f.Pattern).To("image"), true}}
	case Volume:
		return []reach{{shape.Volumes().Entry(f.Pattern), true}, {anyContainer.To("volume_mounts").Entry(f.Pattern), true}}
	case Traffic:
		return []reach{{shape.Traffic, false}}
	case Scaling:
		var out []reach
		for _, at := range shape.Scaling {
			out = append(out, reach{at, false})
		}
		if shape.Knative {
			return keys(model.Annotations, false, scalingAnnotations...)
		}
		return out
	case Label:
		return keys(model.Labels, true, f.Pattern)
	case AnnotationKey:
		return keys(model.Annotations, true, f.Pattern)
	case BuildConfig:
		return append(keys(model.Annotations, true, buildAnnotations...), reach{model.To("build_config.0"), true})
	case All:
		return []reach{{model.Path{}, false}}
	case Attribute:
		steps, _ := parseSteps(f.Pattern)
		return []reach{{resolve(steps, ty), false}}
	}
	return nil
}

// resolve reads an attribute path against a type, and returns nil if it does not fit.
func resolve(steps []step, ty cty.Type) model.Path {
	path := model.Path{}
	for len(steps) > 0 {
		next := steps[0]
		position, err := strconv.Atoi(next.Text)
		switch {
		case ty.IsObjectType() && ty.HasAttribute(next.Text):
			path, ty, steps = path.Join(model.Step{Kind: model.Attr, Name: next.Text}), ty.AttributeType(next.Text), steps[1:]
		case ty.IsMapType():
			return path.Key(joined(steps))
		case !ty.IsListType() && !ty.IsSetType():
			return nil
		case !ty.ElementType().IsObjectType():
			// A list of texts is one setting, so args[0] stands for args.
			return path
		case err == nil && position >= 0:
			path, ty, steps = path.Join(model.Step{Kind: model.Index, Index: position}), ty.ElementType(), steps[1:]
		case next.Bracketed && path.IsKeyed():
			path, ty, steps = path.Entry(next.Text), ty.ElementType(), steps[1:]
		case next.Bracketed && next.Text == "*":
			path, ty, steps = path.Join(model.Step{Kind: model.Index, Index: anyIndex}), ty.ElementType(), steps[1:]
		default:
			path, ty = path.Join(model.Step{Kind: model.Index, Index: anyIndex}), ty.ElementType()
		}
	}
	return path
}

// joined returns the map key that the rest of a path spells, dots and all.
func joined(steps []step) string {
	texts := make([]string, len(steps))
	for i, step := range steps {
		texts[i] = step.Text
	}
	return strings.Join(texts, ".")
}
