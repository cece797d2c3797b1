package status

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"runshim/internal/tfcli"
	"runshim/normalize"
)

func before(c tfcli.Change) marked { return newMarked(c.Before, c.BeforeSensitive) }
func after(c tfcli.Change) marked  { return newMarked(c.After, c.AfterSensitive) }

func objectOf(c tfcli.ResourceChange) object {
	return object{c.Type, gjson.GetBytes(c.Change.Before, "id").Str}
}

// deletedOutside is the action of a Cloud Run resource that the refresh did not find.
const deletedOutside tfcli.Action = "deleted outside"

// existing returns the change of each resource that the state has, by address.
func existing(p tfcli.Plan) []tfcli.ResourceChange {
	changes := slices.Clone(p.Changes)
	for _, refresh := range p.Drift {
		if refresh.Action() == tfcli.Delete && isCloudRun(refresh.Type) {
			refresh.Change.Actions = []string{string(deletedOutside)}
			changes = append(changes, refresh)
		}
	}
	changes = slices.DeleteFunc(changes, func(c tfcli.ResourceChange) bool {
		return c.Mode != "managed" || c.Deposed != "" || !before(c.Change).value.IsObject()
	})
	slices.SortFunc(changes, func(a, b tfcli.ResourceChange) int { return cmp.Compare(a.Address, b.Address) })
	return changes
}

// logged is what status takes from a plan's messages.
type logged struct {
	// stops holds the summary of each stop, by address.
	stops map[string]string
	// warnings are those of the settings.
	warnings []string
	// unapplied is set if an apply would write to Cloud Run.
	unapplied bool
}

func readLog(log tfcli.Log) logged {
	said := logged{stops: map[string]string{}}
	savesRecord := map[string]bool{}
	for _, d := range log.Diagnostics {
		switch {
		case d.Summary == normalize.StopSummary || d.Summary == normalize.UntrustedSummary:
			said.stops[d.Address] = d.Summary
		case d.Summary == normalize.SavesRecordSummary:
			savesRecord[d.Address] = true
		case d.IsOwn() && !d.OnResource() && !slices.Contains(said.warnings, d.Detail):
			said.warnings = append(said.warnings, d.Detail)
		}
	}
	said.unapplied = slices.ContainsFunc(log.Planned, func(c tfcli.LoggedChange) bool {
		writes := slices.Contains([]string{"create", "update", "replace", "delete"}, c.Action)
		return writes && isCloudRun(c.Resource.Type) && !savesRecord[c.Resource.Address]
	})
	return said
}
