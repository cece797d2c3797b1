package emulator_test

import (
	"net/http"
	"testing"

	"runshim/acctest/emulator"
)

var (
	apiV2  = emulator.Ref{Kind: emulator.Service, Name: "api"}
	apiV1  = emulator.Ref{Kind: emulator.ServiceV1, Name: "api"}
	apiJob = emulator.Ref{Kind: emulator.Job, Name: "api"}
)

// with starts an emulator that holds one object.
func with(t *testing.T, options emulator.Options, ref emulator.Ref, runtime string) client {
	c, e := start(t, options), endpoints[ref.Kind]
	c.call(200, http.MethodPost, e.create, e.with("", runtime))
	return c
}

func TestTheDefaultMaximumMayBeOnTheService(t *testing.T) {
	options := emulator.Options{ServiceMaximum: true}
	with(t, options, apiV2, minimal).has(apiV2, "scaling.maxInstanceCount", "20", "template.scaling", "")
	with(t, options, apiV1, minimal).has(apiV1,
		"annotation.run.googleapis.com/maxScale", "20", "template.annotation.autoscaling.knative.dev/maxScale", "")
}

func TestABlockOfZerosMayBeLeftOut(t *testing.T) {
	const runtime = minimal + `,"scaling":{"minInstanceCount":0},"volumes":[{"name":"tmp","emptyDir":{}}]`
	with(t, emulator.Options{ServiceMaximum: true}, apiV2, runtime).has(apiV2, "template.scaling", "{}")
	with(t, emulator.Options{ServiceMaximum: true, DropEmptyBlocks: true}, apiV2, runtime).has(apiV2, "template.scaling", "", "volumes.0.emptyDir", "{}")
}

func TestAConnectorsNameMayBeShortened(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		const full = "projects/p/locations/l/connectors/private"
		path := map[emulator.Kind]string{
			emulator.Service: "template.vpcAccess.connector", emulator.WorkerPool: "template.vpcAccess.connector",
			emulator.Job: "template.template.vpcAccess.connector", emulator.ServiceV1: "template.annotation.run.googleapis.com/vpc-access-connector",
		}[ref.Kind]
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		c.check(c.Edit(ref, text(path, full)))
		c.has(ref, path, full)
		c.SetOptions(emulator.Options{ShortConnector: true})
		c.check(c.Edit(ref))
		c.has(ref, path, "private")
	})
}

func TestZoneKeys(t *testing.T) {
	const redundancy = "template.annotation.run.googleapis.com/gpu-zonal-redundancy-disabled"
	c := with(t, emulator.Options{ZoneKeys: true}, apiV1, minimal)
	c.has(apiV1, "label.run.googleapis.com/satisfiesPzs", "true", redundancy, "")
	c.check(c.Edit(apiV1, text(`containers.0.resources.limits.nvidia\.com/gpu`, "1")))
	c.has(apiV1, redundancy, "false")
	c.check(c.Edit(apiV1, text(redundancy, "true")))
	c.has(apiV1, redundancy, "true")
}

func TestGitHubsActionMayDropTerraformsLabel(t *testing.T) {
	const label = "label.goog-terraform-provisioned"
	c := with(t, emulator.Options{ActionDropsLabel: true}, apiV2, minimal)
	c.check(c.Deploy(emulator.CloudBuild, apiV2, text(label, "true")))
	c.has(apiV2, label, "true")
	c.check(c.Deploy(emulator.GitHubAction, apiV2))
	c.has(apiV2, label, "")
}

func TestCloudSQLInstancesMayComeBackSorted(t *testing.T) {
	const runtime, path = minimal + `,"volumes":[{"name":"cloudsql","cloudSqlInstance":{"instances":["b","a"]}}]`, "volumes.0.cloudSqlInstance.instances"
	with(t, emulator.Options{}, apiV2, runtime).has(apiV2, path, `["b","a"]`)
	with(t, emulator.Options{SortedInstances: true}, apiV2, runtime).has(apiV2, path, `["a","b"]`)
}

func TestAnUpdateMayKeepWhatItOmits(t *testing.T) {
	c, e := with(t, emulator.Options{KeepsOmitted: true}, apiV2, minimal), endpoints[emulator.Service]
	c.check(c.Deploy(emulator.Gcloud, apiV2, text("env.A", "1"), text("label.old", "1"),
		emulator.Change{Path: "invokerIamDisabled", JSON: "true"}, emulator.Change{Path: "template.sessionAffinity", JSON: "true"}))
	c.call(200, e.update, e.object, `{"labels":{"new":"1"},"template":{`+minimal+`}}`)
	c.has(apiV2, "invokerIamDisabled", "true", "template.sessionAffinity", "true", "labels", `{"new":"1"}`, "env.A", "", "revision", "")
	c.call(200, e.update, e.object, `{"invokerIamDisabled":false,"template":{`+minimal+`}}`)
	c.has(apiV2, "invokerIamDisabled", "")
}

func TestAWriteOfTheDescriptionMayGoUncounted(t *testing.T) {
	c := with(t, emulator.Options{UncountedWrites: true}, apiV2, minimal)
	c.check(c.Edit(apiV2, text("description", "one")))
	c.has(apiV2, "description", "one", "generation", "1", "etag", `"v1-000002"`, "updateTime", "2025-01-01T00:02:00Z")
	c.check(c.Edit(apiV2))
	c.has(apiV2, "generation", "2")
	c.check(c.Edit(apiV2, text("description", "two"), text("image", "other")))
	c.has(apiV1, "metadata.generation", "3", "metadata.resourceVersion", "v1-000004")
	c.check(c.Edit(apiV1, text("annotation.run.googleapis.com/description", "three")))
	c.has(apiV1, "metadata.generation", "3", "metadata.resourceVersion", "v1-000005")
}

func TestAnUpdateThatChangesNothingMayGoUncounted(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		generation := "generation"
		if ref.Kind == emulator.ServiceV1 {
			generation = "metadata.generation"
		}
		c.SetOptions(emulator.Options{UncountedNoOps: true})
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		c.call(200, e.update, e.object, e.with("", minimal))
		c.has(ref, generation, "1")
		c.check(c.Edit(ref, text("label.team", "web")))
		c.has(ref, generation, "2")
	})
}
