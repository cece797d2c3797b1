package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/api/cloudresourcemanager/v1"
	"google.golang.org/api/option"
	runv2 "google.golang.org/api/run/v2"

	"runshim/acctest/emulator"
)

// permissions returns what the suite needs on the project. roles/run.developer has them all.
func permissions() []string {
	needed := []string{"run.operations.get", "run.revisions.get"}
	for _, collection := range []string{"services", "jobs", "workerpools"} {
		for _, verb := range []string{"create", "get", "list", "update", "delete"} {
			needed = append(needed, "run."+collection+"."+verb)
		}
	}
	return needed
}

// preflight finds out, without creating anything, whether the suite can run and clean up after itself.
func (c *client) preflight(ctx context.Context) error {
	if _, err := c.tokens.Token(); err != nil {
		return fmt.Errorf("there are no credentials: run `gcloud auth login`.\n%w", err)
	}
	projects, err := cloudresourcemanager.NewService(ctx, option.WithHTTPClient(c.http), option.WithEndpoint(c.projectsEndpoint))
	if err != nil {
		return err
	}
	granted, err := projects.Projects.TestIamPermissions(c.project, &cloudresourcemanager.TestIamPermissionsRequest{Permissions: permissions()}).Context(ctx).Do()
	if err != nil {
		return c.advise(err, "cloudresourcemanager.googleapis.com", "check that the project exists, and that gcloud's account may use it")
	}
	missing := slices.DeleteFunc(permissions(), func(p string) bool { return slices.Contains(granted.Permissions, p) })
	if len(missing) > 0 {
		return fmt.Errorf("gcloud's account lacks %s in %s: check the project's ID, and grant the account roles/run.developer there",
			strings.Join(missing, ", "), c.project)
	}

	// The right to act as the services' account may be granted on that account alone, so only a dry run can tell.
	ref := emulator.Ref{Kind: emulator.Service, Name: namePrefix + "preflight"}
	body, err := c.body(ref, "preflight", nil)
	if err != nil {
		return err
	}
	ctx, _ = withExchange(ctx, body)
	_, err = c.v2.Services.Create(c.parent(ref.Kind), &runv2.GoogleCloudRunV2Service{}).ServiceId(ref.Name).ValidateOnly(true).Context(ctx).Do()
	if err != nil {
		return c.advise(err, "run.googleapis.com", "check the region, the project's billing and its organization's policies")
	}
	return nil
}

// advise puts the next step before an error from an API.
func (c *client) advise(err error, api, otherwise string) error {
	switch text := err.Error(); {
	case statusOf(err) == http.StatusUnauthorized:
		return fmt.Errorf("the credentials were refused: run `gcloud auth login`.\n%w", err)
	case strings.Contains(text, "SERVICE_DISABLED"):
		return fmt.Errorf("an API is disabled: run `gcloud services enable %s --project=%s`.\n%w", api, c.project, err)
	case strings.Contains(strings.ToLower(text), "iam.serviceaccounts.actas"):
		return fmt.Errorf("gcloud's account may not act as the default compute service account: grant it roles/iam.serviceAccountUser on that.\n%w", err)
	}
	return fmt.Errorf("%s refused a dry run in %s: %s.\n%w", api, c.project, otherwise, err)
}
