package migrate

import (
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
)

// A translation says what replaces an entry on one resource. One of covered,
// field and obstacle is set.
type translation struct {
	entry
	// covered names the rule or the list that does the entry's work already.
	covered  string
	field    merge.Field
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

func isSetting(at fieldpath.Words) bool {
	return !slices.ContainsFunc(notSettings, func(name string) bool { return strings.HasPrefix(attributesOf(at)+".", name+".") })
}

func (r *resource) translate(e entry) translation {
	t := translation{entry: e}
	switch {
	case r.hidesOwnList(e):
		t.obstacle = "it keeps a runshim annotation from taking effect, so without it the plan would change"
	case e.all:
		t.field = cloudrun.All
	case e.path == nil:
		t.obstacle = "it is not an attribute path"
	case !isSetting(e.path):
		t.obstacle = "lists cover the settings of the live resource, and this is not one"
	case strings.Contains(e.path.String(), ".env["):
		t.obstacle = "it names a variable by its position: list it as env.NAME"
	default:
		if rule := r.coveringRule(e.path); rule != "" && !slices.Contains(r.disabled, rule) {
			t.covered = rule
			return t
		}
		t.field = r.fieldFor(e.path)
		if list, err := cloudrun.ParseFields(string(t.field)); err != nil || len(list) != 1 || strings.Contains(string(t.field), "*") {
			t.field, t.obstacle = "", "a list cannot name this key"
		}
	}
	if t.field == "" {
		return t
	}
	return r.besideLists(t)
}

// fieldFor returns a word of the lists where it covers the same as the path on
// this resource, and otherwise the path.
func (r *resource) fieldFor(at fieldpath.Words) merge.Field {
	text, isService := at.String(), r.resourceType() == "google_cloud_run_v2_service"
	switch {
	case text == "instance_splits":
		return cloudrun.Traffic
	case strings.HasSuffix(text, ".containers[0].image") && r.hasOneContainer(at):
		return cloudrun.Image
	case isService && (text == "scaling" || text == "template[0].scaling") && r.ignores("scaling") && r.ignores("template[0].scaling"):
		return cloudrun.Scaling
	case isService && text == "scaling":
		return "scaling[0]" // the bare word would cover the template's block too
	}
	return merge.Field(text)
}

func (r *resource) hasOneContainer(firstImage fieldpath.Words) bool {
	secondImage := slices.Clone(firstImage)
	secondImage[len(secondImage)-2].Text = "1"
	return r.configured(secondImage).IsNull()
}

func (r *resource) ignores(text string) bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool { return e.path.String() == text })
}

// ownKey returns the path of one of the resource's own labels or annotations.
func (r *resource) ownKey(kind, key string) fieldpath.Words {
	at := fieldpath.Words{{Text: kind}, {Text: key, Bracketed: true, Quoted: true}}
	if cloudrun.ShapeOf(r.resourceType(), nil).Knative {
		return append(fieldpath.Words{{Text: "metadata"}, {Text: "0", Bracketed: true}}, at...)
	}
	return at
}

// hidesOwnList reports whether the entry covers an annotation that holds a list.
// No list can do that.
func (r *resource) hidesOwnList(e entry) bool {
	return slices.ContainsFunc(merge.Modes(), func(mode merge.Mode) bool {
		at := r.ownKey("annotations", mode.Annotation())
		covered := e.all || e.path != nil && slices.Equal(at[:min(len(at), len(e.path))], e.path)
		return covered && (len(e.path) == len(at) || isSet(r.configured(at)))
	})
}
