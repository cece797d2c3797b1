// Package adopt sets a repository up for runshim, or upgrades one that an earlier release
// set up. It adds protection and moves none: it writes no list, and takes from
// ignore_changes only the entries that hide nothing but noise.
package adopt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	installcmd "runshim/internal/cli/install"
	"runshim/internal/cli/job"
	"runshim/internal/roots"
	"runshim/internal/tfconfig"
)

// Command returns `runshim adopt`.
func Command() *cobra.Command {
	var approved bool
	cmd := &cobra.Command{
		Use:   "adopt",
		Short: "Set a repository up: add the runshim block, and install runshim",
		Long: `Find the root modules in and below the directory that use Cloud Run. Give their
provider blocks a runshim block, and delete the entries of ignore_changes that a
rule covers, such as client. Every other entry stays. Show all that as one diff.
On a yes, install runshim, and make all of the edits or none. Without a yes,
exit 1.

It is also the step that upgrades from an earlier release: it names .runshim.hcl
files in include, and deletes runshim_override.tf.

It needs no credentials, and writes nothing to Cloud Run or to state. It is safe
to repeat.`,
		Example: `  runshim adopt
  runshim adopt -auto-approve --exclude legacy`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return adoptRepository(cmd, approved) },
	}
	cmd.Flags().BoolVar(&approved, "auto-approve", false, "do not ask before making the edits")
	job.AddExcludeFlag(cmd)
	return cmd
}

func adoptRepository(cmd *cobra.Command, approved bool) error {
	excluded, err := job.Exclusions(cmd)
	if err != nil {
		return err
	}
	loader := job.Loader(cmd.Context())
	tree, err := roots.Scan(loader, job.WorkDir(cmd))
	if err != nil {
		return err
	}
	if tfconfig.InTerragruntCache(tree.Dir) {
		return fmt.Errorf("%s is Terragrunt's copy of a module, so edits would be lost: run `runshim adopt` above the units", tree.Dir)
	}
	p := newPlanner(loader, tree.Dir, excluded)
	units := tree.TerragruntUnits()
	dirs, skipped := tree.Roots()
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return slices.Contains(units, dir) })
	skipped = slices.DeleteFunc(skipped, func(s roots.Skipped) bool { return slices.Contains(units, s.Dir) })
	recipe, err := p.forTerragrunt(slices.DeleteFunc(units, excluded.Has))
	if err != nil {
		return err
	}
	printRecipe(cmd, recipe)
	if len(recipe.unitsByBlock) > 0 && !slices.ContainsFunc(dirs, func(dir string) bool { return !excluded.Has(dir) }) {
		cmd.Print(nextShare)
		return nil
	}
	paths, err := job.SelectRootModules(cmd, tree.Dir, dirs, skipped)
	if err != nil {
		return err
	}
	return job.HoldingAll(cmd, paths, func() error { return adoptRootModules(cmd, p, paths, approved) })
}

func adoptRootModules(cmd *cobra.Command, p *planner, paths []string, approved bool) error {
	read := job.RunOn(cmd, paths, job.Activity{Title: "Root modules read", Logged: true}, readRootModule)
	if err := refuseFailures(read); err != nil {
		return err
	}
	for _, o := range read {
		p.add(o.Report, o.Path)
	}
	planned, err := p.plan()
	if err != nil {
		return err
	}
	printPlan(cmd, planned)
	isDone := !slices.ContainsFunc(planned.adopted, func(root *rootModule) bool { return !installcmd.IsDone(root.Survey) })
	switch {
	case len(planned.edits) == 0 && (len(planned.adopted) == 0 || isDone && !approved):
		cmd.Println("There is nothing that adopt can change.")
	case !approved && !confirm(cmd):
		return errors.New("nothing was changed: answer yes on a terminal, or add -auto-approve")
	default:
		if err := installAndEdit(cmd, planned); err != nil {
			return err
		}
		printNextSteps(cmd, planned)
	}
	printUnfinished(cmd, planned)
	return nil
}

// refuseFailures returns an error that holds each root module's.
func refuseFailures[R any](outcomes []job.Outcome[R]) error {
	var faults []error
	for _, o := range outcomes {
		if o.Err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", o.Path, o.Err))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%w\n\nNo configuration was changed. Correct that, or leave the root module out with --exclude, and run adopt again", errors.Join(faults...))
}
