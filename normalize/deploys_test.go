package normalize

import (
	"cmp"
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"runshim/normalize/value"
)

// An incident is a world in which others deploy and move traffic, while the user edits,
// replaces and taints. It keeps the truth that runshim has to find out.
type incident struct {
	*world
	t *rapid.T
	// config is as it is written, and made as it last reached the server.
	config, made, lists slots
	// deployed says that the live value is someone else's.
	deployed map[string]bool
	// values counts the values so far, so that each is new.
	values int
}

// parts returns what a deploy consists of on this type.
func (in *incident) parts() []string {
	switch {
	case in.shape.Traffic == nil:
		return []string{"image"}
	case in.hasSandboxes():
		return []string{"image.app", "image.two", "traffic"}
	}
	return []string{"image", "traffic"}
}

func (in *incident) pathOf(part string) value.Path {
	if part == "traffic" {
		return in.shape.Traffic.To("0." + in.shape.TargetRevision)
	}
	if part == "image.two" {
		return in.shape.Sandboxes().Entry("two").To("image")
	}
	return in.shape.Containers().To("0.image")
}

func (in *incident) resource(values slots) *value.Value {
	resource := in.resourceOf(values)
	if in.hasSandboxes() {
		sandboxes := parse(fmt.Sprintf(`templates = [{ name = "one", image = "v0" }, { name = "two", image = %q }]`, values["image.two"]))
		at := in.shape.Spec.To("sandboxes")
		resource = in.resourceOf(slots{"name": "app", "image": values["image.app"], "env.A": values["env.A"]}).With(at, in.part(at, sandboxes))
	}
	if at := in.shape.Traffic; at != nil {
		targets := parse(fmt.Sprintf("percent = 100, %s = %q", in.shape.TargetRevision, values["traffic"]))
		resource = resource.With(at, in.part(at, targets))
	}
	return in.decoded(in.identified(resource, 0))
}

func (in *incident) newValue() string {
	in.values++
	return fmt.Sprint("v", in.values)
}

func (in *incident) mayDeploy(percent int) {
	for _, part := range in.parts() {
		if chance(in.t, percent) {
			object := in.object.With(in.pathOf(part), value.String(in.newValue()))
			if chance(in.t, 30) {
				object = object.With(value.To("client"), value.String("gcloud"))
			}
			if at := in.shape.Sandboxes(); in.hasSandboxes() && chance(in.t, 50) {
				sandboxes := object.At(at).Parts()
				object = object.With(at, object.At(at).WithParts([]*value.Value{sandboxes[1], sandboxes[0]}))
			}
			in.store(object)
			in.deployed[part] = true
			in.t.Log("deployed:", part)
		}
	}
}

func (in *incident) edit() {
	text := ""
	for _, part := range in.parts() {
		if chance(in.t, 25) {
			in.config[part] = in.newValue()
		}
		if chance(in.t, 50) {
			in.lists[part] = []string{"", "allow", "share", "share", "ignore", "enforce", ignoreChanges, ignoreChanges}[below(in.t, 8)]
		}
		if list := in.lists[part]; list != "" && list != ignoreChanges {
			text += list + ":" + part + ";"
		}
	}
	in.config["env.A"] = in.newValue()
	in.Resource = in.resourceWith(text)
	in.HasBlock = true
	in.t.Log(in.schema, "lists:", in.lists, "configured:", in.config, "made:", in.made, "record:", loadPrivate(in.private).Record != nil)
}

const ignoreChanges = "ignore_changes"

// planUpdate plans as Terraform does under ignore_changes.
func (in *incident) planUpdate() savedPlan {
	written := in.resource(in.config)
	config := written
	for _, part := range in.parts() {
		if at := in.pathOf(part); in.lists[part] == ignoreChanges {
			config = config.With(at, in.state.At(at))
		}
	}
	planned := in.decoded(in.upstreamsPlan(in.state, config, false))
	out := in.OnPlan(PlanCall{State: in.state, Config: in.decoded(config), Written: written, Planned: planned, Private: in.private})
	return savedPlan{out, in.state, written, in.decoded(cmp.Or(out.Value, planned))}
}

// planReplacement returns the plan of the creation, or that of the update if that stops.
func (in *incident) planReplacement(isTainted bool) savedPlan {
	config := in.resource(in.config)
	call := PlanCall{Config: config, Planned: config, Tainted: &Existing{in.state, in.private}}
	if !isTainted {
		update := in.planUpdate()
		if update.Stop != nil {
			return update
		}
		call.Private, call.Tainted = update.Private, nil
	}
	return savedPlan{in.OnPlan(call), nil, config, config}
}

// replace reports whether the old object was deleted.
func (in *incident) replace(p savedPlan) bool {
	if !BeginsReplacement(p.Private) {
		in.t.Fatalf("the deletion would not be checked")
	}
	if in.OnReplace(ApplyCall{State: in.state, PlannedPrivate: p.Private, Direct: Remote{Read: in.read}}).Stop != nil {
		return false
	}
	in.uid, in.generation = in.newValue(), 0
	in.applySaved(p)
	return true
}

// round plays one plan and its apply, and holds them to promise 9.
func (in *incident) round() {
	in.mayDeploy(35)
	in.edit()
	in.refresh()
	hasRecord, how := loadPrivate(in.private).Record != nil, []string{"update", "update", "replace", "taint"}[below(in.t, 4)]
	p := in.planUpdate()
	if how != "update" {
		p = in.planReplacement(how == "taint")
	}
	atStake := false
	for _, part := range in.parts() {
		list := in.lists[part]
		isKept := how == "update" && (list == "share" || list == "ignore" || list == ignoreChanges)
		atStake = atStake || in.deployed[part] && in.config[part] == in.made[part] && list != "enforce" && !isKept
	}
	in.t.Log(how, "stops:", p.Stop != nil)
	// With no record, a stop in doubt is allowed.
	if stops := p.Stop != nil; p.Doubt != nil || atStake && !stops || stops && !atStake && hasRecord {
		in.t.Fatalf("a deploy is at stake: %v, but the plan says %v %v", atStake, p.Stop, p.Doubt)
	} else if stops {
		return
	}

	in.mayDeploy(20)
	before := in.object
	if how == "update" {
		in.applySaved(p)
	} else if !in.replace(p) {
		return
	}
	for _, part := range in.parts() {
		at := in.pathOf(part)
		state, was, live := in.state.At(at).Text(), before.At(at).Text(), in.object.At(at).Text()
		isEdit, list := in.config[part] != in.made[part], in.lists[part]
		switch {
		case in.deployed[part] && live != was && !isEdit && list != "enforce":
			in.t.Fatalf("the deployed %s is lost", part)
		case isEdit && hasRecord && list != "ignore" && list != ignoreChanges && live != in.config[part]:
			in.t.Fatalf("the edit of %s did not land: state has %s, and %s is live", part, state, live)
		}
		if live != was || how != "update" {
			in.deployed[part] = false
		}
		// The first record takes the configuration as it finds it.
		if live == in.config[part] || !hasRecord {
			in.made[part], in.deployed[part] = in.config[part], live != in.config[part]
		}
	}
}

// TestNoApplyUndoesADeploy plays deploys and rollbacks against updates, replacements and
// taints, under every list and ignore_changes, and with or without a record.
func TestNoApplyUndoesADeploy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := schemas()[below(t, len(schemas()))]
		if schema.shape.Mapping {
			return
		}
		in := &incident{
			world: &world{t: t, schema: schema, Resource: schema.resourceWith("")}, t: t,
			config: slots{"image": "v0", "image.app": "v0", "image.two": "v0", "traffic": "v0"}, lists: slots{}, deployed: map[string]bool{},
		}
		in.made = maps.Clone(in.config)
		if in.apply(in.resource(in.config)); chance(t, 50) {
			in.private = nil
		}
		for range 4 {
			in.round()
		}
	})
}
