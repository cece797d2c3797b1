package inspect

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// UpgradeFaults returns a sentence for each remnant of an earlier release that stops a run.
func UpgradeFaults(survey tfconfig.Survey) []string {
	var faults []string
	for _, file := range survey.OldGuardFiles {
		next := "Run `runshim adopt`, which puts the runshim block in its place"
		if tfconfig.InTerragruntCache(survey.Repo.Dir) {
			next = "Run `runshim adopt` above the units, and no longer let Terragrunt generate or copy the file"
		}
		faults = append(faults, file.Name+" is the guard of an earlier release, and now stops every run. "+next)
	}
	base, _ := settings.Load(survey.Repo.Dir) // a mistake in the variable is reported with the lists
	for _, c := range survey.Configurations {
		for _, line := range c.OldGuardLines() {
			faults = append(faults, fmt.Sprintf("%s:%d is the guard of an earlier release, and now stops every run. Run `runshim adopt`",
				survey.Repo.Relative(line.Filename), line.Start.Line))
		}
		loaded, _ := c.Settings(base)
		if unnamed := loaded.UnnamedFile(); unnamed != nil && (c.CloudRun || !unnamed.OnlyCloudRun) {
			faults = append(faults, fmt.Sprintf("provider %s stops every run: %s", c, unnamed))
		}
	}
	return faults
}

// ProtectionWarnings tells of lists that no runshim block guards, and of the Cloud Run
// resources that a root module's blocks miss.
func ProtectionWarnings(survey tfconfig.Survey, lists []List) []string {
	var warnings []string
	switch {
	case len(survey.WithBlocks()) > 0:
		for _, c := range survey.Unprotected() {
			warnings = append(warnings, Unprotected(c))
		}
	case len(lists) > 0:
		warnings = append(warnings, "a run without runshim would not honour the lists, and could undo a deploy. "+
			"Run `runshim adopt` to make such a run stop.")
	}
	return warnings
}

// Advice returns what a command that has installed runshim should warn of.
func Advice(survey tfconfig.Survey) []string {
	if faults := UpgradeFaults(survey); len(faults) > 0 {
		return faults
	}
	lists, _, _ := Lists(survey)
	return ProtectionWarnings(survey, lists)
}

// Unprotected says that a configuration lacks the block, and how it can get one.
func Unprotected(c tfconfig.Configuration) string {
	next := "Run `runshim adopt`, or add `runshim {}` to its provider block."
	switch overriding := slices.IndexFunc(c.Blocks, func(block tfconfig.Block) bool { return block.File.IsOverride() }); {
	case overriding >= 0:
		next = "Move what " + c.Blocks[overriding].File.Name + " sets into the provider block, and run `runshim adopt`."
	case c.Module.Parent != nil:
		next = "Add `runshim {}` to its provider block, or move that to the root module."
	}
	return fmt.Sprintf("provider %s has Cloud Run resources and no runshim block, so an apply can undo a deploy. %s", c, next)
}

// GitIgnoreWarnings names the files that git ignores and does not track. They need not
// exist yet. Without git there are none.
func GitIgnoreWarnings(repo locate.Repository, paths []string) []string {
	var warnings []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		ask := exec.Command("git", "check-ignore", "--quiet", "--", "./"+filepath.Base(path))
		ask.Dir = filepath.Dir(path)
		if !tfconfig.InTerragruntCache(path) && ask.Run() == nil {
			warnings = append(warnings, fmt.Sprintf("git ignores %s, so no other clone gets it. Add the line !%s to the end of .gitignore, and commit both.",
				repo.Relative(path), filepath.Base(path)))
		}
	}
	return warnings
}

// ReleaseWarnings tells of a runshim, among the programs that plans launch, that
// is not of the pinned release.
func ReleaseWarnings(repo locate.Repository, programs []string) []string {
	pinned, err := install.Pinned(repo)
	switch {
	case err != nil:
		return []string{err.Error()}
	case slices.ContainsFunc(programs, pinned.Excludes):
		return []string{fmt.Sprintf("this root module has locked release %[1]s of runshim, and plans here run another build. "+
			"Run `runshim install` of release %[1]s, or move everyone to another release with `runshim lock`.", pinned.Version)}
	}
	return nil
}
