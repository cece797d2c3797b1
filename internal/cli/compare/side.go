package compare

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"runshim/internal/cli/tfcli"
)

// A side runs the CLI with one choice of providers.
type side struct {
	label    string
	dir      string
	program  string
	command  tfcli.Command
	env      []string
	planFile string
}

// diagnostic omits the snippet, which may quote values.
type diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              *struct {
		Filename string
		Start    struct{ Line int }
	}
}

func (d diagnostic) String() string {
	text := d.Summary
	if d.Range != nil {
		text += fmt.Sprintf(" (%s:%d)", d.Range.Filename, d.Range.Start.Line)
	}
	if d.Address != "" {
		text = d.Address + ": " + text
	}
	return strings.TrimSpace(text + "\n" + d.Detail)
}

func (s side) plan(ctx context.Context) (plan, error) {
	// The last of a repeated option counts, so these also win over TF_CLI_ARGS.
	log, err := s.run(ctx, slices.Concat([]string{"plan"}, s.command.Args,
		[]string{"-json", "-input=false", "-detailed-exitcode=false", "-out=" + s.planFile})...)
	result := newPlan()
	var failures []string
	for _, d := range diagnostics(log) {
		if d.Severity == "error" {
			failures = append(failures, d.String())
		} else {
			result.note(d)
		}
	}
	if err != nil {
		return plan{}, fmt.Errorf("%w\n\n%s", err, strings.Join(failures, "\n\n"))
	}

	shown, err := s.run(ctx, "show", "-json", s.planFile)
	if err != nil {
		return plan{}, err
	}
	return result, errors.Join(s.decode(shown, &result), os.Remove(s.planFile))
}

func (s side) schemas(ctx context.Context) (schemas, error) {
	out, err := s.run(ctx, "providers", "schema", "-json")
	if err != nil {
		return schemas{}, err
	}
	var result schemas
	return result, s.decode(out, &result)
}

func (s side) decode(output []byte, into any) error {
	if err := json.Unmarshal(output, into); err != nil {
		return fmt.Errorf("%s printed something other than JSON (if it is a wrapper, name the CLI itself): %w", s.command.Program, err)
	}
	return nil
}

// run returns the CLI's standard output, also when it fails.
func (s side) run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.program, slices.Concat(s.command.Global, args)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, s.env, &stdout, &stderr
	interruptOnce(cmd)
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case err != nil:
		return stdout.Bytes(), fmt.Errorf("`%s %s` failed %s: %w%s", s.command.Program, args[0], s.label, err, paragraph(stderr.String()))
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

// diagnostics picks them out of the lines that `plan -json` prints.
func diagnostics(log []byte) []diagnostic {
	var found []diagnostic
	for line := range bytes.Lines(log) {
		var message struct{ Diagnostic *diagnostic }
		if json.Unmarshal(line, &message) == nil && message.Diagnostic != nil {
			found = append(found, *message.Diagnostic)
		}
	}
	return found
}
