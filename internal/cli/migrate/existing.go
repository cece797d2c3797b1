package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"runshim/internal/tfconfig"
	"runshim/normalize"
	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
)

// An existingList is a list that may count for a resource.
type existingList struct {
	merge.List
	// unsure is true if the files do not say whether it counts, or what it holds.
	unsure bool
}

// existingSettings returns the lists that may count for the resource, from the
// settings files, its provider's block and its annotations, and the disabled rules.
func (r *resource) existingSettings() (lists []existingList, disabled []string) {
	for _, list := range r.root.settings.Lists {
		lists = append(lists, existingList{List: list})
	}
	disabled = r.root.settings.Disabled
	if block, ok := r.provider.Runshim(); ok {
		s := r.providerScope()
		names, _ := s.texts(block.Body, "disable")
		disabled = slices.Concat(disabled, names)
		for _, mode := range merge.Modes() {
			for _, list := range block.Lists(mode.String()) {
				lists = append(lists, s.blockList(mode, list))
			}
		}
	}
	if slices.Contains(disabled, "all") {
		return nil, allRules()
	}
	if !slices.ContainsFunc(r.entries, r.hidesOwnList) {
		for _, mode := range merge.Modes() {
			text, _ := knownText(r.configured(r.ownKey("annotations", mode.Annotation())))
			fields, _ := cloudrun.ParseFields(text)
			lists = append(lists, existingList{List: merge.List{Mode: mode, Fields: fields}})
		}
	}
	var selecting []existingList
	for _, list := range lists {
		if reach := r.selectedBy(list.List); reach != none && len(list.Fields) > 0 && !slices.Contains(disabled, list.Mode.String()) {
			selecting = append(selecting, existingList{list.List, list.unsure || reach == partly})
		}
	}
	return selecting, disabled
}

func allRules() []string {
	var names []string
	for _, rule := range normalize.Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// providerScope is where the arguments of the resource's provider block are evaluated.
func (r *resource) providerScope() scope {
	m := r.scope.moduleInstance
	for m.Node != r.providerModule {
		m = m.caller.moduleInstance
	}
	return scope{moduleInstance: m}
}

// blockList takes what the files do not decide at its widest. A list that
// selects nothing has no fields.
func (s scope) blockList(mode merge.Mode, written tfconfig.List) existingList {
	list := existingList{merge.List{Mode: mode}, written.Dynamic}
	arguments := map[string][]string{}
	for _, name := range []string{"fields", "except", "names", "types"} {
		texts, known := s.texts(written.Body, name)
		switch {
		case !known && name == "fields":
			texts = []string{string(cloudrun.All)}
		case known && texts != nil && len(texts) == 0 && name != "except":
			return existingList{}
		}
		arguments[name], list.unsure = texts, list.unsure || !known
	}
	list.Fields, _ = cloudrun.ParseFields(strings.Join(arguments["fields"], ","))
	list.Except, _ = cloudrun.ParseFields(strings.Join(arguments["except"], ","))
	list.Names, list.Types = arguments["names"], arguments["types"]
	if labels := tfconfig.Attribute(written.Body, "labels"); labels != nil {
		wanted, err := convert.Convert(s.evaluate(labels.Expr), cty.Map(cty.String))
		if err != nil || gocty.FromCtyValue(wanted, &list.Labels) != nil || len(list.Labels) == 0 {
			list.Labels, list.unsure = nil, true
		}
	}
	return list
}

// texts evaluates an argument that is a list of strings. It is nil if it is not
// set or not known.
func (s scope) texts(body hcl.Body, name string) (texts []string, known bool) {
	attribute := tfconfig.Attribute(body, name)
	if attribute == nil {
		return nil, true
	}
	list, err := convert.Convert(s.evaluate(attribute.Expr), cty.List(cty.String))
	if err != nil || gocty.FromCtyValue(list, &texts) != nil {
		return nil, false
	}
	return texts, true
}

// selectedBy says partly where a name or a label is not known well enough.
func (r *resource) selectedBy(list merge.List) reach {
	if !list.CoversType(r.resourceType()) {
		return none
	}
	selected := wholly
	if len(list.Names) > 0 && !slices.ContainsFunc(list.Names, func(pattern string) bool { return fieldpath.Match(pattern, r.name) }) {
		if !slices.ContainsFunc(list.Names, func(pattern string) bool { return overlap(pattern, r.name) }) {
			return none
		}
		selected = partly
	}
	for key, pattern := range list.Labels {
		label := r.configured(r.ownKey("labels", key))
		if text, ok := knownText(label); !label.IsKnown() {
			selected = partly
		} else if !ok || !fieldpath.Match(pattern, text) {
			return none
		}
	}
	return selected
}

// listed returns how far the resource's lists of a mode reach over a path.
func (r *resource) listed(mode merge.Mode, at fieldpath.Words) reach {
	furthest := none
	for _, list := range r.lists {
		// An enforce list that depends on a variable is the way back, and is meant to win.
		if list.Mode != mode || list.unsure && mode == merge.Enforce {
			continue
		}
		reached := min(reachOf(list.Fields, r.resourceType(), at), wholly-reachOf(list.Except, r.resourceType(), at))
		if list.unsure {
			reached = min(reached, partly)
		}
		furthest = max(furthest, reached)
	}
	return furthest
}

// besideLists holds a new field to the lists that the resource has. An ignore
// list would silently outrank share and allow, and lose to enforce.
func (r *resource) besideLists(t translation) translation {
	covered := func(mode merge.Mode) translation {
		return translation{entry: t.entry, covered: "your " + mode.String() + " list"}
	}
	stays := func(format string, args ...any) translation {
		return translation{entry: t.entry, obstacle: fmt.Sprintf(format, args...)}
	}
	allowed := r.listed(merge.Allow, t.path)
	switch {
	case r.listed(merge.Enforce, t.path) != none:
		return stays("an enforce list covers it, and would then put the configured value back: delete the one that you do not mean")
	case r.listed(merge.Ignore, t.path) == wholly:
		return covered(merge.Ignore)
	case r.listed(merge.Share, t.path) == wholly:
		return covered(merge.Share)
	case allowed == wholly && !t.all && r.configured(t.path).IsNull():
		return covered(merge.Allow)
	case allowed == wholly:
		return stays("an allow list covers it, but not what the configuration declares there: delete the entry if Terraform is to own that")
	case allowed == partly || r.listed(merge.Share, t.path) == partly:
		return stays("a share or allow list may cover part of it, which an ignore list would overrule: list the rest by hand")
	}
	return t
}
