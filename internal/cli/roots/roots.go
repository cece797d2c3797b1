package roots

import (
	"slices"

	"runshim/internal/cli/tfmodule"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// Skipped is a directory that the user might take for a root module to work on.
type Skipped struct {
	Dir    string
	Reason string
}

// Roots returns the root modules that use google or google-beta, sorted by path.
func (t Tree) Roots() (dirs []string, skipped []Skipped) {
	for _, m := range t.found {
		skip := func(reason string) { skipped = append(skipped, Skipped{m.dir, reason}) }
		switch google := t.mayUseGoogle(m); {
		case m.isTerragruntUnit():
			if m.has(lockfile.Name) && google {
				skip("Terragrunt runs it in its cache, so use `runshim run` or a Terragrunt hook")
			}
		case m.isRoot() && google:
			dirs = append(dirs, m.dir)
		case m.isRoot():
			skip("it uses neither google nor google-beta")
		case m.caller == "" && google:
			skip("it has no lock file, backend or provider block; if it is a root module, run `init` there")
		}
	}
	return dirs, append(skipped, t.unreadable...)
}

// isRoot tells a root module from a child module. A child module may have a
// provider block, and `validate` leaves it a lock file, so those count only where
// no module calls it.
func (m *module) isRoot() bool {
	if m.hasBackend && !m.isTerragruntSource || m.has("terraform.tfstate", "terraform.tfstate.d") {
		return true
	}
	return m.caller == "" && (m.hasProvider || m.has(lockfile.Name, "terraform.tfvars", "terraform.tfvars.json", tfmodule.TerragruntFile))
}

// mayUseGoogle trusts the lock file for what downloaded modules need. Without a
// readable one, any such module may need google.
func (t Tree) mayUseGoogle(m *module) bool {
	repo, err := locate.Open(m.dir)
	if len(repo.Pins) > 0 || err != nil && m.has(lockfile.Name) {
		return true
	}
	return slices.ContainsFunc(t.withChildren(m), func(child *module) bool {
		downloads := slices.ContainsFunc(child.calls, func(call tfmodule.Call) bool { return call.Dir == "" })
		return child.mentionsGoogle || downloads && err != nil
	})
}

// Users maps each configuration file to the modules whose plans include it:
// root modules, and modules that nothing in the tree calls. The modules in
// unsure have a computed source, so they may include any file.
func (t Tree) Users() (byFile map[string][]string, unsure []string) {
	byFile = map[string][]string{}
	for _, m := range t.found {
		if m.caller != "" && !m.isRoot() {
			continue
		}
		for _, child := range t.withChildren(m) {
			for _, file := range child.files {
				byFile[file] = append(byFile[file], m.dir)
			}
			if slices.ContainsFunc(child.calls, func(call tfmodule.Call) bool { return call.Computed }) {
				unsure = append(unsure, m.dir)
			}
		}
	}
	return byFile, unsure
}
