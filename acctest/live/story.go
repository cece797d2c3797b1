package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"runshim/acctest/emulator"
	"runshim/acctest/plantext"
	"runshim/acctest/rig"
)

// A chapter is a step of the README's story. Each starts where the last one ended.
type chapter struct {
	name, states string
	rules        []string
	run          func(*team)
}

const configuration = `provider "google" {
  project = %q
  %s
}

variable "level" { default = "info" }

resource "google_cloud_run_v2_service" "api" {
  name     = %q
  location = %q
  labels   = { %q = %q }
  template {
    containers {
      image = %q
      env {
        name  = "LOG_LEVEL"
        value = var.level
      }
    }
  }
  %s
}
`

const (
	ignoreImage = "lifecycle {\n    ignore_changes = [template[0].containers[0].image]\n  }"

	blockWithShare = `runshim {
    share { fields = ["image", "traffic"] }
    allow { fields = ["env.*"] }
  }`
	blockWithoutShare = `runshim {
    allow { fields = ["env.*"] }
  }`
)

var story = []chapter{
	{"story-adopt", "After `runshim adopt`, the plan stays empty.", []string{"server-defaults"}, func(t *team) {
		t.configure("", ignoreImage)
		t.must(t.workspace.CLIPath, "init")
		t.must(t.workspace.CLIPath, "apply", "-auto-approve")
		t.must(t.runshim, "adopt", "-auto-approve")
		t.plansNothing()
		// The team goes on to the README's block.
		t.configure(blockWithShare, "")
		t.must(t.workspace.CLIPath, "apply", "-auto-approve")
	}},
	{"story-deploy", "gcloud deploys an image and a variable.", []string{"allow", "share"}, func(t *team) {
		t.deploys(otherHelloImage, "--update-env-vars=RELEASE=2")
		t.has(values{"image": otherHelloImage, "env.RELEASE": "2"})
	}},
	{"story-empty-plan", "The plan after that deploy is empty.", []string{"allow", "share", "client-marks", "server-defaults"}, (*team).plansNothing},
	{"story-edit", "An edit lands, and the deploy stays.", []string{"allow", "share"}, func(t *team) {
		t.must(t.workspace.CLIPath, "apply", "-auto-approve", "-var=level=debug")
		t.read(emulator.Service)
		t.has(values{"env.LOG_LEVEL": "debug", "image": otherHelloImage, "env.RELEASE": "2"})
	}},
	{"story-saved-plan", "A saved plan keeps a deploy that came after it.", []string{"allow", "share"}, func(t *team) {
		t.must(t.workspace.CLIPath, "plan", "-out=saved")
		t.deploys(placeholderImage, "--update-env-vars=RELEASE=3")
		t.must(t.workspace.CLIPath, "apply", "saved")
		t.read(emulator.Service)
		t.has(values{"env.LOG_LEVEL": "info", "image": placeholderImage, "env.RELEASE": "3"})
	}},
	{"story-rollback", "A saved plan keeps a rollback that came after it, and the next plan is empty.", []string{"share"}, func(t *team) {
		good := t.latestRevision()
		t.deploys(otherHelloImage)
		t.must(t.workspace.CLIPath, "plan", "-out=saved", "-var=level=warn")
		t.rollsBack(good)
		t.must(t.workspace.CLIPath, "apply", "saved")
		t.read(emulator.Service)
		t.has(values{"env.LOG_LEVEL": "warn", servingAll[emulator.Service]: good})
		t.must(t.workspace.CLIPath, "apply", "-auto-approve")
		t.plansNothing()
	}},
	{"story-stop", "Without the list, an apply stops before it undoes the deploy.", []string{"share"}, func(t *team) {
		t.configure(blockWithoutShare, "")
		if result := t.exec(t.workspace.CLIPath, "apply", "-auto-approve"); result.ExitCode == 0 {
			t.contradict("The apply succeeded.")
		} else if !strings.Contains(result.Stderr, "runshim") || !strings.Contains(result.Stderr, "enforce") {
			t.err = fmt.Errorf("the apply failed for another reason:\n%s", result.Output())
		}
		t.read(emulator.Service)
		t.has(values{"image": otherHelloImage})
	}},
}

// A team has one service, a root module for it, and a pipeline.
type team struct {
	*probe
	workspace *rig.Workspace
	runshim   string
}

func (t *team) exec(program string, args ...string) rig.Result {
	if t.stopped() {
		return rig.Result{}
	}
	token, err := t.tokens.Token()
	if t.err = err; err != nil {
		return rig.Result{}
	}
	t.workspace.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", token.AccessToken)
	t.workspace.Setenv("TF_CLI_ARGS", "-no-color")
	ctx, cancel := context.WithTimeout(t.ctx, writeTimeout)
	defer cancel()
	result, err := t.workspace.Exec(ctx, rig.Installed, program, args...)
	t.err = err
	return result
}

func (t *team) must(program string, args ...string) rig.Result {
	result := t.exec(program, args...)
	if t.err == nil && result.ExitCode != 0 {
		t.err = fmt.Errorf("%s %s exited with %d:\n%s", filepath.Base(program), strings.Join(args, " "), result.ExitCode, result.Output())
	}
	return result
}

// plansNothing reports the paths that a plan changes. Their values might name the project.
func (t *team) plansNothing() {
	for _, resource := range plantext.Parse(t.must(t.workspace.CLIPath, "plan").Stdout) {
		t.contradict("The plan is not empty.")
		for _, change := range resource.Changes {
			t.contradict("It shows `%s %s`.", change.Sign, change.Path)
		}
	}
}

// configure writes main.tf, with more lines for its provider and for its service.
func (t *team) configure(inProvider, inService string) {
	if !t.stopped() {
		text := fmt.Sprintf(configuration, t.project, inProvider, t.ref.Name, t.region, label, t.runID, helloImage, inService)
		t.err = t.workspace.Write("main.tf", text)
	}
}

// rollsBack sends all traffic to a revision with gcloud.
func (t *team) rollsBack(revision string) {
	if !t.stopped() {
		_, t.err = t.gcloud(t.ctx, "run", "services", "update-traffic", t.ref.Name, "--region="+t.region, "--to-revisions="+revision+"=100")
	}
}
