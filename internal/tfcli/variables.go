package tfcli

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"
)

// variableOptions returns the -var and -var-file options that the CLI finds for a plan with
// these arguments, those in the environment included. A later one wins, so the order is the CLI's.
func variableOptions(planArgs []string) []string {
	// The CLI splits these with the same library, and its plan fails on what that refuses.
	forPlan, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS_plan"))
	forAll, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS"))
	var options []string
	for _, arg := range joinVariableOptions(slices.Concat(forPlan, forAll, planArgs)) {
		if strings.HasPrefix(arg, "-var=") || strings.HasPrefix(arg, "-var-file=") {
			options = append(options, arg)
		}
	}
	return options
}

// joinVariableOptions returns the arguments with each -var and -var-file spelt as -NAME=VALUE.
func joinVariableOptions(args []string) []string {
	var joined []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if strings.HasPrefix(arg, "--var") {
			arg = arg[1:]
		}
		if (arg == "-var" || arg == "-var-file") && i+1 < len(args) {
			i++
			arg += "=" + args[i]
		}
		joined = append(joined, arg)
	}
	return joined
}

// WithPipesSaved returns a plan command in which each -var-file that is a pipe, as in
// -var-file=<(sops -d secrets.tfvars), names a copy below scratch, which must be private.
// A pipe can be read only once, and a trial runs several commands.
func WithPipesSaved(planCommand []string, scratch string) ([]string, error) {
	command := joinVariableOptions(planCommand)
	for i, arg := range command {
		path, isFile := strings.CutPrefix(arg, "-var-file=")
		if info, err := os.Stat(path); !isFile || err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		// The CLI tells JSON by the end of the name.
		saved := filepath.Join(scratch, strconv.Itoa(i)+"-"+filepath.Base(path))
		if err := os.WriteFile(saved, content, 0o600); err != nil {
			return nil, err
		}
		command[i] = "-var-file=" + saved
	}
	return command, nil
}
