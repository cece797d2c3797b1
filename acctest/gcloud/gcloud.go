// Package gcloud runs the real gcloud against the emulator, and nothing else.
package gcloud

import (
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"runshim/acctest/emulator"
	"runshim/acctest/tools"
)

// timeout leaves room for the first use, which fetches gcloud.
const timeout = 15 * time.Minute

// Gcloud deploys to one emulator.
type Gcloud struct {
	Tools    *tools.Cache
	Emulator *emulator.Emulator
	Home     string // a private folder
}

// Run runs gcloud in a project and returns all that it printed. A non-zero exit is an error that holds that.
func (g Gcloud) Run(ctx context.Context, project string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd, err := g.Command(ctx, project, args...)
	if err != nil {
		return "", err
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("gcloud %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return string(output), err
}

// Command returns gcloud ready to start in a project.
func (g Gcloud) Command(ctx context.Context, project string, args ...string) (*exec.Cmd, error) {
	command, err := g.Tools.Gcloud(ctx)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, command[0], append(command[1:], args...)...)
	cmd.Dir = g.Home
	cmd.Env, err = g.environment(project)
	return cmd, err
}

// environment is all that gcloud gets. It inherits nothing, least of all NO_PROXY,
// and every way in which it finds a host leads to the emulator.
func (g Gcloud) environment(project string) ([]string, error) {
	server, err := url.Parse(g.Emulator.URL())
	if err != nil {
		return nil, err
	}
	var env []string
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, name+"="+value)
		}
	}
	set(g.Home, "HOME")
	set(filepath.Join(g.Home, "gcloud"), "CLOUDSDK_CONFIG")
	set("emulator-token", "CLOUDSDK_AUTH_ACCESS_TOKEN")
	set(server.String(), "http_proxy", "https_proxy", "all_proxy", "grpc_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "GRPC_PROXY")
	set("http", "CLOUDSDK_PROXY_TYPE")
	set(server.Hostname(), "CLOUDSDK_PROXY_ADDRESS")
	set(server.Port(), "CLOUDSDK_PROXY_PORT")
	set(server.String()+emulator.GcloudPrefix, "CLOUDSDK_API_ENDPOINT_OVERRIDES_RUN",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE", "CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER")
	// Even with its check off, gcloud asks the metadata host for the project's number, past every proxy.
	set(server.Host, "GCE_METADATA_ROOT", "GCE_METADATA_HOST", "GCE_METADATA_IP")
	set("false", "CLOUDSDK_CORE_CHECK_GCE_METADATA")
	set("true", "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING",
		"CLOUDSDK_SURVEY_DISABLE_PROMPTS", "CLOUDSDK_CORE_DISABLE_PROMPTS")
	set(project, "CLOUDSDK_CORE_PROJECT")
	set(emulator.Location, "CLOUDSDK_RUN_REGION")
	return env, nil
}
