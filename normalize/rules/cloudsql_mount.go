package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var cloudSQLMount = Rule{
	Name:    "cloudsql-mount",
	Summary: "The mount that the server adds for the cloudsql volume",
	Doc: "Given a volume named `cloudsql` and no mount of it, Cloud Run adds one at `/cloudsql`. The plan keeps that " +
		"mount while the volume is configured and no container configures a mount of it.\n\n" +
		"Still shows: the removal of the mount with its volume, or of one at another path. A configured path other than " +
		"`/cloudsql` shows with a warning, because Cloud Run does not use it.",
	Phase: BeforeLists,
	Plan:  []Step{planCloudSQLMount},
	Warn:  []Check{warnOfCloudSQLPath},
	Examples: []Example{
		{In: Spec, State: sqlVolume + `containers = { ` + sqlMount + ` }`, Config: sqlVolume + `containers = {}`},
		{In: Spec, State: sqlVolume + `containers = { name = "app", ` + sqlMount + ` }`,
			Config: sqlVolume + `containers = [{ name = "proxy" }, { name = "app" }]`,
			Want:   sqlVolume + `containers = [{ name = "proxy" }, { name = "app", ` + sqlMount + ` }]`},
		{In: Spec, State: sqlVolume + `containers = { ` + sqlMount + ` }`, Config: `containers = {}`, Shows: true},
		{In: Spec, State: sqlVolume + `containers = [{ ` + sqlMount + ` }, {}]`, Config: sqlVolume + `containers = [{}, { ` + sqlMount + ` }]`, Shows: true},
		{In: Spec, State: sqlVolume + `containers = { volume_mounts = { name = "cloudsql", mount_path = "/db" } }`, Config: sqlVolume + `containers = {}`, Shows: true},
		{In: Spec, State: sqlVolume + `containers = { volume_mounts = { name = "logs", mount_path = "/cloudsql" } }`, Config: sqlVolume + `containers = {}`, Shows: true},
	},
}

const (
	cloudSQL  = "cloudsql"
	sqlVolume = `volumes = { name = "cloudsql" }, `
	sqlMount  = `volume_mounts = { name = "cloudsql", mount_path = "/cloudsql" }`
)

func isCloudSQL(entry *value.Value) bool { return entry.Name() == cloudSQL }

// serversMount returns the mount in a list that is as the server adds it, or nil.
func serversMount(mounts *value.Value) *value.Value {
	for _, mount := range mounts.Parts() {
		if isCloudSQL(mount) && mount.Get("mount_path").Text() == "/cloudsql" && mount.Get("sub_path").IsEmpty() {
			return mount
		}
	}
	return nil
}

func planCloudSQLMount(c Change) []Edit {
	hasMount := func(container *value.Value) bool { return serversMount(container.Get("volume_mounts")) != nil }
	if !slices.ContainsFunc(c.Shape.ContainersOf(c.State).Parts(), hasMount) {
		return nil
	}
	configured, open := hasCloudSQL(c.Next.At(c.Shape.Volumes()))
	if !configured && !open {
		return nil
	}
	for _, at := range c.InContainers("volume_mounts") {
		mounted, unknown := hasCloudSQL(c.Next.At(at))
		if mounted {
			return nil
		}
		open = open || unknown
	}
	var edits []Edit
	for _, at := range c.InContainers("volume_mounts") {
		switch mount := serversMount(c.State.At(at)); {
		case c.TwinIsOpen(at.Parent()) || open && mount != nil:
			edits = append(edits, c.Postpone(at))
		case mount != nil:
			edits = append(edits, cloudrun.Unsent(c.Keep(at.Entry(mount.Key())))...)
		}
	}
	return edits
}

// hasCloudSQL reports whether a list has an entry named cloudsql, and if not,
// whether it may turn out to.
func hasCloudSQL(list *value.Value) (has, unknown bool) {
	has = slices.ContainsFunc(list.Parts(), isCloudSQL)
	return has, !has && (!list.IsKnown() || list.HasUnknownName())
}

func warnOfCloudSQLPath(c Change) *cloudrun.Notice {
	var paths []value.Path
	for _, at := range c.InContainers("volume_mounts") {
		for _, mount := range c.Next.At(at).Parts() {
			path := mount.Get("mount_path")
			if isCloudSQL(mount) && path.Exists() && path.Text() != "/cloudsql" && serversMount(c.State.At(at)) != nil {
				paths = append(paths, at.Entry(mount.Key()).To("mount_path"))
			}
		}
	}
	return c.WarnOf(paths, "runshim: the cloudsql mount path has no effect",
		"Cloud Run mounts the cloudsql volume at /cloudsql, whatever path it is sent:",
		`Set mount_path = "/cloudsql", and have the application look for its sockets there.`)
}
