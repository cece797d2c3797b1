package normalize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// A history is the values of one resource, from Terraform's last write to its next.
type history struct {
	// written is the configuration of the last write, and stored what the server made of it.
	written, stored *value.Value
	// state is refreshed to read. Upstream plans the configuration as planned.
	state, read, config, planned *value.Value
	// live is the object when the plan is applied.
	live *value.Value
}

func (h *history) all() []**value.Value {
	return []**value.Value{&h.written, &h.stored, &h.state, &h.read, &h.config, &h.planned, &h.live}
}

func (h *history) decode(s schema) {
	for _, v := range h.all() {
		*v = s.decoded(*v)
	}
}

// A planting is an example as it fits one schema.
type planting struct {
	rule string
	rules.Example
	schema
	place value.Path
	// attrs are those of the place that any of the example's values names.
	attrs []string
	// blocks holds the values that have been read, by their source.
	blocks map[string]*value.Value
}

// plantings returns the examples that apply to a schema.
func (s schema) plantings() []planting {
	places := []value.Path{{}, s.shape.Metadata, s.shape.TemplateMetadata, s.shape.Spec, s.shape.Containers().To("0")}
	var all []planting
	for _, r := range Rules() {
		for _, e := range r.Examples {
			p, attrs := planting{r.Name, e, s, places[e.In], nil, map[string]*value.Value{}}, map[string]cty.Type{}
			fits := p.place != nil && (e.Where == nil || e.Where(s.shape)) && (e.Stored == "" || !s.shape.Mapping)
			for _, source := range []string{e.State, e.Read, e.Config, e.Planned, e.Stored, e.Want} {
				fits = fits && s.part(p.place, parse(source)) != nil
				maps.Copy(attrs, parse(source).Type().AttributeTypes())
			}
			if p.attrs = slices.Sorted(maps.Keys(attrs)); fits {
				all = append(all, p)
			}
		}
	}
	return all
}

// into returns a resource with one of the example's values in its place.
func (p planting) into(resource *value.Value, source string) *value.Value {
	for i, step := range p.place {
		if at := p.place[:i]; step.Kind == value.Index && resource.At(at).Len() == 0 {
			resource = resource.With(at, p.part(at, parse("")))
		}
	}
	if p.blocks[source] == nil {
		p.blocks[source] = p.part(p.place, parse(source))
	}
	block := p.blocks[source]
	for _, name := range p.attrs {
		resource = resource.With(p.place.To(name), block.Get(name))
	}
	return resource
}

func (p planting) plant(h *history) {
	read := cmp.Or(p.Read, p.State)
	for i, source := range []string{p.Config, cmp.Or(p.Stored, p.Config), p.State, read, p.Config, cmp.Or(p.Planned, p.Config), read} {
		*h.all()[i] = p.into(*h.all()[i], source)
	}
}

func (p planting) list() string { return p.rule + ":" + p.List }

// run refreshes and plans the example in a resource that has nothing else.
func (p planting) run(t *testing.T, disabled ...string) (h history, got *value.Value, hits []explain.Hit) {
	empty := p.value(t, "")
	for i, v := range h.all() {
		*v = p.identified(empty, []int{0, 1, 2, 2, 0, 2, 2}[i])
	}
	p.plant(&h)
	h.decode(p.schema)
	r := p.resourceWith("")
	if p.List != "" {
		r = p.resourceWith(p.list())
	}
	var private []byte
	if p.Stored != "" {
		private = r.recordOf(h.written, h.written, h.stored)
	}
	r.Disabled = disabled
	read := r.OnRead(ReadCall{State: h.state, Fresh: h.read})
	if read.Value != nil && p.Shows {
		wantValue(t, read.Value, h.read)
	}
	h.state = p.decoded(cmp.Or(read.Value, h.read))
	plan := r.OnPlan(PlanCall{State: h.state, Config: h.config, Planned: h.planned, Private: private})
	if plan.Stop != nil && !p.Shows || plan.Doubt != nil {
		t.Fatal(plan.Stop, plan.Doubt)
	}
	return h, cmp.Or(plan.Value, h.planned), append(read.Hits, plan.Hits...)
}

func fired(hits []explain.Hit, name string) bool {
	return slices.ContainsFunc(hits, func(hit explain.Hit) bool { return hit.Rule == name })
}

// edits is false for enforce, which only keeps other lists from editing, and for the proxy.
func edits(r Rule) bool { return r.Name != merge.Enforce.String() && r.Name != Proxy }

// TestExamples runs each rule's examples on every type and pin that has their attributes.
func TestExamples(t *testing.T) {
	ran := map[string]bool{}
	for _, s := range schemas() {
		for _, p := range s.plantings() {
			name := strings.Join([]string{p.rule, p.State, p.Read, p.Config}, " ")
			t.Run(fmt.Sprintf("%s/%s", name, s), func(t *testing.T) {
				h, got, hits := p.run(t)
				switch {
				case p.Shows:
					wantValue(t, got, h.planned)
				case p.Want != "":
					wantValue(t, got, p.into(h.planned, p.Want))
				default:
					wantValue(t, got, h.state)
				}
				ran[name] = ran[name] || p.Shows || fired(hits, p.rule)
				if _, _, hits := p.run(t, p.rule); fired(hits, p.rule) {
					t.Errorf("%s fires while it is disabled", p.rule)
				}
			})
		}
	}
	for _, r := range Rules() {
		kinds := map[bool]bool{}
		for _, e := range r.Examples {
			kinds[e.Shows] = true
			if name := strings.Join([]string{r.Name, e.State, e.Read, e.Config}, " "); !ran[name] {
				t.Errorf("this example fits no type, or does not make its rule fire: %s", name)
			}
		}
		if r.Name != Proxy && (!kinds[true] || !kinds[false] && edits(r)) {
			t.Errorf("%s needs an example on which it fires, and a near miss", r.Name)
		}
	}
}
