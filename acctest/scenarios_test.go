package acctest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"github.com/rogpeppe/go-internal/testscript"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
)

// A scenario is one file of testdata.
type scenario struct {
	name, path, text string
	setups           []rig.Setup // from its "# on: CLI UPSTREAM..." lines
	firstLine        []rig.Setup // those of the first such line
}

var onLine = regexp.MustCompile(`(?m)^# on: (\S+) (.+)$`)

// needsPlain finds steps that look at upstream's package, log or schema.
var needsPlain = regexp.MustCompile(`(?m)^installed |TF_LOG|providers schema`)

func scenarios(t *testing.T) []scenario {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios in testdata: %v", err)
	}
	var all []scenario
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := scenario{name: strings.TrimSuffix(filepath.Base(path), ".txtar"), path: path, text: string(text)}
		for _, match := range onLine.FindAllStringSubmatch(s.text, -1) {
			cli, err := tools.ParseCLI(match[1])
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			for upstream := range strings.FieldsSeq(match[2]) {
				if _, err := version.NewVersion(upstream); err != nil {
					t.Fatalf("%s: %v", path, err)
				}
				s.setups = append(s.setups, rig.Setup{CLI: cli, Upstream: upstream, Plain: needsPlain.MatchString(s.text)})
			}
			if s.firstLine == nil {
				s.firstLine = s.setups
			}
		}
		if len(s.setups) == 0 {
			t.Fatalf(`%s needs a line such as "# on: terraform-1.15.5 7.33.0"`, path)
		}
		all = append(all, s)
	}
	return all
}

func TestScenarios(t *testing.T) {
	r, err := rig.New(os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	for _, s := range scenarios(t) {
		setups := s.setups
		if testing.Short() {
			setups = s.shortSetups()
		}
		for _, setup := range setups {
			testscript.RunT(namedT{t, fmt.Sprintf("%s/%s/%s", s.name, setup.CLI, setup.Upstream)}, testscript.Params{
				Files:              []string{s.path},
				Setup:              func(env *testscript.Env) error { return startSession(t.Context(), r, setup, env) },
				Cmds:               commands(),
				Condition:          func(condition string) (bool, error) { return upstreamIs(setup.Upstream, condition) },
				RequireUniqueNames: true,
			})
		}
	}
}

// namedT gives a script's subtest a name that includes the CLI and upstream.
type namedT struct {
	*testing.T
	name string
}

func (t namedT) Run(_ string, f func(testscript.T)) {
	t.T.Run(t.name, func(sub *testing.T) { f(namedT{T: sub}) })
}

func (namedT) Verbose() bool { return false }

// upstreamIs evaluates a condition such as [upstream>=6].
func upstreamIs(upstream, condition string) (bool, error) {
	text, ok := strings.CutPrefix(condition, "upstream")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	constraint, err := version.NewConstraint(text)
	if err != nil {
		return false, err
	}
	v, err := version.NewVersion(upstream)
	return err == nil && constraint.Check(v), err
}
