package adopt

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/internal/settings"
	"runshim/internal/tfconfig"
	"runshim/normalize/rules"
)

// A coveredEntry is an entry of ignore_changes whose work a rule does.
type coveredEntry struct {
	tfconfig.IgnoredEntry
	resource tfconfig.Block
	rule     string
}

// eraseCovered plans to delete each entry that a rule covers in all the root modules that
// have its resource. Any other caller of the module gets only noise back. It returns a line
// for each kind of entry.
func (p *planner) eraseCovered() []string {
	var covered []coveredEntry
	staying := map[hcl.Range]bool{}
	for _, root := range p.roots {
		editable := map[*tfconfig.File]bool{}
		environment, _ := settings.Load(root.Root.Dir)
		for _, module := range root.Root.All() {
			for _, file := range module.Files {
				if _, seen := editable[file]; !seen && !module.Downloaded && len(module.CloudRun) > 0 {
					editable[file] = !file.IsJSON() && !p.excluded.Has(file.Path) && !isForeign(root, file)
				}
			}
			for _, resource := range module.CloudRun {
				i, wrapped := root.ConfigurationOf(module, resource)
				for _, entry := range resource.IgnoreChanges() {
					rule := coveringRule(module.Module, resource, entry)
					if rule != "" && wrapped && editable[resource[0].File] && root.providers[i].applies(rule) && !slices.Contains(environment.Disabled, rule) {
						covered = append(covered, coveredEntry{entry, resource[0], rule})
					} else {
						staying[entry.At] = true
					}
				}
			}
		}
	}
	going, kinds := map[tfconfig.Block]map[int]bool{}, map[string]bool{}
	for _, entry := range covered {
		if staying[entry.At] {
			continue
		}
		if going[entry.resource] == nil {
			going[entry.resource] = map[int]bool{}
		}
		going[entry.resource][entry.At.Start.Byte], kinds[fmt.Sprintf("%s (%s)", entry.Path, entry.rule)] = true, true
	}
	for resource, offsets := range going {
		p.changes.replace(resource, func(block *hclsyntax.Block) []byte { return withoutEntries(resource.File.Source, block, offsets) })
	}
	return slices.Sorted(maps.Keys(kinds))
}

// applies reports whether a rule will certainly hold for the configuration's resources.
func (p *provider) applies(rule string) bool {
	return p.isProtected() && !p.disablesAny && !slices.Contains(p.loaded.Disabled, rule)
}

// coveringRule names the rule that does what an entry does whatever value is live, or
// returns "". A rule leaves a configured value to Terraform.
func coveringRule(module *tfconfig.Module, resource tfconfig.Declaration, entry tfconfig.IgnoredEntry) string {
	if entry.Path == nil || len(resource) > 1 {
		return ""
	}
	// The rule for containers' names keeps only those that a deploy generated.
	rule := rules.Covering(resource.Type(), entry.Path)
	if rule == "" || rule == "container-name" || !module.Omits(resource, entry.Path) {
		return ""
	}
	return rule
}
