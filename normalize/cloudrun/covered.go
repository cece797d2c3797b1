package cloudrun

import (
	"slices"

	"runshim/normalize/fieldpath"
	"runshim/normalize/value"
)

// RuleFor names the rule that keeps whatever value is live at an attribute path, as
// long as the configuration omits it. It returns "" if there is none.
func RuleFor(resourceType string, words fieldpath.Words) string {
	s, at := ShapeOf(resourceType, nil), value.Path{}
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
		return listed && want == "" && isAt(s.keyPaths(kind, at.Last().Name)...)
	}
	switch isServerKey := inTable(labels, serverKeyTables[labels]) || inTable(annotations, serverKeyTables[annotations]); {
	case isAt(s.clientPaths()...) || inTable(annotations, clientAnnotations) || inTable(labels, clientLabels):
		return clientMarks.Name
	case isAt(s.keyPaths(labels, deployKeys...)...):
		return deployLabels.Name
	case isServerKey && s.Mapping:
		return mappingLabels.Name
	case isServerKey && s.Knative:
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
