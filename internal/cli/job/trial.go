package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"runshim/internal/dirlock"
	"runshim/internal/scratch"
	"runshim/internal/tfcli"
)

// CheckPlanCommand checks the arguments of a command that makes plans of its own.
func CheckPlanCommand(cmd *cobra.Command, args []string) error {
	command := tfcli.ParseCommand(args)
	if len(args) > 0 && command.Subcommand != "plan" || strings.HasPrefix(command.Program, "-") {
		return fmt.Errorf("%[1]s takes a whole plan command, as in `runshim %[1]s -- terraform plan -var-file=prod.tfvars`", cmd.Name())
	}
	if IsRecursive(cmd) && command.Dir(".") != "." {
		return fmt.Errorf("--recursive chooses the directories: leave out the plan command's -chdir, or put it before `%s`", cmd.Name())
	}
	if name := command.Option("-out", "-generate-config-out", "-json-into"); name != "" {
		return fmt.Errorf("%s writes no files: leave out %s", cmd.Name(), name)
	}
	return nil
}

// RunTrials is Run for a command that makes plans of its own. All root modules
// get one temporary directory, since each such directory has a process that sweeps it.
func RunTrials[R Report](cmd *cobra.Command, planCommand []string, work func(ctx context.Context, t tfcli.Trial, temporary string) (R, error)) ([]Outcome[R], error) {
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	cmd.SetContext(ctx)
	var temporary string
	prepare := sync.OnceValues(func() (command []string, err error) {
		if temporary, err = scratch.New(); err != nil {
			return nil, err
		}
		return tfcli.WithPipesSaved(planCommand, temporary)
	})
	outcomes, err := Run(cmd, func(ctx context.Context, dir string) (none R, err error) {
		release, err := dirlock.Shared(ctx, tfcli.ParseCommand(planCommand).Dir(dir))
		if err != nil {
			return none, err
		}
		defer release()
		command, err := prepare()
		if err != nil {
			return none, err
		}
		t, err := tfcli.NewTrial(dir, command)
		if err != nil {
			return none, err
		}
		return work(ctx, t, temporary)
	})
	return outcomes, errors.Join(err, os.RemoveAll(temporary))
}

// interruptible ends the context at the first signal. Where a sweeper will
// tidy up, a later signal ends the process.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if runtime.GOOS != "windows" {
		// Supervisors signal both a process and its group: that counts once.
		context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	}
	return ctx, stop
}
