package cloudrun

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

// validate checks a list against the real types of an upstream version.
func validate(t *testing.T, version, text string) error {
	t.Helper()
	data, err := os.ReadFile("../testdata/types-" + version + ".json")
	if err != nil {
		t.Fatal(err)
	}
	var types map[string]cty.Type
	if err := json.Unmarshal(data, &types); err != nil {
		t.Fatal(err)
	}
	list, err := ParseFields(text)
	if err != nil {
		t.Fatal(err)
	}
	return ValidateFields(list, types)
}

func TestValidateAcceptsPathsOfAnyType(t *testing.T) {
	const paths = `image, env.ANY, *, uri, etag, Description, template, template[0], scaling.min_instance_count
		template.containers.args, template[0].containers[0].args, template.0.containers.12.args
		template.containers[app-*].env[MODE].value, template.template.containers["app"].command
		template.spec.containers.resources.limits.cpu, template.containers.resources.limits["nvidia.com/gpu"]
		labels[team], metadata[0].annotations.run.googleapis.com/ingress, template.labels.0, template.containers.args[0]`
	if err := validate(t, "7.33.0", paths); err != nil {
		t.Error(err)
	}
}

func TestValidateSaysWhatWasMeant(t *testing.T) {
	for path, want := range map[string]string{
		"nonsense":                          "The valid fields are env.NAME, image,",
		"templete[0].containers":            `Did you mean "template[0].containers"? The valid fields`,
		"template.containers[app].arg":      `Did you mean "template.containers[app].args"? The valid attributes of template.containers[app] are args, base_image_uri,`,
		"template.Containers":               `Did you mean "template.containers"?`,
		"template.nonsense":                 "The valid attributes of template are annotations,",
		`template[0]["containers"]`:         `Did you mean "template[0].containers"?`,
		"template.0.0":                      "The valid attributes of template.0 are",
		"scaling.min_instance_cnt":          `Did you mean "scaling.min_instance_count"?`,
		"containers.args":                   `Did you mean "template.containers.args"?`,
		"template.limits.cpu":               `Did you mean "template.containers.resources.limits.cpu"?`,
		"template.containers.args[a]":       `Did you mean "template.containers.args"? It has no parts`,
		"description.text":                  `Did you mean "description"? It has no parts`,
		"labels[team].name":                 `Did you mean "labels[team]"? It has no parts`,
		"labels.team[0]":                    `Did you mean "labels.team"? It has no parts`,
		"template.spec.containers.anything": "The valid attributes of template.spec.containers are",
	} {
		err := validate(t, "7.33.0", "image, uri, "+path)
		if err == nil || !strings.HasPrefix(err.Error(), "unknown field ") || !strings.Contains(err.Error(), `". `+want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func TestValidateGoesByThePin(t *testing.T) {
	const path = "template.containers.base_image_uri"
	if old, current := validate(t, "5.42.0", path), validate(t, "7.33.0", path); old == nil || current != nil {
		t.Errorf("got %v on 5.42.0 and %v on 7.33.0", old, current)
	}
}
