package main

import (
	"slices"

	"runshim/acctest/emulator"
	"runshim/normalize"
)

// writeChecks state what the conditional write assumes. On v1, the path "etag" is the resource version.
var writeChecks = slices.Concat(
	check{
		name: "stale-etag", states: "An update with the current etag lands, and one with a stale etag gets 409 `ABORTED`.",
		rules: []string{normalize.Proxy}, run: refusesAStaleWrite,
	}.onEach(emulator.Service, emulator.Job, emulator.WorkerPool),

	[]check{{
		name: "stale-version", states: "On v1, an update with a stale resource version gets 409 `ABORTED`.",
		rules: []string{normalize.Proxy}, kind: emulator.ServiceV1, run: refusesAStaleWrite,
	}},

	check{
		name: "revision-reuse", states: "A revision name used again for another template gets 409 `ALREADY_EXISTS`.",
		rules: []string{"revision-name", normalize.Proxy},
		run: func(p *probe) {
			name := emulator.Quote(p.ref.Name + "-one")
			p.writes(fields{"revision": name})
			p.refuses(nameTaken, fields{"revision": name, "containers.0.env": oneVariable, "etag": emulator.Quote(p.at("etag"))})
		},
	}.onEach(emulator.Service, emulator.ServiceV1),

	check{
		name: "etag-moves", states: "A write changes the etag, whether it changes the template, a label or only the traffic.",
		rules: []string{normalize.Proxy},
		run: func(p *probe) {
			p.writes(nil)
			body := fields{"containers.0.env": oneVariable}
			p.changes("etag", body)
			body["label.team"] = `"web"`
			p.changes("etag", body)
			if p.ref.Kind != emulator.Job {
				body["traffic"] = allTo(p.ref.Kind, p.latestRevision())
				p.changes("etag", body)
			}
		},
	}.onEach(emulator.Service, emulator.Job, emulator.WorkerPool, emulator.ServiceV1),

	check{
		name: "sent-back", states: "What was read can be sent back whole. Its settings stay, and its output-only fields are ignored.",
		rules: []string{normalize.Proxy}, run: keepsWhatIsSentBack,
	}.onEach(emulator.Service, emulator.Job, emulator.WorkerPool, emulator.ServiceV1),
)

func refusesAStaleWrite(p *probe) {
	p.writes(nil)
	etag := emulator.Quote(p.at("etag"))
	p.stores(fields{"etag": etag, "containers.0.env": oneVariable})
	p.refuses(stale, fields{"etag": etag})
	p.read(p.ref.Kind)
	p.has(values{"env.A": "1"})
}

func keepsWhatIsSentBack(p *probe) {
	body := fields{"containers.0.env": oneVariable, "template.label.tier": `"gold"`}
	template, outputOnly := "template", "observedGeneration"
	switch p.ref.Kind {
	case emulator.Service:
		body["traffic"] = `[{"type":"TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST","percent":100,"tag":"t"}]`
	case emulator.ServiceV1:
		body["traffic"] = `[{"latestRevision":true,"percent":100,"tag":"t"}]`
		template, outputOnly = "spec.template", "status.observedGeneration"
	}
	p.writes(body)
	want := values{"label.team": "web", outputOnly: "2"}
	const inOneSpelling = `.@pretty:{"sortKeys":true}.@ugly` // A map's keys may come back in any order.
	for _, path := range []string{template + inOneSpelling, "traffic", "latestCreatedRevision", "status.latestCreatedRevisionName"} {
		want[path] = p.at(path)
	}
	p.sendsBack(fields{"label.team": `"web"`, outputOnly: "99"})
	p.has(want)
}
