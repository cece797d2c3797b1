package shim

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mattn/go-shellwords"
	"github.com/shirou/gopsutil/v4/process"
)

// A cliCommand is what Terraform or OpenTofu was told to do.
type cliCommand struct {
	// name is a word such as "plan". It is empty if the command cannot be told.
	name string
	// args are the words after the name, with those of TF_CLI_ARGS.
	args []string
}

// runningCommand reads the command line of the parent process, since no request
// says which command the CLI runs.
var runningCommand = sync.OnceValue(func() cliCommand {
	commandLine, _ := (&process.Process{Pid: int32(os.Getppid())}).CmdlineSlice()
	return parseCommand(commandLine)
})

// mayApplyPlan reports whether the creations and updates that the CLI plans can
// come to be applied. Where the command cannot be told, it says yes.
func mayApplyPlan() bool { return runningCommand().mayApplyPlan() }

// runsTests reports whether the CLI runs its test command.
func runsTests() bool { return runningCommand().name == "test" }

// forcesReplacement reports whether the CLI was given -replace. No request says for which resource.
func forcesReplacement() bool {
	return slices.ContainsFunc(runningCommand().args, func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		return option == "-replace" || option == "--replace"
	})
}

// optionsBeforeCommand are those that take the next word as their value: the
// options of glibc's and musl's loaders, and the CLI's own.
var optionsBeforeCommand = []string{
	"--library-path", "--glibc-hwcaps-prepend", "--glibc-hwcaps-mask", "--inhibit-rpath",
	"--audit", "--preload", "--argv0", "-chdir",
}

func parseCommand(commandLine []string) cliCommand {
	if len(commandLine) == 0 {
		return cliCommand{}
	}
	ofAll, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS"))
	if at := commandPosition(commandLine); at >= 0 {
		// The CLI puts the words of these variables before the command's own.
		ofCommand, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS_" + commandLine[at]))
		return cliCommand{commandLine[at], slices.Concat(ofCommand, ofAll, commandLine[at+1:])}
	}
	if len(ofAll) > 0 && !strings.HasPrefix(ofAll[0], "-") {
		return cliCommand{ofAll[0], ofAll[1:]}
	}
	return cliCommand{}
}

// commandPosition returns the index of the command's name, or -1. Options and
// programs come before it: a loader or an emulator, then the CLI.
func commandPosition(commandLine []string) int {
	for i := 1; i < len(commandLine); i++ {
		word := commandLine[i]
		switch {
		case slices.Contains(optionsBeforeCommand, word):
			i++
		case strings.HasPrefix(word, "-"), namesProgram(word, commandLine[i-1]):
		default:
			return i
		}
	}
	return -1
}

// namesProgram reports whether a word is a path, or the name of a CLI. An
// emulator such as QEMU is given the path, and then the name again.
func namesProgram(word, previous string) bool {
	if strings.Contains(word, "/") || strings.HasPrefix(word, "terraform") || strings.HasPrefix(word, "tofu") {
		return true
	}
	return filepath.IsAbs(previous) && word == filepath.Base(previous)
}

// optionsOfPlanning are those of plan and apply that take a value, which may be the next word.
var optionsOfPlanning = []string{
	"backup", "deprecation", "exclude", "exclude-file", "generate-config-out", "invoke", "json-into", "lock-timeout",
	"out", "parallelism", "replace", "state", "state-out", "target", "target-file", "var", "var-file",
}

func (c cliCommand) mayApplyPlan() bool {
	switch c.name {
	case "destroy", "refresh", "import", "console":
		return false
	case "plan", "apply":
		switches, savedPlan := c.planningArguments()
		// A saved plan is applied as it is, whatever the options say.
		return savedPlan || !switches["destroy"] && !switches["refresh-only"]
	}
	return true
}

// planningArguments returns which switches of plan or apply are on, and whether
// apply is given a saved plan.
func (c cliCommand) planningArguments() (switches map[string]bool, savedPlan bool) {
	switches = map[string]bool{}
	for i := 0; i < len(c.args); i++ {
		option, text, hasText := strings.Cut(strings.TrimLeft(c.args[i], "-"), "=")
		switch {
		case !strings.HasPrefix(c.args[i], "-"):
			savedPlan = c.name == "apply"
		case hasText:
			switches[option], _ = strconv.ParseBool(text)
		case slices.Contains(optionsOfPlanning, option):
			i++
		default:
			switches[option] = true
		}
	}
	return switches, savedPlan
}
