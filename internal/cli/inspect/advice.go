package inspect

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/cli/guard"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
	"runshim/normalize"
)

const unguardedLists = "a run without runshim would not honour the lists, and could undo a deploy. " +
	"Run `runshim adopt` to make such a run stop. Run `runshim require` instead where a provider can have no runshim block."

// ProtectionWarnings tells of lists that nothing guards, and of the Cloud Run
// resources that a root module's runshim blocks miss. Where the guard's sentence
// misses some, that is an error of the survey's.
func ProtectionWarnings(survey guard.Survey, lists []List) []string {
	var warnings []string
	switch {
	case len(survey.Files()) > 0:
	case len(survey.Blocks()) > 0:
		for _, c := range survey.Unprotected() {
			warnings = append(warnings, Unprotected(survey, c))
		}
	case mayCount(lists, survey):
		warnings = append(warnings, unguardedLists)
	}
	return warnings
}

// mayCount is false where the root module manages only things that no list covers,
// as when the lists stand in a settings file for its siblings.
func mayCount(lists []List, survey guard.Survey) bool {
	types := normalize.Types()
	for _, list := range lists {
		types = append(types, list.Types...)
	}
	var covered, all int
	for _, module := range survey.Root.All() {
		covered, all = covered+len(module.Resources(types)), all+len(module.Blocks("resource"))+len(module.Blocks("data"))
	}
	return len(lists) > 0 && (covered > 0 || all == 0 || survey.Err() != nil)
}

func Unprotected(survey guard.Survey, c guard.Configuration) string {
	next := "Run `runshim adopt`, or add `runshim {}` to its provider block."
	switch overriding := slices.IndexFunc(c.Blocks, func(block tfconfig.Block) bool { return block.File.IsOverride() }); {
	case overriding >= 0:
		next = "Move what " + c.Blocks[overriding].File.Name + " sets into the provider block, and run `runshim adopt`. Or run `runshim require`."
	case c.Module != survey.Root:
		next = "Add `runshim {}` to its provider block, or move that to the root module."
	}
	return fmt.Sprintf("provider %s has Cloud Run resources, and neither a runshim block nor the guard, so an apply can undo a deploy. %s", c, next)
}

// GuardAdvice is ProtectionWarnings as one text to print after "Warning: ", or "".
func GuardAdvice(repo locate.Repository) string {
	survey := guard.Take(repo)
	lists, _, _ := Lists(repo, survey)
	return strings.Join(ProtectionWarnings(survey, lists), "\n")
}

// GitIgnoreWarnings names the files that git ignores and does not track. The
// usual .gitignore for Terraform has *_override.tf. Without git there are none.
func GitIgnoreWarnings(repo locate.Repository, paths []string) []string {
	var warnings []string
	for _, path := range paths {
		ask := exec.Command("git", "check-ignore", "--quiet", "--", "./"+filepath.Base(path))
		ask.Dir = filepath.Dir(path)
		if !settings.InTerragruntCache(path) && ask.Run() == nil {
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

// ChildModuleWarnings names the settings files of local child modules. One that
// came with a downloaded module is there for that module's own examples.
func ChildModuleWarnings(repo locate.Repository, survey guard.Survey, loaded settings.Settings) []string {
	var warnings []string
	for _, child := range survey.Root.All()[1:] {
		if !child.Downloaded && child.Dir != "" {
			warnings = append(warnings, loaded.InChildModule(repo.Dir, child.Dir))
		}
	}
	slices.Sort(warnings)
	return slices.DeleteFunc(slices.Compact(warnings), func(warning string) bool { return warning == "" })
}
