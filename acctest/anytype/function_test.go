package anytype

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

const (
	// smallUpstream starts quickly, and splits labels.
	smallUpstream = "5.42.0"
	variables     = "serviceConfig.environmentVariables."
	sourceObject  = "buildConfig.source.storageSource.object"
)

func TestTheExampleKeepsADeployThroughAnUpdate(t *testing.T) {
	t.Parallel()
	r := newRoot(t, rig.Setup{})
	api := r.serveFunctions()
	rt.Must(t, os.CopyFS(r.Dir, os.DirFS("../../examples/function")))
	r.Setenv("TF_VAR_project", emulator.Project)
	r.Setenv("TF_VAR_source_bucket", "sources")
	r.On(rig.Runshim).TF(0, "get")
	r.On(rig.Runshim).TF(0, "apply", "-auto-approve")
	api.has("hello", map[string]string{variables + "RELEASE_ID": "1", sourceObject: "hello.zip"})

	deployed := map[string]string{variables + "RELEASE_ID": "2", variables + "RELEASE_SHA": "f00d", sourceObject: "deployed.zip"}
	api.set("hello", deployed)
	api.set("hello", map[string]string{variables + "MODE": "tampered"})
	report := filepath.Join(r.Home, "report")
	r.Setenv("RUNSHIM_REPORT", report)
	r.Setenv("RUNSHIM_EXPLAIN", "1")
	plan := r.On(rig.Runshim).TF(0, "plan", "-var=memory=512M", "-var=source_object=edited.zip", "-out=tfplan").Stdout
	const source, environment = "build_config[0].source[0].storage_source[0].object", "service_config[0].environment_variables"
	rt.Contains(t, plan, "runshim: google_cloudfunctions2_function hello (", "ignore: "+source, "ignore: "+environment, `"tampered" -> "prod"`)
	if strings.Contains(plan, "RELEASE_") || strings.Contains(plan, "edited.zip") {
		t.Errorf("the plan shows what is ignored:\n%s", plan)
	}
	rt.Contains(t, rt.Read(t, report), `"type":"google_cloudfunctions2_function","name":"hello"`, fmt.Sprintf(`"rules":{"ignore":[%q,%q]}`, source, environment))

	r.On(rig.Runshim).TF(0, "apply", "tfplan")
	api.has("hello", deployed)
	api.has("hello", map[string]string{"serviceConfig.availableMemory": "512M", variables + "MODE": "prod"})
}

// function returns a configuration of one function, whose provider has default labels.
func function(list, arguments string) string {
	return fmt.Sprintf(`
provider "google" {
  default_labels = { owner-default = "terraform", env = "prod" }
  runshim {
    ignore {
      types = ["google_cloudfunctions2_function"]
      %s
    }
  }
}
resource "google_cloudfunctions2_function" "hello" {
  name     = "hello"
  location = "us-central1"
  %s
}`, list, arguments)
}

func TestAListedLabelDoesNotComeBack(t *testing.T) {
	t.Parallel()
	r := newRoot(t, rig.Setup{Upstream: smallUpstream})
	api := r.serveFunctions()
	const list = "fields = [\"labels[\\\"owner-*\\\"]\"]\nlabels = { env = \"prod\" }\nnames = [\"hel*\"]"
	const labels = `labels = { owner-changed = "terraform", owner-removed = "terraform", tier = %q }`
	r.write("main.tf", function(list, fmt.Sprintf(labels, "one")))
	r.On(rig.Runshim).TF(0, "apply", "-auto-approve")

	outside := map[string]string{"labels.owner-changed": "them", "labels.owner-removed": "", "labels.owner-default": "them", "labels.owner-added": "them"}
	api.set("hello", outside)
	r.On(rig.Runshim).TF(0, "plan", "-detailed-exitcode")
	r.write("main.tf", function(list, fmt.Sprintf(labels, "two")))
	r.On(rig.Runshim).TF(0, "apply", "-auto-approve")
	api.has("hello", outside)
	api.has("hello", map[string]string{"labels.tier": "two", "labels.env": "prod"})
}

func TestAnImportKeepsWhatIsListed(t *testing.T) {
	t.Parallel()
	const id = "projects/" + emulator.Project + "/locations/us-central1/functions/hello"
	r := newRoot(t, rig.Setup{Upstream: smallUpstream})
	api := r.serveFunctions()
	api.set("hello", map[string]string{"name": id, "description": "theirs", "labels.team": "theirs"})
	r.write("import.tf", fmt.Sprintf("import {\nto = google_cloudfunctions2_function.hello\nid = %q\n}", id))
	r.write("main.tf", function(`fields = ["description", "labels.team"]`, "description = \"ours\"\nlabels = { team = \"ours\", tier = \"one\" }"))
	r.On(rig.Runshim).TF(0, "apply", "-auto-approve")
	api.has("hello", map[string]string{"description": "theirs", "labels.team": "theirs", "labels.tier": "one"})
}

func TestABadListWritesNothing(t *testing.T) {
	t.Parallel()
	r := newRoot(t, rig.Setup{Upstream: smallUpstream})
	api := r.serveFunctions()
	r.write("main.tf", function(`fields = ["description"]`, ""))
	rt.Must(t, r.SetBlock(`ignore {
  types  = ["google_cloudfunction2_function"]
  fields = ["*"]
}
ignore {
  types  = ["google_cloudfunctions2_function"]
  fields = ["event_trigger.event_filters.value", "service_config.avalable_memory"]
}`))
	r.fails([]string{"apply", "-auto-approve"},
		`runshim.ignore[0].types: unknown resource type (entry 1). Did you mean "google_cloudfunctions2_function"?`,
		`a path cannot lead into a set`, `List the whole set`, `Did you mean "available_memory"?`)
	api.wrote(0)
}

// Terraform lets such a resource keep a value only in place of a configured one.
func TestAResourceOnThePluginFramework(t *testing.T) {
	t.Parallel()
	const topic = "projects/" + emulator.Project + "/topics/events"
	r := newRoot(t, rig.Setup{Plain: true})
	rt.Must(t, r.SetBlock("ignore {\ntypes = [\"google_storage_notification\"]\nfields = [\"object_name_prefix\"]\n}"))
	r.writeState(stored{resourceType: "google_storage_notification", name: "new", schemaVersion: 1, attributes: object{
		"id": "files/notificationConfigs/1", "bucket": "files", "payload_format": "NONE", "topic": topic, "object_name_prefix": "theirs/",
	}})
	const resource = "resource \"google_storage_notification\" \"new\" {\nbucket = \"files\"\npayload_format = \"NONE\"\ntopic = %q\n%s\n}"
	r.write("main.tf", fmt.Sprintf(resource, topic, `object_name_prefix = "ours/"`))
	r.On(rig.Runshim).TF(0, "plan", "-refresh=false", "-detailed-exitcode")
	r.write("main.tf", fmt.Sprintf(resource, topic, ""))
	r.fails([]string{"plan", "-refresh=false"}, "with google_storage_notification.new", "on the plugin framework", "this value of object_name_prefix", "ignore_changes")
}

func TestCheckAndStatusCoverTheType(t *testing.T) {
	t.Parallel()
	r := newRoot(t, rig.Setup{Upstream: smallUpstream})
	api := r.serveFunctions()
	r.write("main.tf", function(`fields = ["service_config.environment_variables[\"RELEASE_*\"]", "labels.owner-default"]`, `
  description = "ours"
  service_config {
    environment_variables = { RELEASE_ID = "1", RELEASE_TOKEN = sensitive("first-secret") }
  }`))
	r.TF(0, "init")
	r.Runshim(0, "install")
	r.TF(0, "apply", "-auto-approve")
	api.set("hello", map[string]string{
		variables + "RELEASE_ID": "2", variables + "RELEASE_TOKEN": "second-secret", variables + "RELEASE_SHA": "f00d",
		"description": "theirs", "labels.owner-default": "them",
	})

	status := r.Runshim(0, "status", "--show-values").Unwrapped()
	rt.Contains(t, status, "google_cloudfunctions2_function.hello", "description no list", `labels["owner-default"] ignore not as configured, value withheld`,
		`service_config.environment_variables["RELEASE_ID"] ignore 2, configured 1`, `service_config.environment_variables["RELEASE_SHA"] ignore f00d`)
	if strings.Contains(status, "-secret") {
		t.Errorf("status shows a secret: %s", status)
	}
	api.wrote(1)

	rt.Contains(t, r.Runshim(0, "check").Unwrapped(), "main.tf:5", "google_cloudfunctions2_function")
	r.write("main.tf", function(`fields = ["descrptio"]`, ""))
	rt.Contains(t, r.Runshim(1, "check").Unwrapped(), "main.tf:7", `Did you mean "description"?`)
}
