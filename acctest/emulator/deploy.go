package emulator

import (
	"fmt"
	"path"
	"strings"
)

// Tool is a way of deploying, which leaves its own marks.
type Tool string

// The deploy tools that are imitated. Gcloud is a release old enough to name each
// revision and container. All but the console run it, and leave its marks too.
const (
	Gcloud       Tool = "old-gcloud"
	Console      Tool = "console"
	GitHubAction Tool = "github-action"
	CloudBuild   Tool = "cloud-build"
	CloudDeploy  Tool = "cloud-deploy"
	FromSource   Tool = "source"
)

// toolLabels returns the labels that a tool writes on its nth deploy, and whether the tool exists.
func toolLabels(tool Tool, ref Ref, n int64) (map[string]string, bool) {
	commit := fmt.Sprintf("c0ffee%034d", n)
	labels, ok := map[Tool]map[string]string{
		Gcloud: nil, Console: nil, FromSource: nil,
		GitHubAction: {"managed-by": "github-actions", "commit-sha": commit},
		CloudBuild: {
			"managed-by": "gcp-cloud-build-deploy-cloud-run", "commit-sha": commit,
			"gcb-build-id": fmt.Sprint("build-", n), "gcb-trigger-id": "trigger-1", "gcb-trigger-region": "global",
		},
		CloudDeploy: {
			"managed-by": "google-cloud-deploy", "delivery-pipeline-id": "pipeline", "release-id": fmt.Sprint("release-", n),
			"target-id": "production", "project-id": ref.Project, "location": ref.Location,
		},
	}[tool]
	return labels, ok
}

// Deploy makes the changes as a tool would, with the tool's marks. It creates
// an object that does not exist; the changes must then give an image.
func (e *Emulator) Deploy(tool Tool, ref Ref, changes ...Change) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	stored, err := e.load(ref)
	if _, exists := e.objects[ref.key()]; !exists {
		stored.json = []byte("{}")
	} else if err != nil {
		return err
	}
	n := stored.writes + 1
	labels, known := toolLabels(tool, ref, n)
	if !known || ref.Kind == DomainMapping {
		return fmt.Errorf("%q is not a tool that deploys %s", tool, ref)
	}
	d := newDraft(ref, stored.json)
	if shapes[ref.Kind].revision != "" {
		d.set("revision", stored.revisions.nextName(ref))
	}
	d.apply(changes)
	for key, value := range labels {
		d.set("label."+key, value)
	}
	if tool == GitHubAction && e.options.ActionDropsLabel {
		d.setRaw("label.goog-terraform-provisioned", "")
	}
	d.copyLabelsToTemplate()
	d.markClient(tool, n)
	if tool == FromSource && ref.Kind == Service {
		d.set("buildConfig.name", fmt.Sprintf("projects/%s/locations/%s/builds/build-%d", projectNumber, ref.Location, n))
		d.set("buildConfig.sourceLocation", fmt.Sprintf("gs://run-sources/services/%s/%d.zip", ref.Name, n))
		d.set("buildConfig.imageUri", d.get("image").Str)
	}
	return e.commit(d)
}

func (d *draft) copyLabelsToTemplate() {
	for key, value := range d.get(shapes[d.ref.Kind].metadata + "labels").Map() {
		if !isReserved(key) {
			d.set("template.label."+key, value.Str)
		}
	}
}

func (d *draft) markClient(tool Tool, n int64) {
	client, clientVersion := "gcloud", fmt.Sprintf("%d.0.0", 500+n)
	if tool == Console {
		client, clientVersion = "cloud-console", ""
	}
	image := d.get("image").Str
	if d.ref.Kind.isV2() {
		d.set("client", client)
		d.set("clientVersion", clientVersion)
		if !d.get("containers.0.name").Exists() {
			d.set("containers.0.name", baseName(image)+"-1")
		}
		return
	}
	for _, annotation := range []string{"annotation.", "template.annotation."} {
		d.set(annotation+"run.googleapis.com/client-name", client)
		d.set(annotation+"client.knative.dev/user-image", image)
		d.setRaw(annotation+"run.googleapis.com/client-version", "")
		if clientVersion != "" {
			d.set(annotation+"run.googleapis.com/client-version", clientVersion)
		}
	}
	d.set("template.label.client.knative.dev/nonce", fmt.Sprint("nonce-", n))
}

// baseName returns "app" for "host/project/app:tag" and "host/app@digest".
func baseName(image string) string {
	name, _, _ := strings.Cut(path.Base(image), "@")
	name, _, _ = strings.Cut(name, ":")
	return name
}
