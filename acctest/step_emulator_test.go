package acctest

import (
	"strconv"

	"runshim/acctest/emulator"
)

func (s step) emulator(modes []string) {
	switches := map[string]*bool{
		"2020":               &s.modes.Year2020,
		"respell":            &s.modes.Respell,
		"service-maximum":    &s.modes.ServiceMaximum,
		"drop-empty-blocks":  &s.modes.DropEmptyBlocks,
		"short-connector":    &s.modes.ShortConnector,
		"zone-keys":          &s.modes.ZoneKeys,
		"action-drops-label": &s.modes.ActionDropsLabel,
		"sorted-instances":   &s.modes.SortedInstances,
		"keeps-omitted":      &s.modes.KeepsOmitted,
		"uncounted-writes":   &s.modes.UncountedWrites,
		"uncounted-no-ops":   &s.modes.UncountedNoOps,
	}
	for _, mode := range modes {
		switch {
		case mode == "today":
			s.modes = emulator.Options{}
		case mode == "fail-reads", mode == "allow-reads":
			s.Emulator.FailReads(mode == "fail-reads")
		case switches[mode] != nil:
			*switches[mode] = true
		default:
			s.Fatalf("unknown mode %q: see acctest/README.md", mode)
		}
	}
	s.Emulator.SetOptions(s.modes)
}

func (s step) create(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.Check(s.Emulator.Create(ref, []byte(s.ReadFile(args[1]))))
	}
}

func (s step) deploy(args []string) {
	for _, ref := range s.refs(args[1]) {
		s.Check(s.writer(args[0], args[2:])(ref))
	}
}

func (s step) edit(args []string) { s.deploy(append([]string{"edit"}, args...)) }

// writer returns a function that changes an object as a deploy tool does or, for "edit", without marks.
func (s step) writer(tool string, args []string) func(emulator.Ref) error {
	if tool == "gcloud" {
		return s.gcloudWriter(args)
	}
	changes := s.changes(args)
	return func(ref emulator.Ref) error {
		if tool == "edit" {
			return s.Emulator.Edit(ref, changes...)
		}
		return s.Emulator.Deploy(emulator.Tool(tool), ref, changes...)
	}
}

func (s step) recreate(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.Check(s.Emulator.Recreate(ref, s.changes(args[1:])...))
	}
}

func (s step) alter(args []string) {
	if (args[1] == "nothing") != (len(args) == 2) {
		s.Fatalf("write alter NAMES ACTION CHANGE..., or alter NAMES nothing")
	}
	for _, ref := range s.refs(args[0]) {
		if args[1] == "nothing" {
			s.Emulator.StopAltering(ref)
		}
		for _, change := range s.changes(args[2:]) {
			s.Emulator.Alter(ref, emulator.Alteration{Action: emulator.Action(args[1]), Path: change.Path, JSON: change.JSON})
		}
	}
}

func (s step) reveal(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.Check(s.Emulator.Reveal(ref, s.changes(args[1:])...))
	}
}

// nextWrite reads NAMES STATUS [TOOL CHANGE...].
func (s step) nextWrite(args []string) {
	var interruption emulator.Interruption
	switch args[1] {
	case "200":
	case "not-ready":
		interruption.NotReady = true
	default:
		status, err := strconv.Atoi(args[1])
		s.Check(err)
		interruption.Status = status
	}
	write := func(emulator.Ref) error { return nil }
	if len(args) > 2 {
		write = s.writer(args[2], args[3:])
	}
	for _, ref := range s.refs(args[0]) {
		outcome := make(chan error, 1)
		s.interruptions = append(s.interruptions, outcome)
		interruption.Then = func() { outcome <- write(ref) }
		s.Emulator.InterruptNextWrite(ref, interruption)
	}
}

// outage reads NAMES N.
func (s step) outage(args []string) {
	reads, err := strconv.Atoi(args[1])
	s.Check(err)
	for _, ref := range s.refs(args[0]) {
		s.Emulator.FailReadsAfterWrite(ref, reads)
	}
}

// checkInterruptions fails unless all that next-write arranged has happened.
func (s step) checkInterruptions() {
	for _, outcome := range s.interruptions {
		select {
		case err := <-outcome:
			s.Check(err)
		default:
			s.Fatalf("the command did not make a write that next-write was waiting for")
		}
	}
	s.interruptions = nil
}
