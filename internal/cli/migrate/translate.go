package migrate

import (
	"slices"
	"strings"

	"runshim/normalize/owner"
)

// A translation says what replaces an entry on one resource. One of rule, field
// and obstacle is set.
type translation struct {
	entry
	rule     string
	field    string
	obstacle string
}

// notSettings are the attributes that no other tool writes to the live object:
// its identity, Terraform's own options, and what the server reports.
var notSettings = []string{
	"name", "location", "project", "metadata.namespace",
	"autogenerate_revision_name", "deletion_policy", "deletion_protection", "timeouts", "spec.force_override",
	"conditions", "create_time", "creator", "delete_time", "etag", "execution_count", "expire_time", "generation", "id",
	"instance_split_statuses", "last_modifier", "latest_created_execution", "latest_created_revision", "latest_ready_revision",
	"observed_generation", "reconciling", "status", "terminal_condition", "traffic_statuses", "uid", "update_time", "uri", "urls",
	"effective_annotations", "effective_labels", "terraform_labels",
	"metadata.effective_annotations", "metadata.effective_labels", "metadata.terraform_labels",
	"metadata.generation", "metadata.resource_version", "metadata.self_link", "metadata.uid",
	"template.metadata.generation", "template.metadata.resource_version", "template.metadata.self_link", "template.metadata.uid",
	"template.spec.serving_state",
}

func (r resource) translate(e entry, disabledRules []string) translation {
	t := translation{entry: e}
	switch {
	case r.hidesOwnList(e):
		t.obstacle = "it keeps a runshim annotation from taking effect, so without it the plan would change"
	case e.all:
		t.field = string(owner.All)
	case e.path == nil:
		t.obstacle = "it is not an attribute path"
	case slices.ContainsFunc(notSettings, func(name string) bool { return strings.HasPrefix(e.path.attributes()+".", name+".") }):
		t.obstacle = "lists cover the settings of the live resource, and this is not one"
	case strings.Contains(e.path.String(), ".env["):
		t.obstacle = "it names a variable by its position: list it as env.NAME"
	default:
		if t.rule = r.coveringRule(e.path); t.rule == "" || slices.Contains(disabledRules, t.rule) {
			t.rule, t.field = "", r.fieldFor(e.path)
			if list, err := owner.Parse(t.field); err != nil || len(list) != 1 || strings.Contains(t.field, "*") {
				t.field, t.obstacle = "", "a list cannot name this key"
			}
		}
	}
	return t
}

// fieldFor returns a word of the lists where it covers the same as the path on
// this resource, and otherwise the path.
func (r resource) fieldFor(at path) string {
	text, isService := at.String(), r.resourceType() == "google_cloud_run_v2_service"
	switch {
	case text == "instance_splits":
		return string(owner.Traffic)
	case strings.HasSuffix(text, ".containers[0].image") && r.hasOneContainer(at):
		return string(owner.Image)
	case isService && (text == "scaling" || text == "template[0].scaling") && r.ignores("scaling") && r.ignores("template[0].scaling"):
		return string(owner.Scaling)
	case isService && text == "scaling":
		return "scaling[0]" // the bare word would cover the template's block too
	}
	return text
}

func (r resource) hasOneContainer(firstImage path) bool {
	secondImage := slices.Clone(firstImage)
	secondImage[len(secondImage)-2].index = 1
	return r.configured(secondImage).IsNull()
}

func (r resource) ignores(text string) bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool { return e.path.String() == text })
}

// annotation returns the path of the annotation that holds the resource's own list.
func (r resource) annotation(mode owner.Mode) path {
	at := path{{name: "annotations"}, {name: mode.Annotation(), key: true}}
	if r.isV1() {
		return append(path{{name: "metadata"}, {}}, at...)
	}
	return at
}

// hidesOwnList reports whether the entry covers an annotation that holds a list.
// No list can do that.
func (r resource) hidesOwnList(e entry) bool {
	return slices.ContainsFunc(owner.Modes(), func(mode owner.Mode) bool {
		at := r.annotation(mode)
		covered := e.all || e.path != nil && at.startsWith(e.path)
		return covered && (len(e.path) == len(at) || isSet(r.configured(at)))
	})
}

// ownList returns the fields of the resource's runshim/ignore annotation, if
// that certainly counts.
func (r resource) ownList() owner.List {
	if slices.ContainsFunc(r.entries, r.hidesOwnList) {
		return nil
	}
	text, _ := knownText(r.configured(r.annotation(owner.Ignore)))
	list, _ := owner.Parse(text)
	return list
}
