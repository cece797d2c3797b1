package status

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	rt "runshim/internal/repotest"
)

func deployed(name, image string) Member {
	return Member{
		Address: "module." + name + ".google_cloud_run_v2_service.this", Name: name, Location: "europe-west1", Ready: true,
		Images: []Image{{Image: image}}, ImagesServe: true,
		Traffic:      []Share{{Revision: name + "-00123-abc", Percent: new(100), Latest: true}},
		LastModifier: "github-deployer@acme-production.iam.gserviceaccount.com", UpdateTime: "2025-01-01T10:20:30.5+01:00",
	}
}

func TestTheTableKeepsToTheScreen(t *testing.T) {
	const registry = "europe-west1-docker.pkg.dev/acme-production/apps"
	var r Report
	for i := range 3 {
		name := fmt.Sprint("notifications-", i)
		r.Fleet = append(r.Fleet, deployed(name, registry+"/"+name+":"+strings.Repeat("0123abcd", 5)))
	}
	r.Fleet = append(r.Fleet, deployed("other", "docker.io/stranger/miner:1"), deployed("other", "a"), deployed(strings.Repeat("long", 12), "\x1b[2J"))
	r.Fleet[4].Address, r.Fleet[4].Location = "twin", "us-east1"

	r.Resources = []Resource{{Address: "address", Fields: []Field{{
		Field: "image", List: "share", Kept: true, IsLive: true, IsConfigured: true, isImage: true,
		Live: &r.Fleet[0].Images[0].Image, Configured: new(registry + "/notifications-0:first"),
	}}}}

	var text strings.Builder
	cmd := job.Recursive(&cobra.Command{})
	cmd.SetOut(&text)
	rt.Must(t, printText(cmd, []outcome{{Path: ".", Report: r}}))
	table := text.String()
	rt.Contains(t, table, "share     ~/notifications-0:0123abcd..., configured ...:first\n")
	rt.Contains(t, table, "~/notifications-1:0123abcd", "~ is "+registry, "100% 00123-abc", "2025-01-01 09:20", "github-deployer@...",
		"docker.io/stranger/miner:1", "other (us-east1)", `"\x1b[2J"`)
	for line := range strings.Lines(table) {
		if width(strings.TrimSuffix(line, "\n")) > screenWidth {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestTheVerdictVouchesOnlyForWhatIsWell(t *testing.T) {
	well := outcome{Path: "a", Report: Report{Fleet: []Member{deployed("api", "app")}}}
	for want, other := range map[string]outcome{
		"What is live is what the configuration says.\n": {},
		"": {Err: errors.New("no credentials")},
		"All is ready, but not every template's image is serving.\n": {Report: Report{Fleet: []Member{{Ready: true}}}},
		"1 resource needs attention:\n  b: x.y: not ready\n":         {Path: "b", Report: Report{Attention: []Attention{{"x.y", []Problem{NotReady}}}}},
	} {
		if got := verdict([]outcome{well, other}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
