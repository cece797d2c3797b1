package rules

import (
	"fmt"
	"regexp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var secretVolumeName = Rule{
	Name:    "secret-volume-name",
	Summary: "The random name that gcloud gives the volume of a secret file",
	Doc: "Each time that `gcloud run deploy --set-secrets` or `--update-secrets` names a secret file, it makes a new " +
		"volume with a random name. If that volume has the same secret, versions and files as the one that was " +
		"mounted at the same path, state keeps the earlier name. The next update puts that name back.\n\n" +
		"Still shows: another secret, version or path; and gcloud's name once it is in state, as after an import.",
	Read: []Step{readSecretVolumes},
	Examples: []Example{
		{In: Spec, State: secretFile("key", "/a", 1), Read: secretFile("s-hob-zal-mif", "/a", 1), Config: secretFile("key", "/a", 1)},
		{In: Spec, State: secretFile("key", "/a", 1), Read: secretFile("s-hob-zal-mif", "/a", 2), Config: secretFile("key", "/a", 1), Shows: true},
		{In: Spec, State: secretFile("key", "/a", 1), Read: secretFile("s-hob-zal-mif", "/b", 1), Config: secretFile("key", "/a", 1), Shows: true},
		{In: Spec, State: secretFile("key", "/a", 1), Read: secretFile("chosen", "/a", 1), Config: secretFile("key", "/a", 1), Shows: true},
	},
}

func secretFile(name, path string, mode int) string {
	return fmt.Sprintf(`volumes = { name = %q, secret = { default_mode = %d } }, containers = { volume_mounts = { name = %[1]q, mount_path = %[3]q } }`, name, mode, path)
}

// randomSuffix is what gcloud appends to the secret's name.
var randomSuffix = regexp.MustCompile(`.(-[a-z]{3}){2,3}$`)

func readSecretVolumes(c Change) []Edit {
	var edits []Edit
	volumes := c.Shape.Volumes()
	for _, fresh := range c.Next.At(volumes).Parts() {
		if fresh.Get("secret").IsEmpty() || !randomSuffix.MatchString(fresh.Name()) || c.State.At(volumes).Get(fresh.Key()) != nil {
			continue
		}
		mount, earlier := earlierMount(c, fresh.Name())
		at := volumes.Entry(earlier.Name())
		// With --update-secrets the earlier volume is still there, unmounted.
		known, leftOver := c.State.At(at), c.Next.At(at)
		if earlier == nil || !sameButForName(known, fresh) || leftOver != nil && !value.Same(leftOver, known) {
			continue
		}
		edits = append(edits, cloudrun.Remove(mount), c.Keep(mount.Parent().Entry(earlier.Key())), cloudrun.Remove(volumes.Entry(fresh.Key())), cloudrun.Put(at, known))
	}
	return edits
}

// earlierMount returns the path of a volume's one mount, and the state's mount
// that it has replaced. That is nil if there is none, or there are several mounts.
func earlierMount(c Change, volume string) (at value.Path, earlier *value.Value) {
	for _, list := range c.Mounts() {
		for _, mount := range c.Next.At(list).Parts() {
			if mount.Name() != volume {
				continue
			}
			if at != nil {
				return nil, nil
			}
			at = list.Entry(mount.Key())
			state := c.State.At(list).Parts()
			if i := slices.IndexFunc(state, func(old *value.Value) bool { return sameButForName(old, mount) }); i >= 0 {
				earlier = state[i]
			}
		}
	}
	return at, earlier
}

func sameButForName(a, b *value.Value) bool {
	return a.Exists() && value.Same(a, b.With(value.To("name"), a.Get("name")))
}
