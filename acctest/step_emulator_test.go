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
		"probe-label":        &s.modes.ProbeLabel,
		"keeps-omitted":      &s.modes.KeepsOmitted,
		"uncounted-writes":   &s.modes.UncountedWrites,
		"uncounted-no-ops":   &s.modes.UncountedNoOps,
		"unmoved-etag":       &s.modes.UnmovedEtag,
		"ignores-etag":       &s.modes.IgnoresEtag,
		"refuses-sent-back":  &s.modes.RefusesSentBack,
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

// outage reads NAMES N.
func (s step) outage(args []string) {
	reads, err := strconv.Atoi(args[1])
	s.Check(err)
	for _, ref := range s.refs(args[0]) {
		s.Emulator.FailReadsAfterWrite(ref, reads)
	}
}
