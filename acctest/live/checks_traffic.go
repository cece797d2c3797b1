package main

import (
	"fmt"
	"slices"

	"runshim/acctest/emulator"
)

// allTo returns traffic, or a pool's instance splits, that gives everything to one revision.
func allTo(kind emulator.Kind, revision string) string {
	return fmt.Sprintf(map[emulator.Kind]string{
		emulator.Service:    `[{"type":"TRAFFIC_TARGET_ALLOCATION_TYPE_REVISION","revision":%q,"percent":100}]`,
		emulator.WorkerPool: `[{"type":"INSTANCE_SPLIT_ALLOCATION_TYPE_REVISION","revision":%q,"percent":100}]`,
		emulator.ServiceV1:  `[{"revisionName":%q,"percent":100}]`,
	}[kind], revision)
}

// servingAll is where each kind names the revision that has everything.
var servingAll = map[emulator.Kind]string{
	emulator.Service:    "trafficStatuses.#(percent==100).revision",
	emulator.WorkerPool: "instanceSplitStatuses.#(percent==100).revision",
	emulator.ServiceV1:  "status.traffic.#(percent==100).revisionName",
}

// trafficChecks state what a rollback and a failed revision look like.
var trafficChecks = slices.Concat(
	check{
		name: "rollback", states: "Traffic that is sent to an earlier revision by name goes there, and makes no new revision.",
		rules: []string{"share"},
		run: func(p *probe) {
			p.writes(nil)
			first := p.latestRevision()
			p.writes(fields{"containers.0.env": oneVariable})
			second := p.latestRevision()
			p.writes(fields{"containers.0.env": oneVariable, "traffic": allTo(p.ref.Kind, first)})
			p.has(values{servingAll[p.ref.Kind]: first})
			if p.latestRevision() != second {
				p.contradict("The rollback made a revision.")
			}
		},
	}.onEach(emulator.Service, emulator.WorkerPool, emulator.ServiceV1),

	[]check{
		{
			name: "failed-revision", states: "When a revision fails, the service is unready, and its status stays with the last one that served.",
			rules: []string{"share"}, kind: emulator.Service,
			run: func(p *probe) {
				p.writes(nil)
				first, fullName := p.latestRevision(), p.at("latestReadyRevision")
				p.failsToStart()
				p.has(values{"terminalCondition.state": "CONDITION_FAILED", "latestReadyRevision": fullName, "observedGeneration": "1"})
				p.hasAny("terminalCondition.message")
				p.read(emulator.ServiceV1)
				p.has(values{`status.conditions.#(type=="Ready").status`: "False", servingAll[emulator.ServiceV1]: first})
			},
		},
		{
			name: "unready-rollback", states: "Traffic can move while the latest revision has failed, and the service stays unready.",
			rules: []string{"share"}, kind: emulator.Service,
			run: func(p *probe) {
				p.writes(nil)
				first := p.latestRevision()
				p.writes(fields{"containers.0.env": oneVariable})
				p.failsToStart()
				p.stores(fields{"containers.0.command": p.at("containers.0.command"), "traffic": allTo(p.ref.Kind, first)})
				p.has(values{servingAll[p.ref.Kind]: first, "terminalCondition.state": "CONDITION_FAILED"})
			},
		},
	},
)
