package emulator

import "github.com/tidwall/gjson"

// How services and jobs differ between v2 and v1, from the two references.
// Until the last lines of each list, everything sits where v2 has it.

var serviceDifferences = all(
	sharedDifferences,
	onlyInV2("latestReadyRevision", "latestCreatedRevision", "trafficStatuses", "uri", "urls"),
	moved("description", annotation("description"), same),
	moved("ingress", annotation("ingress"), words("INGRESS_TRAFFIC_ALL", "all", "INGRESS_TRAFFIC_INTERNAL_ONLY", "internal",
		"INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER", "internal-and-cloud-load-balancing")),
	moved("invokerIamDisabled", annotation("invoker-iam-disabled"), flag),
	moved("iapEnabled", annotation("iap-enabled"), flag),
	moved("sshEnabled", annotation("ssh-enabled"), flag),
	moved("defaultUriDisabled", annotation("default-url-disabled"), flag),
	moved("customAudiences", annotation("custom-audiences"), asText),
	moved("scaling.minInstanceCount", annotation("minScale"), asText),
	moved("scaling.maxInstanceCount", annotation("maxScale"), asText),
	moved("scaling.manualInstanceCount", annotation("manualInstanceCount"), asText),
	moved("scaling.scalingMode", annotation("scalingMode"), words("AUTOMATIC", "automatic", "MANUAL", "manual")),
	moved("buildConfig.name", annotation("build-name"), same),
	moved("buildConfig.sourceLocation", annotation("build-source-location"), same),
	moved("buildConfig.imageUri", annotation("build-image-uri"), same),
	inEach("traffic", moved("revision", "revisionName", same), trafficType),

	runtimeDifferences("template."),
	moved("template.scaling.minInstanceCount", `template.annotations.autoscaling\.knative\.dev/minScale`, asText),
	moved("template.scaling.maxInstanceCount", "template.annotations."+gjson.Escape(templateMaximumKey), asText),
	moved("template.sessionAffinity", "template."+annotation("sessionAffinity"), flag),
	moved("template.healthCheckDisabled", "template."+annotation("health-check-disabled"), flag),
	moved("template.timeout", "template.timeoutSeconds", seconds),
	moved("template.maxInstanceRequestConcurrency", "template.containerConcurrency", same),
	flagOfAllContainers("resources.cpuIdle", "template."+annotation("cpu-throttling"), true),
	flagOfAllContainers("resources.startupCpuBoost", "template."+annotation("startup-cpu-boost"), false),
	byContainerName("template.containers", "baseImageUri", "template."+annotation("base-images")),
	impliedInV1("template."+annotation("base-images"), "template.runtimeClassName", "run.googleapis.com/linux-base-image-update"),

	moved("template.revision", "spec.template.metadata.name", same),
	metadataDifferences,
	moved("template", "spec.template.spec", same),
	moved("traffic", "spec.traffic", same),
	futureFieldsMoved("", "spec."),
)

var jobDifferences = all(
	sharedDifferences,
	onlyInV2("executionCount", "latestCreatedExecution"),
	runtimeDifferences("template.template."),
	moved("template.template.timeout", "template.template.timeoutSeconds",
		spelling{func(v gjson.Result) string { return Quote(seconds.toV1(v)) }, seconds.toV2}),

	metadataDifferences,
	moved("template.template", "spec.template.spec.template.spec", same),
	moved("template.taskCount", "spec.template.spec.taskCount", same),
	moved("template.parallelism", "spec.template.spec.parallelism", same),
	moved("startExecutionToken", "spec.startExecutionToken", same),
	moved("runExecutionToken", "spec.runExecutionToken", same),
	futureFieldsMoved("template.", "spec.template.spec."),
	futureFieldsMoved("", "spec."),
)

var metadataDifferences = all(
	moved("labels", "metadata.labels", same),
	moved("annotations", "metadata.annotations", same),
	moved("template.labels", "spec.template.metadata.labels", same),
	moved("template.annotations", "spec.template.metadata.annotations", same),
)

func annotation(name string) string { return `annotations.run\.googleapis\.com/` + name }

var sharedDifferences = all(
	// Each version's server writes these for itself.
	onlyInV2("name", "uid", "etag", "generation", "observedGeneration", "createTime", "updateTime",
		"creator", "lastModifier", "terminalCondition", "conditions"),
	onlyInV1("apiVersion", "kind", "metadata", "spec", "status",
		annotation("ingress-status"), annotation("operation-id"), annotation("urls"), "template."+annotation("sandbox"),
		`annotations.serving\.knative\.dev/creator`, `annotations.serving\.knative\.dev/lastModifier`,
		`template.labels.client\.knative\.dev/nonce`),
	systemLabels("labels"), systemLabels("template.labels"),

	moved("launchStage", annotation("launch-stage"), same),
	moved("client", annotation("client-name"), same),
	moved("clientVersion", annotation("client-version"), same),
	moved("template.client", "template."+annotation("client-name"), same),
	moved("template.clientVersion", "template."+annotation("client-version"), same),
)

// runtimeDifferences covers what a service's template and a job's task have in common. The prefix ends in a dot.
func runtimeDifferences(at string) difference {
	return all(
		moved(at+"serviceAccount", at+"serviceAccountName", same),
		moved(at+"executionEnvironment", "template."+annotation("execution-environment"),
			words("EXECUTION_ENVIRONMENT_GEN1", "gen1", "EXECUTION_ENVIRONMENT_GEN2", "gen2")),
		moved(at+"encryptionKey", "template."+annotation("encryption-key"), same),
		moved(at+"vpcAccess.connector", "template."+annotation("vpc-access-connector"), same),
		moved(at+"vpcAccess.egress", "template."+annotation("vpc-access-egress"),
			words("ALL_TRAFFIC", "all-traffic", "PRIVATE_RANGES_ONLY", "private-ranges-only")),
		moved(at+"vpcAccess.networkInterfaces", "template."+annotation("network-interfaces"), asText),
		moved(at+"gpuZonalRedundancyDisabled", "template."+annotation("gpu-zonal-redundancy-disabled"), flag),
		moved(at+"nodeSelector.accelerator", at+`nodeSelector.run\.googleapis\.com/accelerator`, same),
		byContainerName(at+"containers", "dependsOn", "template."+annotation("container-dependencies")),
		cloudSQLAnnotation(at),
		secretAliases(at),
		inEach(at+"containers", inEach("env",
			moved("valueSource.secretKeyRef.secret", "valueFrom.secretKeyRef.name", same),
			moved("valueSource.secretKeyRef.version", "valueFrom.secretKeyRef.key", same))),
		inEach(at+"volumes",
			moved("secret.secret", "secret.secretName", same),
			inEach("secret.items", moved("version", "key", same)),
			moved("emptyDir.medium", "emptyDir.medium", words("MEMORY", "Memory")),
			moved("gcs.bucket", "csi.volumeAttributes.bucketName", same),
			moved("gcs.mountOptions", "csi.volumeAttributes.mountOptions", commas),
			moved("gcs.readOnly", "csi.readOnly", same),
			impliedInV1("csi", "csi.driver", "gcsfuse.run.googleapis.com")),
	)
}
