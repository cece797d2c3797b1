package status

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/internal/tfcli"
	"runshim/normalize/value"
)

// shortestSought is the length from which a secret is sought inside other texts.
// A shorter one would be found in most of them.
const shortestSought = 4

// secrets are the texts that a plan knows to be sensitive. They find a secret
// that someone has copied to a place that has no mark.
type secrets struct {
	// texts are sensitive in themselves.
	texts map[string]bool
	// members may be sensitive, and are sought only as whole values. Most lie in a collection
	// that is marked as a whole, often for one of them.
	members map[string]bool
	// keys are those of the maps in sensitive variables.
	keys map[string]bool
	// entryNames are the members that name an entry, such as a variable.
	entryNames map[string]bool
}

func newSecrets() secrets {
	return secrets{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

func (s secrets) isEmpty() bool { return len(s.texts)+len(s.members)+len(s.keys) == 0 }

func secretsOf(p tfcli.Plan) secrets {
	s := newSecrets()
	for name, variable := range p.Variables {
		if p.Configuration.RootModule.Variables[name].Sensitive {
			texts, keys := contentOf(gjson.ParseBytes(variable.Value))
			addAll(s.texts, texts)
			addAll(s.keys, keys)
		}
	}
	for _, output := range p.Outputs {
		s.add(before(output), after(output))
	}
	for _, resource := range slices.Concat(p.Changes, p.Drift) {
		s.add(before(resource.Change), after(resource.Change))
	}
	s.addModule(p.PriorState.Values.RootModule)
	// A text such as "prod" or a region may be sensitive in one place by chance. Where Terraform
	// shows it as part of a name, finding it in an image or a revision tells nothing.
	shown := shownNames(p)
	for text := range s.texts {
		if len(text) < shortestSought || strings.Contains(shown, text) {
			delete(s.texts, text)
			s.members[text] = true
		}
	}
	return s
}

// shownNames returns the names and locations of Cloud Run resources that are not marked, one on a line.
func shownNames(p tfcli.Plan) string {
	var names []string
	for _, resource := range p.Changes {
		for _, attribute := range []value.Path{value.To("name"), value.To("location")} {
			planned := after(resource.Change).at(attribute)
			if isCloudRun(resource.Type) && !planned.isSensitive() && !before(resource.Change).at(attribute).isSensitive() {
				names = append(names, planned.value.Str)
			}
		}
	}
	return strings.Join(names, "\n")
}

func (s secrets) addModule(module tfcli.StateModule) {
	for _, resource := range module.Resources {
		s.add(newMarked(resource.Values, resource.Marks))
	}
	for _, child := range module.Children {
		s.addModule(child)
	}
}

func (s secrets) add(values ...marked) {
	for _, m := range values {
		switch {
		case m.isSensitive() && m.value.Type == gjson.String:
			addAll(s.texts, []string{m.value.Str})
		case m.isSensitive():
			texts, _ := contentOf(m.value)
			addAll(s.members, texts)
			names, _ := contentOf(m.value.Get("#.name"))
			addAll(s.entryNames, names)
		case m.holdsSensitive():
			for step := range partsOf(m.marks) {
				s.add(m.step(step))
			}
		}
	}
}

func addAll(set map[string]bool, texts []string) {
	for _, text := range texts {
		if text != "" {
			set[text] = true
		}
	}
}

// contentOf returns the strings and numbers in a value, and the keys of its objects.
func contentOf(whole gjson.Result) (texts, keys []string) {
	if whole.Type == gjson.String || whole.Type == gjson.Number {
		return []string{whole.String()}, nil
	}
	for step, part := range partsOf(whole) {
		partTexts, partKeys := contentOf(part)
		texts, keys = append(texts, partTexts...), append(keys, partKeys...)
		if step.Kind == value.Key {
			keys = append(keys, step.Name)
		}
	}
	return texts, keys
}

// inValue reports whether a text, which may be JSON, holds a secret.
func (s secrets) inValue(text string) bool {
	parts, keys := contentOfText(text)
	return slices.ContainsFunc(slices.Concat(parts, keys), s.inText)
}

// hasMemberIn reports whether any of the texts, which may be JSON, holds a member.
func (s secrets) hasMemberIn(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		parts, _ := contentOfText(text)
		return slices.ContainsFunc(parts, func(part string) bool { return s.members[part] })
	})
}

// contentOfText returns the text, and its content if it is JSON.
func contentOfText(text string) (texts, keys []string) {
	if gjson.Valid(text) {
		texts, keys = contentOf(gjson.Parse(text))
	}
	return append(texts, text), keys
}

func (s secrets) inName(name string) bool { return s.keys[name] || s.inText(name) }

func (s secrets) inText(text string) bool {
	for secret := range s.texts {
		if strings.Contains(text, secret) {
			return true
		}
	}
	return false
}
