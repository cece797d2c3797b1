package status

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	rt "runshim/internal/repotest"
)

const registry = "europe-west1-docker.pkg.dev/acme-production/apps"

func deployed(name, live string) resource {
	address := "module." + name + ".google_cloud_run_v2_service.this"
	return resource{Address: address, member: &member{
		Address: address, Name: name, Location: "europe-west1", Ready: true,
		Images: []image{{Image: live}}, ImagesServe: true,
		Traffic:      []share{{Revision: name + "-00123-abc", Percent: new(100), Latest: true}},
		LastModifier: "github-deployer@acme-production.iam.gserviceaccount.com", UpdateTime: "2025-01-01T10:20:30.5+01:00",
	}}
}

// built returns a service to which a pipeline has deployed, with names as long as real ones.
func built(name string) resource {
	live := registry + "/" + name + ":" + strings.Repeat("0123abcd", 5)
	r := deployed(name, live)
	r.Fields = []field{{
		Field: "image", List: "share", Kept: true, IsLive: true, IsConfigured: true, isImage: true,
		Live: &live, Configured: new(registry + "/" + name + ":first"),
	}}
	return r
}

// printed returns the text of one report for each root module, and requires it to fit the screen.
func printed(t *testing.T, reports ...report) string {
	t.Helper()
	var outcomes []outcome
	for i, r := range reports {
		outcomes = append(outcomes, outcome{Path: fmt.Sprint("envs/", i), Report: r})
	}
	var text strings.Builder
	cmd := job.Recursive(&cobra.Command{})
	rt.Must(t, cmd.ParseFlags([]string{"--recursive"}))
	cmd.SetOut(&text)
	rt.Must(t, printText(cmd, outcomes))
	for line := range strings.Lines(text.String()) {
		if width(strings.TrimSuffix(line, "\n")) > screenWidth {
			t.Errorf("too wide: %s", line)
		}
	}
	return text.String()
}

func TestTheTextKeepsToTheScreen(t *testing.T) {
	twin, drifted := deployed("other", "a"), deployed(strings.Repeat("long", 12), "\x1b[2J")
	twin.Address, twin.member.Address, twin.member.Location = "twin", "twin", "us-east1"
	drifted.Fields = []field{{Field: "annotation." + strings.Repeat("example.", 11), IsLive: true}}
	text := printed(t, report{resources: []resource{
		built("notifications-0"), built("notifications-1"), deployed("other", "docker.io/stranger/miner:1"), twin, drifted,
	}})
	rt.Contains(t, text, "share     "+registry+"/notifications-0:0123abcd..., configured ...:first\n")
	rt.Contains(t, text, "~/notifications-1:0123abcd", "~ is "+registry, "100% 00123-abc", "2025-01-01 09:20", "github-deployer@...",
		"docker.io/stranger/miner:1", "other (us-east1)", `"\x1b[2J"`, "no list: the next apply reverts it")
}

func TestFortyServicesTakeALineEach(t *testing.T) {
	reports := make([]report, 3)
	for i := range 40 {
		reports[i%3].resources = append(reports[i%3].resources, built(fmt.Sprint("notifications-", i)))
	}
	text := printed(t, reports...)
	tables, _, _ := strings.Cut(text, "module.")
	whole := regexp.MustCompile(`(?m)^  notifications-\d+ +yes +~/notifications-\d+:0123abcd\.\.\. +100% 00123-abc +2025-01-01 09:20 +github-deployer@\S+$`)
	if got := len(whole.FindAllString(tables, -1)); got != 40 {
		t.Errorf("%d services have one line, before any field:\n%s", got, text)
	}
}

func TestTheVerdictVouchesOnlyForWhatIsWell(t *testing.T) {
	well := outcome{Path: "a", Report: report{resources: []resource{deployed("api", "app")}}}
	only := func(m member) report { return report{resources: []resource{{Address: m.Address, member: &m}}} }
	for want, other := range map[string]outcome{
		"What is live is what the configuration says.\n": {},
		"": {Err: errors.New("no credentials")},
		"All is ready, but not every template's image is serving.\n": {Report: only(member{Ready: true})},
		"1 resource needs attention:\n  b: web: not ready\n":         {Path: "b", Report: only(member{Address: "x.y", Name: "web"})},
	} {
		if got := verdict([]outcome{well, other}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
