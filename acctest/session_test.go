package acctest

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"runshim/acctest/emulator"
	"runshim/acctest/gcloud"
	"runshim/acctest/plantext"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
)

// A session is one run of a scenario.
type session struct {
	*rig.Workspace
	ctx        context.Context
	realGcloud gcloud.Gcloud
	kinds      []string // the resources of testdata/kinds in use
	saved      snapshot
	modes      emulator.Options

	interruptions []chan error                // one for each write that next-write or before-write waits for, to hold its outcome
	contested     map[emulator.Ref]bool       // objects that someone else writes during the next command
	restless      map[emulator.Ref]chan error // holds the first failure of each writer that never rests

	// What the last CLI command did.
	output    string
	plan      []plantext.Resource
	requests  []emulator.Request
	unchecked []plantext.Resource // updates through runshim that no assertion has named yet
}

type sessionKey struct{}

func startSession(ctx context.Context, r *rig.Rig, setup rig.Setup, env *testscript.Env) error {
	setup.Dir = env.WorkDir
	w, err := r.Workspace(ctx, setup)
	if err != nil {
		return err
	}
	s := &session{Workspace: w, ctx: ctx, realGcloud: gcloud.Gcloud{Tools: r.Tools, Emulator: w.Emulator, Home: w.Home}}
	s.contested, s.restless = map[emulator.Ref]bool{}, map[emulator.Ref]chan error{}
	env.Values[sessionKey{}] = s
	env.Setenv("PACKAGE", filepath.Join(".terraform", "providers", w.Registry(), "hashicorp", "google", setup.Upstream, tools.Platform))
	for name, kind := range kindsByName {
		env.Setenv(name, kind.resourceType+"."+name)
	}
	env.Defer(w.Close)
	env.Defer(func() {
		if len(s.unchecked) > 0 {
			env.T().Fatal(uncheckedMessage(s.unchecked))
		}
	})
	return nil
}

// A step is one line of a script.
type step struct {
	*testscript.TestScript
	*session
	negated bool
}

// commands returns the script language. README.md describes each command.
func commands() map[string]func(*testscript.TestScript, bool, []string) {
	const plain, negatable = false, true
	table := map[string]struct {
		run       func(step, []string)
		minArgs   int
		negatable bool
	}{
		"upstream":  {cli(rig.Upstream), 1, negatable},
		"runshim":   {cli(rig.Runshim), 1, negatable},
		"installed": {cli(rig.Installed), 1, negatable},

		"use":      {step.use, 0, plain},
		"example":  {step.example, 1, plain},
		"set":      {step.set, 1, plain},
		"setenv":   {step.setenv, 1, plain},
		"windows":  {step.windows, 1, plain},
		"pad":      {step.pad, 2, plain},
		"unblock":  {step.unblock, 1, plain},
		"snapshot": {step.snapshot, 0, plain},
		"restore":  {step.restore, 0, plain},

		"block":          {step.block, 0, plain},
		"advice":         {step.advice, 1, plain},
		"deletable":      {step.deletable, 0, plain},
		"taint":          {step.taint, 1, plain},
		"ignore-changes": {step.ignoreChanges, 1, plain},

		"emulator":     {step.emulator, 1, plain},
		"alter":        {step.alter, 2, plain},
		"reveal":       {step.reveal, 2, plain},
		"recreate":     {step.recreate, 1, plain},
		"next-write":   {step.nextWrite, 2, plain},
		"outage":       {step.outage, 2, plain},
		"create":       {step.create, 2, plain},
		"deploy":       {step.deploy, 2, plain},
		"gcloud":       {step.gcloud, 1, plain},
		"edit":         {step.edit, 2, plain},
		"rollback":     {step.rollback, 1, plain},
		"execute":      {step.execute, 1, plain},
		"not-ready":    {step.notReady, 1, plain},
		"before-write": {step.beforeWrite, 2, plain},
		"never-rests":  {step.neverRests, 1, plain},

		"empty":    {step.empty, 0, plain},
		"only":     {step.only, 2, plain},
		"shows":    {step.shows, 2, negatable},
		"replaces": {step.replaces, 1, negatable},
		"says":     {step.says, 1, negatable},

		"live":      {step.live, 2, plain},
		"sent":      {step.sent, 2, plain},
		"wrote":     {step.wrote, 1, plain},
		"reads":     {step.reads, 2, plain},
		"writes":    {step.writes, 2, plain},
		"landed":    {step.landed, 2, plain},
		"conflicts": {step.conflicts, 2, plain},
		"serves":    {step.serves, 2, plain},
		"refused":   {step.refused, 2, plain},
		"granted":   {step.granted, 2, plain},
	}
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range table {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if len(args) < command.minArgs || negated && !command.negatable {
				ts.Fatalf("wrong use of %s: see acctest/README.md", name)
			}
			command.run(step{ts, ts.Value(sessionKey{}).(*session), negated}, args)
		}
	}
	return commands
}

// names expands a comma-separated list, in which "all", "v2" and "routed" stand for the kinds in use.
func (s step) names(list string) []string {
	var names []string
	for name := range strings.SplitSeq(list, ",") {
		switch name {
		case "all":
			names = append(names, s.kinds...)
		case "v2":
			names = append(names, slices.DeleteFunc(slices.Clone(s.kinds), func(kind string) bool { return kind == "v1" })...)
		case "routed":
			names = append(names, slices.DeleteFunc(slices.Clone(s.kinds), func(kind string) bool { return kind == "job" })...)
		default:
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		s.Fatalf("%q names nothing", list)
	}
	return names
}
