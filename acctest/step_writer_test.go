package acctest

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"runshim/acctest/emulator"
)

// The steps in which someone other than Terraform writes.

func (s step) deploy(args []string) {
	for _, ref := range s.refs(args[1]) {
		s.Check(s.writer(args[0], args[2:])(ref))
	}
}

func (s step) edit(args []string) { s.deploy(append([]string{"edit"}, args...)) }

func (s step) rollback(args []string) { s.deploy(append([]string{"rollback"}, args...)) }

// writer returns a function that changes an object as a deploy tool does, or as "edit" or "rollback" does.
func (s step) writer(tool string, args []string) func(emulator.Ref) error {
	switch tool {
	case "gcloud":
		return s.gcloudWriter(args)
	case "rollback":
		var number int
		if len(args) > 0 {
			var err error
			number, err = strconv.Atoi(strings.Join(args, " "))
			s.Check(err)
		}
		return func(ref emulator.Ref) error { return s.Emulator.RollBack(ref, number) }
	}
	changes := s.changes(args)
	return func(ref emulator.Ref) error {
		if tool == "edit" {
			return s.Emulator.Edit(ref, changes...)
		}
		return s.Emulator.Deploy(emulator.Tool(tool), ref, changes...)
	}
}

func (s step) notReady(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.Check(s.Emulator.FailLastWrite(ref))
	}
}

func (s step) execute(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.Check(s.Emulator.Execute(ref))
	}
}

// awaited returns a function that writes an object, and that the next command must cause to run.
func (s step) awaited(ref emulator.Ref, write func(emulator.Ref) error) func() {
	outcome := make(chan error, 1)
	s.interruptions = append(s.interruptions, outcome)
	return func() { outcome <- write(ref) }
}

// nextWrite reads NAMES STATUS [WRITER].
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
	for _, ref := range s.refs(args[0]) {
		write := func(emulator.Ref) error { return nil }
		if len(args) > 2 {
			write, s.contested[ref] = s.writer(args[2], args[3:]), true
		}
		interruption.Then = s.awaited(ref, write)
		s.Emulator.InterruptNextWrite(ref, interruption)
	}
}

// beforeWrite reads NAMES WRITER.
func (s step) beforeWrite(args []string) {
	for _, ref := range s.refs(args[0]) {
		s.contested[ref] = true
		s.Emulator.InterruptNextWrite(ref, emulator.Interruption{Before: s.awaited(ref, s.writer(args[1], args[2:]))})
	}
}

// neverRests reads NAMES [WRITER], or NAMES off.
func (s step) neverRests(args []string) {
	tool, toolArgs := "edit", []string(nil)
	if len(args) > 1 {
		tool, toolArgs = args[1], args[2:]
	}
	nthWriter := func(n int64) func(emulator.Ref) error {
		numbered := slices.Clone(toolArgs)
		for i := range numbered {
			numbered[i] = strings.ReplaceAll(numbered[i], "{n}", strconv.FormatInt(n, 10))
		}
		return s.writer(tool, numbered)
	}
	nthWriter(1) // Malformed arguments fail here, and not in the emulator's goroutine.
	for _, ref := range s.refs(args[0]) {
		if tool == "off" {
			delete(s.restless, ref)
			s.Emulator.BeforeEveryWrite(ref, nil)
			continue
		}
		failure := make(chan error, 1)
		s.restless[ref] = failure
		var times atomic.Int64
		s.Emulator.BeforeEveryWrite(ref, func() {
			if err := nthWriter(times.Add(1))(ref); err != nil && len(failure) == 0 {
				failure <- err
			}
		})
	}
}

// checkOtherWriters fails unless all that was arranged for the last command has
// happened. It returns the objects that someone else was to write during it.
func (s step) checkOtherWriters() map[emulator.Ref]bool {
	for _, outcome := range s.interruptions {
		select {
		case err := <-outcome:
			s.Check(err)
		default:
			s.Fatalf("the command did not make a write that next-write or before-write was waiting for")
		}
	}
	contested := s.contested
	s.interruptions, s.contested = nil, map[emulator.Ref]bool{}
	for ref, failure := range s.restless {
		contested[ref] = true
		if len(failure) > 0 {
			s.Check(<-failure)
		}
	}
	return contested
}
