package main

import "runshim/acctest/emulator"

// gcloudChecks state what the real gcloud writes, as the server shows it.
var gcloudChecks = []check{
	{
		name: "gcloud-marks", states: "A deploy leaves the client's name, version and a nonce, and names neither revision nor container.",
		rules: []string{"client-marks", "revision-name", "container-name"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.deploys(otherHelloImage)
			p.has(values{"image": otherHelloImage, "client": "gcloud", "revision": "", "containers.0.name": "", "template.label.client.knative.dev/nonce": ""})
			p.hasAny("clientVersion")
			p.read(emulator.ServiceV1)
			p.has(values{"annotation.run.googleapis.com/client-name": "gcloud", "template.annotation.run.googleapis.com/client-name": "gcloud"})
			p.hasAny("template.label.client.knative.dev/nonce")
		},
	},
	{
		name: "gcloud-rollout", states: "A deploy with a tag and labels names the revision, splits the traffic, and gives the template the service's labels.",
		rules: []string{"revision-name", "deploy-labels", "share"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{"template.label.tier": `"gold"`})
			p.deploys(helloImage, "--tag=canary", "--no-traffic", "--update-labels=commit-sha=c0ffee")
			p.matches("revision", p.ref.Name+"-.+", "a name")
			p.has(values{
				`traffic.#(tag=="canary").revision`: p.at("revision"), `traffic.#(tag=="canary").percent`: "",
				"template.label.commit-sha": "c0ffee", "template.label." + label: p.runID, "template.label.tier": "",
			})
		},
	},
	{
		name: "gcloud-secrets", states: "A secret file gets a volume with a random name, and a secret's full name gets an alias on v1.",
		rules: []string{"secret-volume-name", "ignore"}, kind: emulator.Service,
		run: func(p *probe) {
			fullName := "projects/" + p.projectNumber() + "/secrets/" + p.ref.Name
			p.deploysUnready("--update-secrets=/etc/app/key=" + p.ref.Name + ":1,TOKEN=" + fullName + ":1")
			p.matches("volumes.0.name", ".+-[a-z0-9]{3}-[a-z0-9]{3}", "a random name")
			p.has(values{"volumes.0.secret.secret": p.ref.Name, "containers.0.env.0.valueSource.secretKeyRef.secret": fullName})
			p.read(emulator.ServiceV1)
			p.matches("template.annotation.run.googleapis.com/secrets", "[^,]+:"+fullName, "an alias")
		},
	},
	{
		name: "gcloud-base-image", states: "A deploy's base image is stored with its container.",
		rules: []string{"ignore", "share"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.deploysUnready("--base-image=nodejs22")
			p.matches("containers.0.baseImageUri", ".*nodejs22", "the base image")
		},
	},
}
