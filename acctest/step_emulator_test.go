package acctest

import (
	"net/http"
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
			s.Fatalf("unknown mode %q: see docs/testing.md", mode)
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
		s.Check(s.writeAs(args[0], ref, s.changes(args[2:])))
	}
}

func (s step) edit(args []string) { s.deploy(append([]string{"edit"}, args...)) }

// writeAs changes an object as a deploy tool does or, for "edit", without marks.
func (s *session) writeAs(tool string, ref emulator.Ref, changes []emulator.Change) error {
	switch tool {
	case "edit":
		return s.Emulator.Edit(ref, changes...)
	case "gcloud":
		return s.Emulator.Deploy(emulator.Gcloud, ref, changes...)
	}
	return s.Emulator.Deploy(emulator.Tool(tool), ref, changes...)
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
	status, err := strconv.Atoi(args[1])
	s.Check(err)
	if status == http.StatusOK {
		status = 0
	}
	changes := s.changes(args[min(3, len(args)):])
	for _, ref := range s.refs(args[0]) {
		outcome := make(chan error, 1)
		s.interruptions = append(s.interruptions, outcome)
		s.Emulator.InterruptNextWrite(ref, emulator.Interruption{Status: status, Then: func() {
			if len(args) > 2 {
				outcome <- s.writeAs(args[2], ref, changes)
			}
			close(outcome)
		}})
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
