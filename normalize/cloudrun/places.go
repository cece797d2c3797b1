package cloudrun

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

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

// Places returns what a field that is no attribute path stands for on the shape's type.
func (s *Shape) Places(field merge.Field) []merge.Place {
	var places []merge.Place
	add := func(creates bool, paths ...value.Path) {
		for _, at := range paths {
			if at != nil {
				places = append(places, merge.Place{At: fieldpath.Pattern(at), Creates: creates})
			}
		}
	}
	inEntries := func(name, attr string) (container, sandbox value.Path) {
		return s.Containers().Entry(name).To(attr), s.Sandboxes().Entry(name).To(attr)
	}
	switch word, name, _ := strings.Cut(string(field), "."); {
	case field == All:
		add(false, value.Path{})
	case field == Image:
		container, sandbox := inEntries("*", "image")
		add(true, container, sandbox)
	case field == Traffic:
		add(false, s.Traffic)
	case field == Scaling && s.Knative:
		add(false, s.KeyPaths(Annotations, scalingAnnotations...)...)
	case field == Scaling:
		add(false, s.Scaling...)
	case field == BuildConfig:
		add(true, append(s.KeyPaths(Annotations, buildAnnotations...), value.To("build_config.0"))...)
	case word == "image":
		container, sandbox := inEntries(name, "image")
		add(true, container, sandbox)
	case word == "env":
		container, sandbox := inEntries("*", "env")
		add(true, container.Entry(name), sandbox.Entry(name))
	case word == "volume":
		// A mount's key is its volume's name and its path.
		container, sandbox := inEntries("*", "volume_mounts")
		add(true, s.Volumes().Entry(name), container.Entry(name+":*"), sandbox.Entry(name+":*"))
	case word == "label" || word == "annotation":
		add(true, s.KeyPaths(word+"s", name)...)
	}
	return places
}

// StandsAlone reports whether a path is that of a variable, a label, an annotation, a volume,
// a mount or the record of a build: a thing that can be added beside what others own.
func StandsAlone(at value.Path) bool {
	return at.Last().Kind != value.Attr && slices.Contains([]string{"env", Labels, Annotations, "volumes", "volume_mounts", "build_config"}, at.Attribute())
}

// KeyPaths returns the paths of labels or annotations, on the resource and on its template.
func (s *Shape) KeyPaths(kind string, keys ...string) []value.Path {
	var paths []value.Path
	for _, block := range s.MetadataBlocks() {
		for _, key := range keys {
			paths = append(paths, block.To(kind).Key(key))
		}
	}
	return paths
}

// FieldAt returns the field that a list would name a path by. Unless named is true it
// holds no map key or variable's name, which may be secret.
func (c Change) FieldAt(at value.Path, named bool) merge.Field {
	name := func(text string) string {
		if !named {
			return "*"
		}
		return strings.Map(func(r rune) rune {
			if separates(r) || r == ',' {
				return '*'
			}
			return r
		}, text)
	}
	var words fieldpath.Words
	for i, step := range at {
		switch list := at[:i].Attribute(); {
		case step.Kind == value.Attr && Layout[step.Name].Role == value.Sum:
			return Traffic
		case step.Kind == value.Attr:
			words = append(words, fieldpath.Word{Text: step.Name})
		case list == "env":
			return merge.Field("env." + name(step.Name))
		case list == "volumes" || list == "volume_mounts":
			return merge.Field("volume." + name(strings.Split(step.Name, ":")[0]))
		case list == Labels || list == Annotations:
			return merge.Field(strings.TrimSuffix(list, "s") + "." + name(step.Name))
		case step.Kind == value.Key && named:
			words = append(words, fieldpath.Word{Text: name(step.Name), Bracketed: true, Quoted: true})
		case step.Kind == value.Entry:
			word, picks := c.containerWord(at[:i+1])
			if _, isPosition := word.Position(); at.Last().Name == "image" && (!picks || !isPosition) {
				return merge.Field(strings.TrimSuffix("image."+word.Text, "."))
			}
			if picks {
				words = append(words, word)
			}
		}
	}
	return merge.Field(words.String())
}

// containerWord returns what tells a container or a sandbox from the others in a field, if there are others.
func (c Change) containerWord(at value.Path) (fieldpath.Word, bool) {
	resource := c.Next
	if resource.At(at) == nil {
		resource = c.State
	}
	list := resource.At(at.Parent())
	if list.Len() < 2 && resource.At(c.Shape.Sandboxes()).Len() == 0 {
		return fieldpath.Word{}, false
	}
	return fieldpath.Word{Text: cmp.Or(value.NameInKey(at.Last().Name), strconv.Itoa(list.Position(at.Last().Name))), Bracketed: true}, true
}
