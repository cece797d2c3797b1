package acctest

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-version"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
)

var conditionalStep = regexp.MustCompile(`(?m)^((?:\[!?upstream[^\]]*\] )+)`)

var versionCondition = regexp.MustCompile(`\[(!?)([^\]]*)\]`)

// shortSetups returns what a scenario runs on under -short: its newest pin, the
// oldest of its first "# on:" line, and the oldest that reaches any step that those skip.
func (s scenario) shortSetups() []rig.Setup {
	byPin := func(a, b rig.Setup) int {
		return version.Must(version.NewVersion(a.Upstream)).Compare(version.Must(version.NewVersion(b.Upstream)))
	}
	chosen := slices.Compact([]rig.Setup{slices.MaxFunc(s.setups, byPin), slices.MinFunc(s.firstLine, byPin)})
	oldestFirst := slices.SortedStableFunc(slices.Values(s.setups), byPin)
	for _, conditions := range conditionalStep.FindAllString(s.text, -1) {
		reaches := func(setup rig.Setup) bool { return meets(setup, conditions) }
		if i := slices.IndexFunc(oldestFirst, reaches); i >= 0 && !slices.ContainsFunc(chosen, reaches) {
			chosen = append(chosen, oldestFirst[i])
		}
	}
	return chosen
}

// meets reports whether a setup runs a step that has conditions such as "[upstream>=5] [!upstream>=7]".
// A malformed one counts as met, so that the script reports it.
func meets(setup rig.Setup, conditions string) bool {
	for _, match := range versionCondition.FindAllStringSubmatch(conditions, -1) {
		if holds, err := upstreamIs(setup.Upstream, match[2]); err == nil && holds == (match[1] == "!") {
			return false
		}
	}
	return true
}

func TestShortSetups(t *testing.T) {
	on := func(cli tools.Tool, pins ...string) []rig.Setup {
		var setups []rig.Setup
		for _, pin := range pins {
			setups = append(setups, rig.Setup{CLI: cli, Upstream: pin})
		}
		return setups
	}
	first := on(tools.Terraform115, "6.2.0", "6.11.1", "7.33.0")
	all := slices.Concat(first, on(tools.OpenTofu111, "7.33.0", "5.42.0", "4.84.0"))
	const always = "terraform-1.15.5/7.33.0 terraform-1.15.5/6.2.0 "
	for text, want := range map[string]string{
		"empty":                             always,
		"[upstream<7] empty":                always,
		"[!upstream>=6] empty":              always + "opentofu-1.11.5/4.84.0 ",
		"[upstream>6.5] [upstream<7] empty": always + "terraform-1.15.5/6.11.1 ",
	} {
		var got string
		for _, setup := range (scenario{text: text, setups: all, firstLine: first}).shortSetups() {
			got += fmt.Sprintf("%s/%s ", setup.CLI, setup.Upstream)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}
