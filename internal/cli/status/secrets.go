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

// secrets say which texts are sensitive anywhere in a plan. They find a secret
// that someone has copied to a place that has no mark.
type secrets struct {
	// certain are sensitive in themselves, and are sought inside other texts.
	certain set
	// doubtful may be sensitive, and are sought only as whole values. Most lie in a collection
	// that is marked as a whole, often for one of them.
	doubtful set
	// keys are those of the maps in sensitive variables, and inputs are all that the other variables hold.
	keys, inputs set
	source       func() source
}

// A set never holds the empty text.
type set map[string]bool

func (s set) add(texts ...string) {
	for _, text := range texts {
		if text != "" {
			s[text] = true
		}
	}
}

func secretsOf(p tfcli.Plan, readSource func() source) secrets {
	s := secrets{set{}, set{}, set{}, set{}, readSource}
	for name, variable := range p.Variables {
		if texts, keys := contentOf(gjson.ParseBytes(variable.Value)); p.Configuration.RootModule.Variables[name].Sensitive {
			s.certain.add(texts...)
			s.keys.add(keys...)
		} else {
			s.inputs.add(slices.Concat(texts, keys)...)
		}
	}
	for _, output := range p.Outputs {
		s.addChange(newChange(output))
	}
	s.addModule(p.PriorState.Values.RootModule)
	for _, refresh := range p.Drift {
		s.addChange(newChange(refresh.Change))
	}
	var shownNames []string
	for _, planned := range p.Changes {
		c := newChange(planned.Change)
		s.addChange(c)
		for _, at := range []value.Path{value.To("name"), value.To("location")} {
			if isCloudRun(planned.Type) && !c.before.at(at).isSensitive() && !c.after.at(at).isSensitive() {
				shownNames = append(shownNames, c.after.at(at).value.Str)
			}
		}
	}
	// A text such as "prod" or a region may be sensitive in one place by chance. Where Terraform
	// shows it as part of a name, finding it in an image or a revision tells nothing.
	shown := strings.Join(shownNames, "\n")
	for text := range s.certain {
		if len(text) < shortestSought || strings.Contains(shown, text) {
			delete(s.certain, text)
			s.doubtful.add(text)
		}
	}
	return s
}

func (s secrets) addModule(module tfcli.StateModule) {
	for _, stored := range module.Resources {
		s.addChange(newChange(tfcli.Change{Before: stored.Values, BeforeSensitive: stored.Marks}))
	}
	for _, child := range module.Children {
		s.addModule(child)
	}
}

func (s secrets) addChange(c change) {
	for _, part := range slices.Concat(c.before.secretParts(), c.after.secretParts()) {
		if texts, _ := contentOf(part); part.Type == gjson.String {
			s.certain.add(texts...)
		} else {
			s.doubtful.add(texts...)
		}
	}
}

// mayExist reports whether anything in the root module is or could be sensitive.
func (s secrets) mayExist() bool {
	return len(s.certain)+len(s.doubtful)+len(s.keys) > 0 || s.source().mayMark
}

// isPublic reports whether a text is written in the configuration, or in an input that is not sensitive.
func (s secrets) isPublic(text string) bool { return s.inputs[text] || s.source().words[text] }

func (s secrets) hasSecret(text string) bool {
	for secret := range s.certain {
		if strings.Contains(text, secret) {
			return true
		}
	}
	return false
}

// inValue says how secret a text, which may be JSON, is by its content.
func (s secrets) inValue(text string) secrecy {
	switch texts, keys := contentOfText(text); {
	case slices.ContainsFunc(slices.Concat(texts, keys), s.hasSecret):
		return sensitive
	case slices.ContainsFunc(texts, func(part string) bool { return s.doubtful[part] }):
		return maybeSensitive
	}
	return public
}
