package cli

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"runshim/normalize"
)

func runRules(args ...string) (status int, stdout, stderr string) {
	var out, errOut bytes.Buffer
	status = execute(append([]string{"rules"}, args...), &out, &errOut)
	return status, out.String(), errOut.String()
}

func TestRulesPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	if _, want, _ := runRules("--markdown"); strings.ReplaceAll(string(page), "\r\n", "\n") != want {
		t.Error("docs/rules.md is stale: run make docs")
	}
}

func TestRulesListsEveryRule(t *testing.T) {
	status, out, _ := runRules()
	if lines := strings.Count(out, "\n"); status != 0 || lines != len(normalize.Rules()) {
		t.Fatalf("status %d, %d lines:\n%s", status, lines, out)
	}
	for _, rule := range normalize.Rules() {
		if !strings.Contains(out, rule.Name+" ") || !strings.Contains(out, rule.Summary) {
			t.Errorf("the list lacks %s", rule.Name)
		}
	}
}

func TestRulesDescribesOne(t *testing.T) {
	if status, out, _ := runRules("quantities"); status != 0 || !strings.Contains(out, "`1G` against `1Gi`") || strings.Count(out, "## ") != 1 {
		t.Errorf("status %d:\n%s", status, out)
	}
	if status, _, errOut := runRules("quantites"); status != 2 || !strings.Contains(errOut, `Did you mean "quantities"?`) {
		t.Errorf("status %d:\n%s", status, errOut)
	}
}
