package status

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runshim/normalize"
	"runshim/normalize/value"
)

var word = regexp.MustCompile(`[\pL\pN]+`)

func wordsIn(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

// reason returns the server's message without what it may quote of a secret. The server may
// quote only a part of a value, or respell it, as when it gives an image with its digest. So
// whatever shares a word with one of the object's own secrets goes too.
func (c censor) reason(message string, state *value.Value, rows []normalize.Drift) string {
	own := c.ownSecrets(state, rows)
	all := slices.Concat(own, slices.Collect(maps.Keys(c.certain)), slices.Collect(maps.Keys(c.keys)))
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range all {
		if len(secret) >= shortestSought {
			message = strings.ReplaceAll(message, secret, hiddenText)
		}
	}
	telling := set{}
	for _, secret := range own {
		words := slices.DeleteFunc(wordsIn(secret), func(w string) bool { return len(w) < shortestSought })
		if len(words) == 0 {
			words = wordsIn(secret)
		}
		telling.add(words...)
	}
	parts := strings.Fields(message)
	for i, part := range parts {
		if slices.ContainsFunc(wordsIn(part), func(w string) bool { return telling[w] }) {
			parts[i] = hiddenText
		}
	}
	return strings.Join(parts, " ")
}

// ownSecrets returns the texts of the object that are or may be sensitive.
func (c censor) ownSecrets(state *value.Value, rows []normalize.Drift) []string {
	var own []string
	for _, version := range c.versions() {
		for _, part := range version.secretParts() {
			texts, _ := contentOf(part)
			names, _ := contentOf(part.Get("#.name"))
			own = append(own, slices.DeleteFunc(texts, func(text string) bool { return slices.Contains(names, text) && c.isPublic(text) })...)
		}
		for secret := range c.certain {
			if strings.Contains(version.value.Raw, secret) {
				own = append(own, secret)
			}
		}
	}
	for _, row := range rows {
		if row.IsLive && !row.Traffic && c.field(row, true).Live == nil {
			texts, _ := contentOfText(row.Live)
			own = append(own, texts...)
		}
	}
	if c.marksRevisions() {
		own = append(own, c.shape.TemplateRevision(state))
		for _, revision := range c.shape.Serving(state) {
			own = append(own, revision.Name)
		}
	}
	return own
}
