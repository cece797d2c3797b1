package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Planner runs the CLI with one choice of providers.
type Planner struct {
	// Dir is a private directory of the planner's own.
	Dir string

	trial     Trial
	providers Providers
	env       []string
}

// Setenv sets a variable for the CLI and the providers.
func (p *Planner) Setenv(name, value string) { p.env = Setenv(p.env, name, value) }

func (p Planner) planFile() string { return filepath.Join(p.Dir, "plan") }

// Plan makes the plan, with options that win over the user's.
func (p Planner) Plan(ctx context.Context, options ...string) (Log, error) {
	// The last of a repeated option counts, so these also win over TF_CLI_ARGS.
	output, err := p.run(ctx, slices.Concat([]string{"plan"}, p.trial.command.Args, options,
		[]string{"-json", "-input=false", "-detailed-exitcode=false", "-out=" + p.planFile()})...)
	log := parseLog(output)
	if err != nil {
		return Log{}, fmt.Errorf("%w\n\n%s", err, log.errors())
	}
	return log, nil
}

// Show decodes `show -json` of the plan that p has made, and removes the plan.
func (p Planner) Show(ctx context.Context) (Plan, error) {
	plan, err := decode[Plan](ctx, p, []string{"show", "-json"}, p.planFile())
	return plan, errors.Join(err, os.Remove(p.planFile()))
}

// Schemas decodes `providers schema -json`.
func (p Planner) Schemas(ctx context.Context) (Schemas, error) {
	return decode[Schemas](ctx, p, []string{"providers", "schema", "-json"})
}

// decode runs a command that follows the plan. It gets the plan's variables, which it may need
// to decrypt the plan or to find a module. A CLI too old to take them has no such need.
func decode[Document any](ctx context.Context, p Planner, command []string, operands ...string) (document Document, err error) {
	p.env = Setenv(p.env, "TF_CLI_ARGS", "") // which may hold options that only a plan takes
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		// These commands hold less than the plan did, and spend a fifth of their time on garbage.
		p.env = Setenv(p.env, "GOGC", "400")
	}
	output, err := p.run(ctx, slices.Concat(command, variableOptions(p.trial.command.Args), operands)...)
	if err != nil && strings.Contains(err.Error()+string(output), "flag provided but not defined: -var") {
		output, err = p.run(ctx, slices.Concat(command, operands)...)
	}
	if err != nil {
		return document, err
	}
	if err := json.Unmarshal(output, &document); err != nil {
		return document, fmt.Errorf("%s printed something other than JSON (if it is a wrapper, name the CLI itself): %w", p.trial.command.Program, err)
	}
	return document, nil
}

// run returns the CLI's standard output, also when it fails.
func (p Planner) run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.trial.program, slices.Concat(p.trial.command.Global, args)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.trial.dir, p.env, &stdout, &stderr
	interruptOnce(cmd)
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case err != nil:
		return stdout.Bytes(), fmt.Errorf("`%s %s` failed %s: %w%s", p.trial.command.Program, args[0], p.providers, err, paragraph(stderr.String()))
	}
	return stdout.Bytes(), nil
}

func paragraph(text string) string {
	if text = strings.TrimSpace(colour.ReplaceAllString(text, "")); text == "" {
		return ""
	}
	return "\n\n" + text
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")
