package normalize

import (
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"runshim/normalize/model"
)

// slots are the fields of TestTheTableOfEvents, each with a value or "".
type slots map[string]string

var slotNames = []string{"image", "env.A", "env.B", "env.C", "label.a"}

// resourceOf returns a resource with those fields.
func (s schema) resourceOf(values slots) *model.Value {
	variables, labels := "", ""
	for _, name := range []string{"A", "B", "C"} {
		if value := values["env."+name]; value != "" {
			variables += " " + name + "=" + value
		}
	}
	if values["label.a"] != "" {
		labels = fmt.Sprintf("a = %q", values["label.a"])
	}
	resource := s.part(nil, parse(""))
	for _, p := range []struct {
		place  model.Path
		attrs  []string
		source string
	}{
		{s.shape.Containers().To("0"), []string{"image", "env"}, fmt.Sprintf("image = %q, %s", values["image"], env(variables))},
		{s.shape.TemplateMetadata, []string{"labels"}, "labels = {" + labels + "}"},
	} {
		resource = planting{schema: s, place: p.place, attrs: p.attrs, blocks: map[string]*model.Value{}}.into(resource, p.source)
	}
	return resource
}

// afterApply is the table of events in docs/ignore.md, for one field.
func afterApply(list, before, now, live string) string {
	switch {
	case list == "allow" && before == "" && now == "", list == "share" && before == now, list == "ignore" && (live != "" || now == ""):
		return live
	}
	return now
}

// TestTheTableOfEvents plays edits, deploys, changes of list and applies, some of which fail.
func TestTheTableOfEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := schemas()[below(t, len(schemas()))]
		if s.shape.Mapping {
			return
		}
		w := &world{t: t, schema: s, Resource: s.resourceWith("")}
		config, lists := slots{"image": "1", "env.B": "1"}, slots{}
		applied, live := maps.Clone(config), maps.Clone(config)
		w.apply(s.resourceOf(config))
		for range 4 {
			text := ""
			for _, name := range slotNames {
				value := func() string {
					return []string{"1", "2", "3", ""}[below(t, map[bool]int{true: 3, false: 4}[name == "image"])]
				}
				if chance(t, 25) {
					config[name] = value()
				}
				if chance(t, 25) {
					live[name] = value()
				}
				if chance(t, 50) {
					lists[name] = []string{"", "allow", "share", "ignore"}[below(t, 4)]
				}
				if lists[name] != "" {
					text += lists[name] + ":" + name + ";"
				}
			}
			t.Logf("%s: lists %s applied %v, now %v, live %v", s, text, applied, config, live)
			w.Resource = s.resourceWith(text)
			w.store(s.resourceOf(live))
			if w.refuse = chance(t, 15); w.refuse {
				if p := w.plan(s.resourceOf(config)); len(p.changes()) > 0 {
					w.applySaved(p)
				}
				w.refuse = false
			}
			p := w.plan(s.resourceOf(config))
			w.applySaved(p)
			for _, name := range slotNames {
				live[name] = afterApply(lists[name], applied[name], config[name], live[name])
			}
			if !p.isEmpty() {
				applied = maps.Clone(config)
			}
			if wrong := differences(settingsOf(s.identified(s.resourceOf(live), w.generation)), settingsOf(w.object)); len(wrong) > 0 {
				t.Fatalf("want %v; these differ: %v", live, wrong)
			}
			if p := w.plan(s.resourceOf(config)); !p.isEmpty() {
				t.Fatalf("the next plan changes %v: %v", p.changes(), p.Hits)
			}
		}
	})
}
