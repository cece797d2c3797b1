package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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
  lifecycle {
    ignore_changes = [template[0].containers[0].image]
  }
}
`

const (
	allowVariables = `allow { fields = ["env.*"] }`
	shareImage     = `share { fields = ["image"] }`
)

var story = []chapter{
	{"story-adopt", "`runshim adopt` replaces `ignore_changes` with a list, and the plan stays empty.", []string{"ignore"}, func(t *team) {
		t.rewrite(`^$`, fmt.Sprintf(configuration, t.project, t.ref.Name, t.region, label, t.runID, helloImage))
		t.must(t.workspace.CLIPath, "init")
		t.must(t.workspace.CLIPath, "apply", "-auto-approve")
		t.must(t.runshim, "adopt", "-auto-approve")
		t.plansNothing()
		// The next step that adopt names.
		t.rewrite(`ignore\s*\{[^{}]*\}`, allowVariables+"\n"+shareImage)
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
	{"story-stop", "Without the list, an apply stops before it undoes the deploy.", []string{"share"}, func(t *team) {
		t.rewrite(regexp.QuoteMeta(shareImage), "")
		if result := t.exec(t.workspace.CLIPath, "apply", "-auto-approve"); result.ExitCode == 0 {
			t.contradict("The apply succeeded.")
		} else if !strings.Contains(result.Stderr, "runshim") || !strings.Contains(result.Stderr, "enforce") {
			t.err = fmt.Errorf("the apply failed for another reason:\n%s", result.Output())
		}
		t.read(emulator.Service)
		t.has(values{"image": placeholderImage})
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

// rewrite replaces what a pattern matches in main.tf, which is empty at first.
func (t *team) rewrite(pattern, replacement string) {
	if t.stopped() {
		return
	}
	text, err := os.ReadFile(filepath.Join(t.workspace.Dir, "main.tf"))
	switch old := regexp.MustCompile(pattern); {
	case err != nil && !os.IsNotExist(err):
		t.err = err
	case !old.Match(text):
		t.err = fmt.Errorf("nothing in main.tf matches %s:\n%s", pattern, text)
	default:
		t.err = t.workspace.Write("main.tf", old.ReplaceAllLiteralString(string(text), replacement))
	}
}
