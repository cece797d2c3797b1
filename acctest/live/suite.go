package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

// parallelism is how many objects are written at once.
const parallelism = 4

// A suite is one run of the checks and the story.
type suite struct {
	target     target
	rig        *rig.Rig
	checks     []check
	story      []chapter
	in         io.Reader
	out        io.Writer
	reportPath string
}

func (s suite) run(ctx context.Context) error {
	c, err := newClient(ctx, s.target)
	if err != nil {
		return err
	}
	if err := c.preflight(ctx); err != nil {
		return fmt.Errorf("nothing was created, as %w", err)
	}
	leftovers, err := c.made(ctx)
	if err != nil {
		return fmt.Errorf("nothing was created, as the region's objects cannot be listed: %w", err)
	}
	runID := strings.ToLower(rand.Text()[:6])
	if !s.confirm(ctx, runID, leftovers) {
		return errors.New("nothing was created or deleted, as the answer was not yes")
	}
	if err := c.deleteAll(ctx, leftovers); err != nil {
		return fmt.Errorf("clearing what an earlier run left: %w", err)
	}

	r := &runner{suite: s, client: c, runID: runID}
	results, err := r.runAndCleanUp(ctx)
	report := report{s.target, runID, results}
	_, _ = fmt.Fprintf(s.out, "\n%s\n", report)
	if writeErr := os.WriteFile(s.reportPath, []byte(report.String()), 0o644); writeErr != nil {
		return errors.Join(err, fmt.Errorf("saving the report, which is printed above: %w", writeErr))
	}
	_, _ = fmt.Fprintf(s.out, "That report is in %s. It names no project, account or token, so it is safe to post.\n", s.reportPath)
	if ctx.Err() != nil {
		return errors.Join(errors.New("interrupted"), err)
	}
	return errors.Join(report.verdict(), err)
}

func (s suite) confirm(ctx context.Context, runID string, leftovers []emulator.Ref) bool {
	count := map[emulator.Kind]int{emulator.Service: min(1, len(s.story))}
	for _, c := range s.checks {
		count[c.kind]++
	}
	_, _ = fmt.Fprintf(s.out, `On %s, in project %s and region %s, this will create up to:
  %d services, which scale to zero and are not open to the public
  %d jobs, which are never run
  %d worker pools, with no instances
They use Google's public sample images and the default compute service account.
Each is named %s%s-N and labelled %s=%[8]s.
It deletes them at the end, also after a failure or Ctrl-C.
`, s.target.name, s.target.project, s.target.region, count[emulator.Service]+count[emulator.ServiceV1],
		count[emulator.Job], count[emulator.WorkerPool], namePrefix, runID, label)
	if len(leftovers) > 0 {
		_, _ = fmt.Fprintln(s.out, "First it will delete these, which another run made. Say no if that run is still going.")
	}
	for _, ref := range leftovers {
		_, _ = fmt.Fprintf(s.out, "  %s\n", ref)
	}
	_, _ = fmt.Fprint(s.out, "Type yes to go on: ")

	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.in).ReadString('\n')
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line == "yes"
	case <-ctx.Done():
		return false
	}
}

// A runner runs a suite that has been approved.
type runner struct {
	suite
	client   *client
	runID    string
	printing sync.Mutex
}

func (r *runner) runAndCleanUp(ctx context.Context) (results []result, err error) {
	defer func() { err = errors.Join(err, r.cleanUp(context.WithoutCancel(ctx))) }()
	results = make([]result, len(r.checks))
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i, c := range r.checks {
		group.Go(func() error {
			p := r.newProbe(ctx, c.kind, i+1)
			if p.skipped = c.untestable; !p.stopped() {
				c.run(p)
			}
			results[i] = r.conclude(result{name: c.name, states: c.states, rules: c.rules}, p)
			return nil
		})
	}
	err = group.Wait()
	return append(results, r.playStory(ctx)...), err
}

// newProbe numbers its object, since the names of a service and its tag must fit one label of a host name.
func (r *runner) newProbe(ctx context.Context, kind emulator.Kind, number int) *probe {
	ref := emulator.Ref{Kind: kind, Name: fmt.Sprintf("%s%s-%d", namePrefix, r.runID, number)}
	return &probe{client: r.client, ctx: ctx, runID: r.runID, ref: ref, view: kind, err: ctx.Err()}
}

func (r *runner) playStory(ctx context.Context) []result {
	if len(r.story) == 0 {
		return nil
	}
	t := &team{probe: r.newProbe(ctx, emulator.Service, 0)}
	if t.err == nil {
		t.runshim, t.err = r.rig.Runshim()
	}
	if t.err == nil {
		if t.workspace, t.err = r.target.workspace(ctx, r.rig); t.err == nil {
			defer t.workspace.Close()
		}
	}
	var results []result
	for _, c := range r.story {
		if !t.stopped() {
			c.run(t)
		}
		results = append(results, r.conclude(result{name: c.name, states: c.states, rules: c.rules}, t.probe))
		if t.contradictions = nil; t.err != nil {
			t.err, t.skipped = nil, "An earlier step could not be run."
		}
	}
	return results
}

// conclude fills in a result from its probe, and prints it. Only the terminal gets an error's text, which may name anything.
func (r *runner) conclude(res result, p *probe) result {
	var private string
	switch {
	case len(p.contradictions) > 0:
		res.outcome, res.detail = contradicted, strings.Join(p.contradictions, " ")
	case p.skipped != "":
		res.outcome, res.detail = skipped, p.skipped
	case p.err == nil:
		res.outcome = held
	case p.ctx.Err() != nil:
		res.outcome, res.detail = skipped, "The run was interrupted."
	default:
		res.outcome, res.detail, res.broke = skipped, "It could not be run: "+summarize(p.err)+".", true
		private = "\n" + p.err.Error()
	}
	r.printing.Lock()
	defer r.printing.Unlock()
	_, _ = fmt.Fprintf(r.out, "%-13s %s%s\n", res.outcome, res.name, private)
	return res
}

// summarize says what kind of error it is, in words that hold nothing of its text.
func summarize(err error) string {
	switch {
	case statusOf(err) != 0:
		return fmt.Sprint("the API answered ", statusOf(err))
	case errors.Is(err, errNotReady):
		return errNotReady.Error()
	case errors.Is(err, context.DeadlineExceeded):
		return "it timed out"
	}
	return "a command or a connection failed"
}

// cleanUp deletes what this run made. It asks the server, and so also finds an object whose creation
// seemed to fail. It asks twice, since an interrupted Terraform may have left a request on its way.
func (r *runner) cleanUp(ctx context.Context) error {
	_, _ = fmt.Fprintln(r.out, "Deleting what this run created. Ctrl-C now would leave that to the next run.")
	var err error
	for range 2 {
		refs, listErr := r.client.made(ctx)
		refs = slices.DeleteFunc(refs, func(ref emulator.Ref) bool { return !strings.HasPrefix(ref.Name, namePrefix+r.runID+"-") })
		err = errors.Join(listErr, r.client.deleteAll(ctx, refs))
	}
	if err != nil {
		return fmt.Errorf("objects with the label %s=%s may remain: run this again, which deletes them first.\n%w", label, r.runID, err)
	}
	return nil
}
