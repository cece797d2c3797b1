package shim

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mattn/go-shellwords"
	"github.com/shirou/gopsutil/v4/process"
)

// destroying reports whether the CLI was told to destroy. No request says so, and
// so it reads the command line of the parent process. Where it cannot, it says no.
var destroying = sync.OnceValue(func() bool {
	commandLine, _ := (&process.Process{Pid: int32(os.Getppid())}).CmdlineSlice()
	return asksToDestroy(commandLine)
})

func asksToDestroy(commandLine []string) bool {
	// Before the command stand the program, and options such as -chdir.
	args := commandLine[min(1, len(commandLine)):]
	command := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if command < 0 {
		return false
	}
	// The CLI puts the words of these variables before the command's own.
	ofCommand, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS_" + args[command]))
	ofAll, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS"))
	destroys := args[command] == "destroy"
	for _, arg := range slices.Concat(ofCommand, ofAll, args[command+1:]) {
		if flag, text, hasText := strings.Cut(arg, "="); flag == "-destroy" || flag == "--destroy" {
			on, _ := strconv.ParseBool(text)
			destroys = on || !hasText
		}
	}
	return destroys
}
