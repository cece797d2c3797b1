package normalize

import (
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"runshim/normalize/value"
)

// slots are the fields of a history, each with a value or "". The container's name is one too.
type slots map[string]string

var slotNames = []string{"image", "env.A", "env.B", "env.C", "label.a"}

// resourceOf returns a resource with those fields.
func (s schema) resourceOf(values slots) *value.Value {
	variables, labels := "", ""
	for _, name := range []string{"A", "B", "C"} {
		if text := values["env."+name]; text != "" {
			variables += " " + name + "=" + text
		}
	}
	if values["label.a"] != "" {
		labels = fmt.Sprintf("a = %q", values["label.a"])
	}
	resource := s.part(nil, parse(""))
	for _, p := range []struct {
		place  value.Path
		attrs  []string
		source string
	}{
		{s.shape.Containers().To("0"), []string{"image", "env"}, fmt.Sprintf("image = %q, %s", values["image"], env(variables))},
		{s.shape.TemplateMetadata, []string{"labels"}, "labels = {" + labels + "}"},
	} {
		resource = planting{schema: s, place: p.place, attrs: p.attrs, blocks: map[string]*value.Value{}}.into(resource, p.source)
	}
	if values["name"] != "" {
		resource = resource.With(s.shape.Containers().To("0.name"), value.String(values["name"]))
	}
	return resource
}

func (s schema) slotsOf(resource *value.Value) slots {
	container := resource.At(s.shape.Containers().To("0"))
	out := slots{"name": container.Name(), "image": container.Get("image").Text(), "label.a": resource.At(s.shape.TemplateMetadata).Get("labels").Get("a").Text()}
	for _, name := range []string{"A", "B", "C"} {
		out["env."+name] = container.Get("env").Get(name).Get("value").Text()
	}
	return out
}

// afterApply is the table of events in docs/lists.md, for one field.
func afterApply(list, before, now, live string) string {
	switch {
	case list == "ignore" && now == "" && before != "" && live == before:
		return now
	case list == "allow" && before == "" && now == "", list == "share" && before == now, list == "ignore" && (live != "" || now == ""):
		return live
	}
	return now
}

// A story is a world with what the docs say must become of it.
type story struct {
	*world
	t             *rapid.T
	config, lists slots
	// made holds the configuration's values as they last reached the server, and
	// unverified says that state is that of a failed apply.
	made       slots
	unverified bool
}

// change gives some of the slots other values.
func (s *story) change(values slots, percent int) slots {
	for _, name := range slotNames {
		if chance(s.t, percent) {
			values[name] = []string{"1", "2", "3", ""}[below(s.t, map[bool]int{true: 3, false: 4}[name == "image"])]
		}
	}
	if chance(s.t, percent) {
		values["name"] = []string{"", "app", "web"}[below(s.t, 3)]
	}
	return values
}

func (s *story) deploy(percent int) {
	if chance(s.t, percent) {
		s.store(s.resourceOf(s.change(s.slotsOf(s.object), 30)))
		s.t.Log("deployed:", s.slotsOf(s.object))
	}
}

func (s *story) edit() {
	s.change(s.config, 25)
	text := ""
	for _, name := range slotNames {
		if chance(s.t, 50) {
			s.lists[name] = []string{"", "allow", "share", "share", "ignore", "enforce"}[below(s.t, 6)]
		}
		if s.lists[name] == "enforce" {
			text += "ignore:" + name + ";"
		}
		if s.lists[name] != "" {
			text += s.lists[name] + ":" + name + ";"
		}
	}
	s.Resource = s.resourceWith(text)
	s.HasBlock = true
	s.t.Log(s.schema, "lists:", text, "made:", s.made, "configured:", s.config)
}

// planned makes a plan, perhaps with no refresh. It returns what the table of events
// makes of the state, and fails unless the plan shows that.
func (s *story) planned() (savedPlan, slots) {
	if chance(s.t, 80) {
		s.refresh()
		s.unverified = false
	}
	p, want := s.planWithoutRefresh(s.resourceOf(s.config)), slots{}
	state, got := s.slotsOf(p.state), s.slotsOf(p.planned)
	for _, name := range slotNames {
		want[name] = afterApply(s.lists[name], s.made[name], s.config[name], state[name])
		if name == "image" && s.lists[name] == "ignore" && got[name] == s.config[name] && s.made[name] != got[name] && s.made["name"] != s.config["name"] && s.made["name"] != "" {
			want[name] = got[name] // a new name with a new image is a new container
		}
		// A variable that others removed may stay in a positional list, to keep later ones at their marks.
		isPlaceholder := want[name] == "" && got[name] == s.config[name] && s.shape.ContainersOf(p.planned).Parts()[0].Get("env").Type().IsListType()
		if got[name] != want[name] && (!isPlaceholder || name[:3] != "env") {
			s.t.Fatalf("from the state %v, the plan has %s = %q, want %q", state, name, got[name], want[name])
		}
	}
	return p, want
}

// applied applies a plan, perhaps in vain, and holds the result to promise 8.
func (s *story) applied(p savedPlan, planned slots) {
	s.refuse, s.failAfter, s.sent = chance(s.t, 10), chance(s.t, 10), nil
	state, before := s.slotsOf(p.state), s.slotsOf(s.object)
	s.beforeWrite = func() {
		s.deploy(40)
		before = s.slotsOf(s.object)
	}
	s.applySaved(p)
	s.beforeWrite = nil
	wrote, failed, live := s.sent != nil, s.sent != nil && (s.refuse || s.failAfter), s.slotsOf(s.object)
	s.t.Log("applied:", p.changes(), "refused:", s.refuse, "failed:", failed, "live:", live)
	for _, name := range slotNames {
		list, unchanged := s.lists[name], planned[name] == state[name]
		want := planned[name]
		if !wrote || s.refuse || unchanged {
			want = before[name]
		}
		if live[name] != want {
			s.t.Fatalf("%s is %q, want %q: the plan had %q -> %q, and %q was live", name, live[name], want, state[name], planned[name], before[name])
		}
		// An edit is made once its value has been live, as far as anyone could tell.
		switch isLive := live[name] == s.config[name]; {
		case p.isEmpty(), planned[name] != s.config[name], unchanged && s.unverified:
		case !failed && (wrote && !unchanged || list == "" || list == "enforce"), isLive:
			s.made[name] = s.config[name]
		}
	}
	if wrote && (!failed || live["name"] == s.config["name"]) {
		s.made["name"] = s.config["name"]
	}
	s.unverified = failed || s.unverified && p.isEmpty()
}

// TestAnApplyDoesWhatItsPlanShowed plays edits, renames and changes of list, with
// deploys at any point, stale reads, and writes that fail before or after they land.
func TestAnApplyDoesWhatItsPlanShowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := schemas()[below(t, len(schemas()))]
		if schema.shape.Mapping {
			return
		}
		s := &story{world: &world{t: t, schema: schema, Resource: schema.resourceWith("")}, t: t, config: slots{"image": "1", "env.B": "1"}, lists: slots{}}
		s.uncountedNoOps, s.uncountedWrites, s.made = chance(t, 25), chance(t, 25), maps.Clone(s.config)
		s.apply(s.resourceOf(s.config))
		for range 4 {
			s.deploy(60)
			s.edit()
			p, planned := s.planned()
			s.deploy(40)
			if p.Stop == nil {
				s.applied(p, planned)
			}
		}
		s.refuse, s.failAfter = false, false
		if s.plan(s.resourceOf(s.config)).Stop != nil {
			s.Lists = append(s.Lists, s.resourceWith("enforce: image").Lists...)
		}
		s.apply(s.resourceOf(s.config))
		if p := s.plan(s.resourceOf(s.config)); !p.isEmpty() {
			t.Fatalf("the next plan changes %v: %v", p.changes(), p.Hits)
		}
	})
}
