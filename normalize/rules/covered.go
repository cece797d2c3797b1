package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/value"
)

// Covering names the rule that keeps whatever value is live at an attribute path, as
// long as the configuration omits it. It returns "" if there is none.
func Covering(resourceType string, words fieldpath.Words) string {
	s, at := cloudrun.ShapeOf(resourceType, nil), value.Path{}
	for _, word := range words {
		if word.Quoted {
			at = at.Key(word.Text)
		} else if _, isPosition := word.Position(); !isPosition {
			at = at.Join(value.Step{Kind: value.Attr, Name: word.Text})
		}
	}
	isAt := func(paths ...value.Path) bool {
		return slices.ContainsFunc(paths, func(other value.Path) bool { return other.String() == at.String() })
	}
	inTable := func(kind string, table keyTable) bool {
		want, listed := table[at.Last().Name]
		return listed && want == "" && isAt(s.KeyPaths(kind, at.Last().Name)...)
	}
	switch isServerKey := inTable(cloudrun.Labels, serverKeyTables[cloudrun.Labels]) || inTable(cloudrun.Annotations, serverKeyTables[cloudrun.Annotations]); {
	case isAt(s.ClientPaths()...) || inTable(cloudrun.Annotations, clientAnnotations) || inTable(cloudrun.Labels, clientLabels):
		return clientMarks.Name
	case isAt(s.KeyPaths(cloudrun.Labels, deployKeys...)...):
		return deployLabels.Name
	case isServerKey && s.Mapping:
		return mappingLabels.Name
	case isServerKey:
		return serverKeys.Name
	case s.Revision != nil && isAt(s.Revision):
		return revisionName.Name
	case !s.Knative && isAt(stagePath(s)):
		return launchStage.Name
	case at.Last() == value.Step{Kind: value.Attr, Name: "name"} && at.Parent().Attribute() == "containers":
		return containerName.Name
	}
	return ""
}
