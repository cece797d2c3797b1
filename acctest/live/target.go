package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"runshim/acctest/emulator"
	"runshim/acctest/gcloud"
	"runshim/acctest/rig"
)

// A target is where the suite runs. It holds all that differs between Google and the emulator.
type target struct {
	name            string
	project, region string

	v1Endpoint, v2Endpoint, projectsEndpoint string

	// gcloudCommand returns gcloud ready to start, with the caller's credentials.
	gcloudCommand func(ctx context.Context, args ...string) (*exec.Cmd, error)
	// emulator is nil at Google.
	emulator *emulator.Emulator
}

var (
	// A project's ID may have a domain before it, as in "example.com:app".
	projectID  = regexp.MustCompile(`^([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]$`)
	regionName = regexp.MustCompile(`^[a-z]+(-[a-z]+)+[0-9]+$`)
)

func googleTarget(project, region string) (target, error) {
	const usage = "run make live PROJECT=my-project REGION=us-central1"
	switch {
	case project == "" || region == "":
		return target{}, errors.New("name a project and a region: " + usage)
	case !projectID.MatchString(project):
		return target{}, fmt.Errorf("%q is not a project's ID (its name and its number will not do): %s", project, usage)
	case !regionName.MatchString(region):
		return target{}, fmt.Errorf("%q is not a region: %s", region, usage)
	}
	return target{
		name: "Cloud Run", project: project, region: region,
		v1Endpoint:       "https://" + region + "-run.googleapis.com/",
		v2Endpoint:       "https://run.googleapis.com/",
		projectsEndpoint: "https://cloudresourcemanager.googleapis.com/",
		gcloudCommand: func(ctx context.Context, args ...string) (*exec.Cmd, error) {
			cmd := exec.CommandContext(ctx, "gcloud", args...)
			if cmd.Err != nil {
				return nil, fmt.Errorf("install the Google Cloud CLI: %w", cmd.Err)
			}
			return cmd, nil
		},
	}, nil
}

func emulatedTarget(ctx context.Context, r *rig.Rig, e *emulator.Emulator) (target, error) {
	w, err := r.Workspace(ctx, rig.Setup{Emulator: e})
	if err != nil {
		return target{}, err
	}
	g := gcloud.Gcloud{Tools: r.Tools, Emulator: e, Home: w.Home}
	return target{
		name: "the emulator", project: emulator.Project, region: emulator.Location,
		v1Endpoint: e.URL() + "/v1/", v2Endpoint: e.URL() + "/", projectsEndpoint: e.URL() + "/",
		gcloudCommand: func(ctx context.Context, args ...string) (*exec.Cmd, error) {
			return g.Command(ctx, emulator.Project, args...)
		},
		emulator: e,
	}, nil
}

// gcloud runs a command in the project without prompts, and returns its standard output.
func (t target) gcloud(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	cmd, err := t.gcloudCommand(ctx, append(args, "--quiet", "--project="+t.project)...)
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("gcloud %s: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(output)), nil
}

// Token returns gcloud's access token, so that every client acts as one account. It does not
// end with the run's context, since the clean-up needs it after an interrupt.
func (t target) Token() (*oauth2.Token, error) {
	token, err := t.gcloud(context.Background(), "config", "config-helper", "--min-expiry=40m", "--format=value(credential.access_token)")
	if err == nil && token == "" {
		err = errors.New("gcloud printed no access token")
	}
	// Terraform cannot renew a token, so one is handed out only while it outlasts any command.
	return &oauth2.Token{AccessToken: token, Expiry: time.Now().Add(20 * time.Minute)}, err
}

// workspace returns a root module whose commands reach the target.
func (t target) workspace(ctx context.Context, r *rig.Rig) (*rig.Workspace, error) {
	w, err := r.Workspace(ctx, rig.Setup{Emulator: t.emulator})
	if err != nil || t.emulator != nil {
		return w, err
	}
	for name := range w.Emulator.Environment() {
		w.Setenv(name, "")
	}
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		w.Setenv(name, os.Getenv(name))
	}
	return w, nil
}
