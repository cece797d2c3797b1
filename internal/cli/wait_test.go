package cli

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runshim/internal/dirlock"
	rt "runshim/internal/repotest"
)

func TestCommandsOnOneRootModuleWaitForEachOther(t *testing.T) {
	for line, onlyReads := range map[string]bool{
		"install": false, "uninstall": false, "lock --remove": false, "vendor --remove": false, "check": true, "mirror": true,
	} {
		t.Run(line, func(t *testing.T) {
			installed(t)
			synctest.Test(t, func(t *testing.T) {
				hold := dirlock.Shared
				if onlyReads {
					hold = dirlock.Exclusive
				}
				release, err := hold(t.Context(), ".")
				rt.Must(t, err)
				done := make(chan int, 1)
				go func() { done <- execute(strings.Fields(line), io.Discard, io.Discard) }()
				time.Sleep(time.Second) // on the test's own clock
				if len(done) > 0 {
					t.Error("it did not wait")
				}
				release()
				if status := <-done; status != 0 {
					t.Errorf("exit status %d", status)
				}
			})
		})
	}
}

func TestACommandDoesNotWaitForTheOneThatStartedIt(t *testing.T) {
	r := installed(t)
	release, err := dirlock.Shared(t.Context(), ".")
	rt.Must(t, err)
	defer release()
	t.Setenv(dirlock.HeldVariable, r.Dir)
	invoke(t, 0, "uninstall")
}
