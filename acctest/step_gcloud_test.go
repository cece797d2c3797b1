package acctest

import (
	"errors"
	"slices"
	"strings"

	"runshim/acctest/emulator"
	"runshim/acctest/gcloud"
)

func (s step) gcloud(args []string) {
	output, err := s.realGcloud.Run(s.ctx, emulator.Project, args...)
	s.Check(err)
	s.Logf("%s", output)
}

// gcloudWriter takes gcloud's own flags and changes. The real gcloud makes the
// changes that it has flags for; on a worker pool, where it would use gRPC, an imitation does.
func (s step) gcloudWriter(args []string) func(emulator.Ref) error {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "--") }
	changes := s.changes(slices.DeleteFunc(slices.Clone(args), isFlag))
	ownFlags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isFlag(arg) })
	flags, hasFlags := gcloud.Flags(changes)
	return func(ref emulator.Ref) error {
		switch {
		case hasFlags && ref.Kind != emulator.WorkerPool:
			return s.realGcloud.Deploy(s.ctx, ref, slices.Concat(flags, ownFlags)...)
		case len(ownFlags) > 0:
			return errors.New("flags need the real gcloud, which takes no worker pool, and no CHANGE but image, env, secret and label")
		}
		return s.Emulator.Deploy(emulator.Gcloud, ref, changes...)
	}
}
