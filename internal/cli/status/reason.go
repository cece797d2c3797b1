package status

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runshim/normalize"
)

// cutOut stands for a part of the server's reason that may be sensitive.
const cutOut = "(hidden)"

var word = regexp.MustCompile(`[\pL\pN]+`)

// reason returns the server's message without what it may quote of a secret. The server may
// quote only a part of a value, or respell it, as when it gives an image with its digest. So
// whatever shares a word with one of the object's own secrets goes too.
func (c censor) reason(live liveObject, rows []normalize.Drift, message string) string {
	own := c.secretsIn(live, rows)
	all := slices.AppendSeq(slices.AppendSeq(slices.Clone(own), maps.Keys(c.secrets.texts)), maps.Keys(c.secrets.keys))
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range all {
		if len(secret) >= shortestSought {
			message = strings.ReplaceAll(message, secret, cutOut)
		}
	}
	telling := map[string]bool{}
	for _, secret := range own {
		words := word.FindAllString(strings.ToLower(secret), -1)
		if long := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return len(w) < shortestSought }); len(long) > 0 {
			words = long
		}
		addAll(telling, words)
	}
	parts := strings.Fields(message)
	for i, part := range parts {
		if slices.ContainsFunc(word.FindAllString(strings.ToLower(part), -1), func(w string) bool { return telling[w] }) {
			parts[i] = cutOut
		}
	}
	return strings.Join(parts, " ")
}

// secretsIn returns the texts of one object that are or may be sensitive.
func (c censor) secretsIn(live liveObject, rows []normalize.Drift) []string {
	marked := newSecrets()
	marked.add(c.versions(live.object)...)
	own := slices.Collect(maps.Keys(marked.texts))
	for member := range marked.members {
		if !marked.entryNames[member] || !c.isPublic(member) {
			own = append(own, member)
		}
	}
	for secret := range c.secrets.texts {
		if strings.Contains(live.marks.value.Raw, secret) {
			own = append(own, secret)
		}
	}
	for _, row := range rows {
		if field := c.field(live.object, row, true); row.IsLive && field.Live == nil && !row.Traffic {
			texts, _ := contentOfText(row.Live)
			own = append(own, texts...)
		}
	}
	if live.shape.Traffic != nil && c.marksRevisions(live.object) {
		own = append(own, live.shape.TemplateRevision(live.state))
		for _, target := range live.shape.Serving(live.state) {
			own = append(own, target.Revision)
		}
	}
	return own
}
