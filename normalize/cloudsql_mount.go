package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var cloudSQLMount = Rule{
	Name:    "cloudsql-mount",
	Summary: "The mount that the server adds for the cloudsql volume",
	Doc: "Given a volume named `cloudsql` and no mount of it, Cloud Run adds one at `/cloudsql`. The plan keeps that " +
		"mount while the volume is configured and no container configures a mount of it.\n\n" +
		"Still shows: the removal of a mount at any other path, and of the mount with its volume.",
	plan: []step{planCloudSQLMount},
}

func planCloudSQLMount(c change) []edit {
	added := func(container cty.Value) []cty.Value {
		return slices.DeleteFunc(items(attr(container, "volume_mounts")), func(mount cty.Value) bool {
			return !isCloudSQL(mount) || text(attr(mount, "mount_path")) != "/cloudsql" || !isEmpty(attr(mount, "sub_path"))
		})
	}
	if !slices.ContainsFunc(c.containersOf(c.prior), func(v cty.Value) bool { return len(added(v)) > 0 }) {
		return nil
	}
	configured, open := hasCloudSQL(get(c.next, c.shape.spec.GetAttr("volumes")))
	if !configured && !open {
		return nil
	}
	for _, at := range c.inContainers("volume_mounts") {
		mounted, unknown := hasCloudSQL(get(c.next, at))
		if mounted {
			return nil
		}
		open = open || unknown
	}
	var edits []edit
	for _, container := range c.containers() {
		at, mounts := container.at.GetAttr("volume_mounts"), added(container.prior)
		switch {
		case container.undecided || open && len(mounts) > 0:
			edits = append(edits, c.postpone(at))
		case len(mounts) > 0:
			edits = append(edits, edit{at, cty.ListVal(append(items(get(c.next, at)), mounts[0]))})
		}
	}
	return edits
}

// hasCloudSQL reports whether a list has an entry named cloudsql, and if not,
// whether it may turn out to.
func hasCloudSQL(list cty.Value) (has, unknown bool) {
	has = slices.ContainsFunc(items(list), isCloudSQL)
	return has, !has && (!list.IsKnown() || hasUnknownName(items(list)))
}
