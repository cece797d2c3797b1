package main

import "runshim/acctest/emulator"

// A demoCase is applied with upstream alone, disturbed, and planned both ways.
type demoCase struct {
	title, story string
	upstream     string
	config       string // a file in cases/
	options      emulator.Options
	// block is what the provider's runshim block holds. A case that has one is first applied through runshim.
	block string

	// existing makes what the configuration imports. Such a case is not applied first.
	existing func(*emulator.Emulator) error
	// outside is what happens behind Terraform's back.
	outside func(*emulator.Emulator) error
	// edit says whether the user then edits the configuration, by its variable "edited".
	edit bool

	// realChanges is the number of lines that runshim must show. Upstream must show more.
	realChanges int
	// afterApply, if any, are values that the service must have once runshim has applied.
	afterApply []liveValue
}

type liveValue struct{ path, value string }

var api = emulator.Ref{Kind: emulator.Service, Name: "api"}

func set(path, value string) emulator.Change {
	return emulator.Change{Path: path, JSON: emulator.Quote(value)}
}

const twoLines = `allow { fields = ["env.*"] }
share { fields = ["image"] }`

var cases = []demoCase{
	{
		title: "Share a service with a deploy pipeline",
		story: "A GitHub action deploys app:2 and sets RELEASE. Then you raise the memory limit.\n" +
			"The provider's runshim block has two lines:\n" + twoLines,
		upstream: "7.33.0",
		config:   "pipeline.tf",
		block:    twoLines,
		outside: func(e *emulator.Emulator) error {
			return e.Deploy(emulator.GitHubAction, api, set("image", "example.com/app:2"), set("env.RELEASE", "2"))
		},
		edit:        true,
		realChanges: 1,
		afterApply: []liveValue{
			{"image", "example.com/app:2"},
			{"env.RELEASE", "2"},
			{"containers.0.resources.limits.memory", "1Gi"},
		},
	},
	{
		title:       "Add one environment variable",
		story:       "The service has two secret-backed variables. You add LOG_LEVEL.",
		upstream:    "6.11.1",
		config:      "empty-values.tf",
		edit:        true,
		realChanges: 2,
	},
	{
		title:    "Share the variables with an outside process",
		story:    `A process sets DYNAMIC_BAR. The service has "runshim/ignore" = "env.DYNAMIC_BAR".`,
		upstream: "7.33.0",
		config:   "ignore.tf",
		outside:  func(e *emulator.Emulator) error { return e.Edit(api, set("env.DYNAMIC_BAR", "set-outside")) },
	},
	{
		title:    "Leave fields to the server's defaults",
		story:    "You apply a minimal v1 service, change nothing and plan again.",
		upstream: "3.0.0",
		config:   "server-defaults.tf",
		options:  emulator.Options{Year2020: true},
	},
	{
		title:    "Put the cloudsql volume first",
		story:    "The server returns it last. You change nothing and plan again.",
		upstream: "7.33.0",
		config:   "volume-order.tf",
	},
	{
		title:    "Import a domain mapping",
		story:    "The provider has default_labels. A replacement would drop the TLS certificate.",
		upstream: "7.33.0",
		config:   "mapping-labels.tf",
		existing: func(e *emulator.Emulator) error {
			return e.Create(emulator.Ref{Kind: emulator.DomainMapping, Name: "www.example.com"},
				[]byte(`{"spec": {"routeName": "api", "certificateMode": "AUTOMATIC"}}`))
		},
	},
}
