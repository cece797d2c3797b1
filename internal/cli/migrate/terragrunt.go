package migrate

import (
	"cmp"
	"maps"
	"slices"

	"runshim/internal/tfconfig"
)

// A Recipe is what Terragrunt units need in the provider blocks that they
// generate. One block is usually generated for them all, so it suits them all.
type Recipe struct {
	// Units are those that have a Cloud Run resource, or may have one.
	Units []string
	// Blocks holds a runshim block for each provider configuration, in order of their names.
	Blocks []GeneratedBlock
	// Going has a line for each resource with entries that the blocks replace,
	// and Left for each resource and reason with entries that they do not.
	Going, Left []string
	// Unread holds the units whose module is not in the repository, or cannot be read.
	Unread []string
}

// A GeneratedBlock is the text of the runshim block for one provider configuration.
type GeneratedBlock struct{ Provider, Text string }

// ForTerragrunt plans the lists of the units in dirs. It edits nothing.
func (run Run) ForTerragrunt(dirs []string) (Recipe, error) {
	p, err := run.start(nil)
	if err != nil {
		return Recipe{}, err
	}
	var recipe Recipe
	var resources []*resource
	for _, dir := range dirs {
		unit, err := readUnit(dir)
		if err != nil || len(unit.tree.MissingModules()) > 0 {
			recipe.Unread = append(recipe.Unread, p.short(dir))
		} else if len(unit.resources) == 0 {
			continue
		}
		recipe.Units, p.migrated[dir] = append(recipe.Units, p.short(dir)), true
		if err == nil {
			resources = append(resources, unit.resources...)
		}
	}
	homes := map[string]*home{}
	if len(recipe.Unread) > 0 {
		homes["google"] = &home{}
	}
	for _, r := range resources {
		name := r.provider.String()
		homes[name] = cmp.Or(homes[name], &home{})
		p.homes[r], homes[name].residents = homes[name], append(homes[name].residents, r)
		if len(recipe.Unread) > 0 {
			homes[name].unread = recipe.Unread[0]
		}
	}
	for _, r := range resources {
		p.findObstacles(r, p.obstacleToEditing)
	}
	for _, name := range slices.Sorted(maps.Keys(homes)) {
		recipe.Blocks = append(recipe.Blocks, GeneratedBlock{name, runshimBlock(p.lists(homes[name]))})
	}
	for _, r := range resources {
		recipe.Left = appendNew(recipe.Left, p.left(r)...)
		if going := slices.DeleteFunc(slices.Clone(r.entries), func(e entry) bool { return p.staying[e.at] != "" }); len(going) > 0 {
			recipe.Going = appendNew(recipe.Going, p.entriesLine(r, going))
		}
	}
	return recipe, nil
}

// readUnit reads a unit's source if that is a path, and otherwise its own files.
func readUnit(dir string) (*Root, error) {
	module := dir
	for _, source := range tfconfig.TerragruntCalls(dir) {
		module = cmp.Or(source.Dir, dir)
	}
	unit, err := read(dir, module)
	if err == nil {
		unit.dir = dir
	}
	return unit, err
}
