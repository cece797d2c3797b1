package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"runshim/acctest/tools"
)

type outcome string

const (
	held         outcome = "held"
	contradicted outcome = "contradicted"
	skipped      outcome = "skipped"
)

// A result is one row of the report.
type result struct {
	name, states string
	rules        []string
	outcome      outcome
	detail       string
	broke        bool // it was skipped because of an error
}

// A report is a table in Markdown that is safe to post.
type report struct {
	target  target
	runID   string
	results []result
}

func (r report) count(o outcome) int {
	var n int
	for _, res := range r.results {
		if res.outcome == o {
			n++
		}
	}
	return n
}

func (r report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# runshim's assumptions, checked against %s\n\n%s, %s, with Terraform %s and google %s: %d held, %d contradicted, %d skipped.\n\n",
		r.target.name, time.Now().UTC().Format(time.DateOnly), r.target.region, tools.Terraform115.Version, tools.LatestUpstream,
		r.count(held), r.count(contradicted), r.count(skipped))
	text.WriteString("| Result | Check | Behaviour | What was seen | Rules affected |\n|---|---|---|---|---|\n")
	for _, o := range []outcome{contradicted, skipped, held} {
		for _, res := range r.results {
			if res.outcome != o {
				continue
			}
			var rules string
			if o == contradicted {
				rules = strings.Join(res.rules, ", ")
			}
			fmt.Fprintf(&text, "| %s | %s | %s | %s | %s |\n", o, res.name, res.states, r.redact(res.detail), rules)
		}
	}
	return text.String()
}

// identifying matches an account, an address, an access token, a project in a full name, and a project's number.
var identifying = regexp.MustCompile("[^\\s`\"]+@[^\\s`\"]+|https?://[^\\s`\"]+|ya29\\.[^\\s`\"]+|projects/[^/\\s`\"]+|\\d{9,}")

// redact makes text that holds values from the server fit for a public table's cell.
func (r report) redact(detail string) string {
	detail = identifying.ReplaceAllString(detail, "…")
	return strings.NewReplacer(r.target.project, "…", r.runID, "…", "|", `\|`, "\n", " ").Replace(detail)
}

// verdict returns an error unless every check that can be run held.
func (r report) verdict() error {
	var broken int
	for _, res := range r.results {
		if res.broke {
			broken++
		}
	}
	if n := r.count(contradicted); n+broken > 0 {
		return fmt.Errorf("%d contradicted, and %d could not be run", n, broken)
	}
	return nil
}
