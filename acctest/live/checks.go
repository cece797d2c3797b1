package main

import (
	"slices"

	"runshim/acctest/emulator"
)

// allChecks are those of the table in acctest/emulator/README.md.
func allChecks() []check {
	return slices.Concat(recordedChecks, gcloudChecks, referenceChecks, reportedChecks, assumptionChecks, writeChecks, trafficChecks)
}

const oneVariable = `[{"name":"A","value":"1"}]`

// assumptionChecks state what nobody has documented or reported.
var assumptionChecks = []check{
	{
		name: "drops-omitted", states: "An update drops each field that it omits.",
		rules: []string{"learned"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{"description": `"one"`, "template.sessionAffinity": "true"})
			p.has(values{"description": "one", "template.sessionAffinity": "true"})
			p.writes(nil)
			p.has(values{"description": "", "template.sessionAffinity": ""})
		},
	},
	{
		name: "counts-every-write", states: "A write that makes no revision raises the generation too.",
		rules: []string{"learned"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.changes("generation", fields{"description": `"one"`})
			p.changes("generation", fields{"description": `"one"`, "label.team": `"web"`})
			p.changes("generation", fields{"description": `"one"`, "label.team": `"web"`, "ingress": `"INGRESS_TRAFFIC_INTERNAL_ONLY"`})
		},
	},
	{
		name: "counts-no-ops", states: "An update that changes nothing raises the generation.",
		rules: []string{"learned"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.changes("generation", nil)
		},
	},
	{
		name: "update-time", states: "A write of the description alone moves the update time.",
		rules: []string{"learned"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.changes("updateTime", fields{"description": `"one"`})
		},
	},
	{
		name: "failed-write-lands", states: "A write whose container does not start is stored, and raises the generation.",
		rules: []string{"allow", "share", "learned"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.failsToStart()
			p.has(values{"containers.0.command.0": "/no-such-program", "generation": "2"})
		},
	},
	{
		name: "env-order", states: "Variables keep their order, and another order makes another revision.",
		rules: []string{"env-order", "revision-name"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{"containers.0.env": `[{"name":"A","value":"1"},{"name":"B","value":"2"}]`})
			p.changes("latestCreatedRevision", fields{"containers.0.env": `[{"name":"B","value":"2"},{"name":"A","value":"1"}]`})
			p.has(values{"containers.0.env.#.name": `["B","A"]`})
		},
	},
}
