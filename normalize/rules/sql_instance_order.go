package rules

import (
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var sqlInstanceOrder = Rule{
	Name:    "sql-instance-order",
	Summary: "Cloud SQL instances that the server returns in another order",
	Doc: "The order of a volume's Cloud SQL `instances` has no meaning, and Cloud Run may return them in another. They keep " +
		"the state's order while they are the same ones. So does the v1 annotation `" + sqlAnnotation + "`.\n\n" +
		"Still shows: an instance that is added, removed or changed.",
	Plan: keepInstanceOrder,
	Read: keepInstanceOrder,
	Examples: []Example{
		{In: Spec, State: sqlInstances(`"a", "b"`), Config: sqlInstances(`"b", "a"`)},
		{In: TemplateMetadata, Where: isV1Service, State: `annotations = { "` + sqlAnnotation + `" = "a,b" }`, Config: `annotations = { "` + sqlAnnotation + `" = "b, a" }`},
		{In: Spec, State: sqlInstances(`"a", "b"`), Config: sqlInstances(`"c", "a"`), Shows: true},
	},
}

const sqlAnnotation = "run.googleapis.com/cloudsql-instances"

func sqlInstances(names string) string {
	return `volumes = { name = "cloudsql", cloud_sql_instance = { instances = [` + names + `] } }`
}

var keepInstanceOrder = append(respellTexts(func(_ Change, at value.Path, state, next string) bool {
	members := func(text string) []string {
		return slices.Sorted(strings.SplitSeq(strings.ReplaceAll(text, " ", ""), ","))
	}
	return at.Last().Name == sqlAnnotation && slices.Equal(members(state), members(next))
}), func(c Change) []Edit {
	var edits []Edit
	for _, volume := range c.Next.At(c.Shape.Volumes()).Parts() {
		at := c.Shape.Volumes().Entry(volume.Key()).To("cloud_sql_instance.0.instances")
		switch state, next := c.Facing(at), c.Next.At(at); {
		case !next.Type().IsListType() || next.Len() < 2 || next.Len() != state.Len():
		case !next.IsWhollyKnown():
			edits = append(edits, c.Postpone(at))
		case !slices.Contains(value.Pair(state.Parts(), next.Parts(), value.Same), value.Unpaired):
			edits = append(edits, cloudrun.Put(at, state))
		}
	}
	return edits
})
