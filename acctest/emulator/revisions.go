package emulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// revisions are an object's revisions, the latest last.
type revisions []revision

type revision struct {
	name     string
	template string // canonical JSON
	madeBy   int64  // the count of the write that made it
	failed   bool   // it never became ready
}

func (r revisions) latest() string { return r[len(r)-1].name }

// latestReady returns the name of the last revision that became ready, if any did.
func (r revisions) latestReady() string {
	for _, revision := range slices.Backward(r) {
		if !revision.failed {
			return revision.name
		}
	}
	return ""
}

func (r revisions) index(name string) int {
	return slices.IndexFunc(r, func(other revision) bool { return other.name == name })
}

// nextName returns the name that the server or a deploy tool gives the next revision.
func (r revisions) nextName(ref Ref) string { return fmt.Sprintf("%s-%05d-rev", ref.Name, len(r)+1) }

// revise returns the revisions after a write of a template, given as JSON. An
// unchanged template makes no new revision, and a name serves one template only.
func (w write) revise(name string, sent []byte) (revisions, error) {
	if w.isView {
		return w.previous.revisions, nil
	}
	object, err := sjson.SetRawBytes(nil, shapes[w.ref.Kind].template, sent)
	if err != nil {
		return nil, err
	}
	if object, err = alter(w.ref, object, w.alterations); err != nil {
		return nil, err
	}
	template := templateOf(w.ref.Kind, object)
	all := w.previous.revisions
	if len(all) > 0 && all[len(all)-1].template == template {
		return all, nil
	}
	if name != "" && !strings.HasPrefix(name, w.ref.Name+"-") {
		return nil, invalid("The revision name must begin with %q.", w.ref.Name+"-")
	}
	name = cmp.Or(name, all.nextName(w.ref))
	if i := all.index(name); i >= 0 {
		if all[i].template != template {
			return nil, alreadyExists("Revision named '%s' with different configuration already exists.", name)
		}
		all = slices.Delete(slices.Clone(all), i, i+1)
	}
	return append(slices.Clip(all), revision{name: name, template: template, madeBy: w.writes}), nil
}

// canonical spells JSON in one way. Lists keep their order, so another order of env is another template.
func canonical(text string) string {
	sorted, _ := json.Marshal(gjson.Parse(text).Value())
	return string(sorted)
}

// withLatestTemplate returns the revisions with the latest one's template read again from its object.
func (r revisions) withLatestTemplate(kind Kind, object []byte) revisions {
	if len(r) == 0 {
		return nil
	}
	r = slices.Clone(r)
	r[len(r)-1].template = templateOf(kind, object)
	return r
}

func templateOf(kind Kind, object []byte) string {
	return canonical(gjson.GetBytes(object, shapes[kind].template).Raw)
}
