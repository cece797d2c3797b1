package acctest

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	"runshim/normalize"
)

// A step of upstream alone, and then a check that it went wrong.
var showsTheFault = regexp.MustCompile(`(?m)^(! )?upstream .*\n(shows|replaces|refused|says) `)

// scenariosOf returns the scenarios that are named after a rule, show its fault and run runshim.
func scenariosOf(all []scenario, rule string) []scenario {
	return slices.DeleteFunc(slices.Clone(all), func(s scenario) bool {
		return !strings.HasPrefix(s.name+"-", rule+"-") || !showsTheFault.MatchString(s.text) || !strings.Contains(s.text, "\nrunshim ")
	})
}

// ofNewerPins are the rules for attributes that no pin of the scenarios has. The tests of
// package normalize run them on types that are written from upstream's source.
var ofNewerPins = []string{"sandbox-order", "execution-tokens"}

func TestEveryRuleHasAScenario(t *testing.T) {
	all := scenarios(t)
	for _, rule := range normalize.Rules() {
		if len(scenariosOf(all, rule.Name)) == 0 && !slices.Contains(ofNewerPins, rule.Name) {
			t.Errorf("add testdata/%s.txtar: it shows the fault with upstream alone, and then runs runshim", rule.Name)
		}
	}
}

func TestTheCoreRulesRunOnEveryCLI(t *testing.T) {
	all := scenarios(t)
	for _, rule := range []string{"empty-values", "ignore", "server-defaults", "volume-order", "mapping-labels"} {
		for _, cli := range []tools.Tool{tools.Terraform115, tools.Terraform15, tools.OpenTofu111} {
			runsOnCLI := func(s scenario) bool {
				return slices.ContainsFunc(s.setups, func(setup rig.Setup) bool { return setup.CLI == cli })
			}
			if !slices.ContainsFunc(scenariosOf(all, rule), runsOnCLI) {
				t.Errorf("no scenario of %s runs on %s", rule, cli)
			}
		}
	}
}

func TestEveryExampleHasAScenario(t *testing.T) {
	entries, err := os.ReadDir(examplesDir)
	if err != nil {
		t.Fatal(err)
	}
	all := scenarios(t)
	for _, entry := range entries {
		runsIt := func(s scenario) bool { return strings.Contains(s.text, "\nexample "+entry.Name()+"\n") }
		if entry.IsDir() && !slices.ContainsFunc(all, runsIt) {
			t.Errorf("no scenario runs examples/%s", entry.Name())
		}
	}
}
