package main

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

// A check states one behaviour that runshim relies on, and tries it on one object.
type check struct {
	name   string
	states string
	rules  []string // those that a contradiction affects
	kind   emulator.Kind
	run    func(*probe)
	// untestable says why a check has no run.
	untestable string
}

// onEach returns a check once for each kind, with the kind at the end of its name.
func (c check) onEach(kinds ...emulator.Kind) []check {
	checks := make([]check, len(kinds))
	for i, kind := range kinds {
		checks[i] = c
		checks[i].name, checks[i].kind = c.name+"-"+string(kind), kind
	}
	return checks
}

// A probe is one run of a check. After an error or a skip, its methods do nothing.
type probe struct {
	*client
	ctx    context.Context
	runID  string
	ref    emulator.Ref
	view   emulator.Kind // the kind that object is shown as
	object gjson.Result  // as it was last read

	contradictions []string
	skipped        string
	err            error
}

func (p *probe) stopped() bool { return p.err != nil || p.skipped != "" }

func (p *probe) contradict(format string, args ...any) {
	if !p.stopped() {
		p.contradictions = append(p.contradictions, fmt.Sprintf(format, args...))
	}
}

// read fetches the object through one version of the API.
func (p *probe) read(view emulator.Kind) {
	if !p.stopped() {
		p.view = view
		p.object, p.err = p.get(p.ctx, emulator.Ref{Kind: view, Name: p.ref.Name})
	}
}

// at returns a value of the object as text, which is empty if the value is absent.
func (p *probe) at(path string) string { return p.object.Get(p.view.Path(path)).String() }

// values holds text by path. An empty text stands for an absent value.
type values map[string]string

func (p *probe) has(want values) {
	for _, path := range slices.Sorted(maps.Keys(want)) {
		switch got := p.object.Get(p.view.Path(path)); {
		case want[path] == "" && got.Exists():
			p.contradict("`%s` is `%s`, not absent.", path, got.Raw)
		case want[path] != "":
			p.matches(path, regexp.QuoteMeta(want[path]), "`"+want[path]+"`")
		}
	}
}

// matches expects a whole value to match a pattern, which the description puts in words.
func (p *probe) matches(path, pattern, description string) {
	switch got := p.at(path); {
	case got == "":
		p.contradict("`%s` is absent, not %s.", path, description)
	case !regexp.MustCompile("^(?:" + pattern + ")$").MatchString(got):
		p.contradict("`%s` is `%s`, not %s.", path, got, description)
	}
}

func (p *probe) hasAny(paths ...string) {
	for _, path := range paths {
		p.matches(path, ".+", "set")
	}
}

// changes expects a write to change a value.
func (p *probe) changes(path string, more fields) {
	before := p.at(path)
	p.writes(more)
	if p.at(path) == before {
		p.contradict("`%s` did not change.", path)
	}
}

// latestRevision returns the short name of the last revision that was made.
func (p *probe) latestRevision() string {
	name := p.at("latestCreatedRevision") + p.at("status.latestCreatedRevisionName")
	return name[strings.LastIndex(name, "/")+1:]
}

// deploys runs "gcloud run deploy" on the service, which exists, and reads it back.
func (p *probe) deploys(image string, flags ...string) {
	if !p.stopped() {
		_, p.err = p.gcloud(p.ctx, append([]string{"run", "deploy", p.ref.Name, "--region=" + p.region, "--image=" + image}, flags...)...)
		p.read(p.ref.Kind)
	}
}

// deploysUnready is deploys for flags with which the revision may not start. It is a skip if nothing was written.
func (p *probe) deploysUnready(flags ...string) {
	if p.stopped() {
		return
	}
	before := p.at("generation")
	if p.deploys(helloImage, flags...); p.err == nil || p.ctx.Err() != nil {
		return
	}
	p.err = nil
	if p.read(p.ref.Kind); p.err == nil && p.at("generation") == before {
		p.skipped = "gcloud failed before it wrote."
	}
}

// projectNumber writes the least body, and reads the number from the name of its default service account.
func (p *probe) projectNumber() string {
	p.writes(nil)
	number, _, _ := strings.Cut(p.at("template.serviceAccount")+p.at("template.template.serviceAccount"), "-")
	return number
}
