package emulator_test

import (
	"testing"

	"runshim/acctest/emulator"
)

func TestGcloudCreatesAndMarks(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, _ endpoint) {
		c.check(c.Deploy(emulator.Gcloud, ref, text("image", "example.com/team/app:1"), text("label.team", "web")))
		c.has(ref, "template.label.team", "web", "template.label.cloud.googleapis.com/location", "")
		if ref.Kind != emulator.Job {
			c.has(ref, "revision", "api-00001-rev")
		}
		if ref.Kind == emulator.ServiceV1 {
			c.has(ref, "annotation.run.googleapis.com/client-name", "gcloud", "template.label.client.knative.dev/nonce", "nonce-1",
				"template.annotation.client.knative.dev/user-image", "example.com/team/app:1")
			return
		}
		c.has(ref, "client", "gcloud", "clientVersion", "501.0.0", "containers.0.name", "app-1")
	})
}

func TestEachToolsOwnMarks(t *testing.T) {
	for tool, marks := range map[emulator.Tool][]string{
		emulator.Console:      {"client", "cloud-console", "clientVersion", "", "template.labels", ""},
		emulator.GitHubAction: {"template.label.managed-by", "github-actions"},
		emulator.CloudBuild:   {"template.label.managed-by", "gcp-cloud-build-deploy-cloud-run", "template.label.gcb-build-id", "build-1"},
		emulator.CloudDeploy:  {"template.label.managed-by", "google-cloud-deploy", "label.project-id", emulator.Project},
		emulator.FromSource:   {"buildConfig.imageUri", "app"},
	} {
		c, ref := start(t, emulator.Options{}), emulator.Ref{Kind: emulator.Service, Name: "api"}
		c.check(c.Deploy(tool, ref, text("image", "app")))
		c.has(ref, marks...)
		if c.Deploy(tool+"-misspelt", ref) == nil {
			t.Error("an unknown tool deployed")
		}
	}
}

func TestEditingVariables(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, _ endpoint) {
		c.check(c.Deploy(emulator.Gcloud, ref, text("image", "app"), text("env.A", "1"), text("env.B", "2"), text("env.C", "3")))
		c.check(c.Edit(ref, emulator.Change{Path: "env.A"}, emulator.Change{Path: "env.ABSENT"}, text("secret.B", "7"), text("env.C", "4")))
		c.has(ref, "containers.0.env.#.name", `["B","C"]`, "env.B", "", "secret.B", "7", "env.C", "4")
	})
}

func TestAnEditKeepsTheRevisionUnlessTheTemplateChanges(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, _ endpoint) {
		c.check(c.Deploy(emulator.Gcloud, ref, text("image", "app")))
		c.check(c.Edit(ref, text("label.team", "web")))
		c.has(ref, "revision", "api-00001-rev")
		c.check(c.Edit(ref, text("image", "other")))
		c.has(ref, "revision", "")
	}, emulator.Job)
}

func TestRestoreGoesBackOnAnyEmulator(t *testing.T) {
	first, second := start(t, emulator.Options{}), start(t, emulator.Options{})
	ref := emulator.Ref{Kind: emulator.Service, Name: "api"}
	first.check(first.Deploy(emulator.Gcloud, ref, text("image", "one")))
	snapshot := first.Snapshot()
	first.check(first.Deploy(emulator.Gcloud, ref, text("image", "two")))
	for _, c := range []client{first, second} {
		c.Restore(snapshot)
		c.has(ref, "image", "one")
		c.check(c.Deploy(emulator.Gcloud, ref, text("image", "three")))
		c.has(ref, "revision", "api-00002-rev")
	}
}
