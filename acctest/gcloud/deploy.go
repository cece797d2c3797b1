package gcloud

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

// Deploy runs "gcloud run deploy", or "gcloud run jobs update", with the live image
// unless a flag gives one. It creates a service or a job that does not exist.
func (g Gcloud) Deploy(ctx context.Context, ref emulator.Ref, flags ...string) error {
	live, exists := g.Emulator.Get(ref)
	args := []string{"run", "deploy", ref.Name}
	switch {
	case ref.Kind == emulator.Job && exists:
		args = []string{"run", "jobs", "update", ref.Name}
	case ref.Kind == emulator.Job:
		args = []string{"run", "jobs", "deploy", ref.Name}
	}
	args = append(args, flags...)
	if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--image=") }) {
		args = append(args, "--image="+gjson.GetBytes(live, ref.Kind.Path("image")).Str)
	}
	_, err := g.Run(ctx, cmp.Or(ref.Project, emulator.Project), args...)
	return err
}

// Flags returns the flags that make changes to an image, variables, secrets and labels.
// It reports false if there is any other change.
func Flags(changes []emulator.Change) ([]string, bool) {
	var flags []string
	for _, change := range changes {
		field, name, _ := strings.Cut(change.Path, ".")
		noun, isKeyed := map[string]string{"env": "env-vars", "secret": "secrets", "label": "labels"}[field]
		value := gjson.Parse(change.JSON).String()
		if field == "secret" {
			value = strings.ToLower(name) + ":" + value
		}
		switch {
		case change.Path == "image":
			flags = append(flags, "--image="+value)
		case !isKeyed:
			return nil, false
		case change.JSON == "":
			flags = append(flags, "--remove-"+noun+"="+name)
		default:
			// ^|^ makes a bar the separator, so that a value may hold commas.
			flags = append(flags, "--update-"+noun+"=^|^"+name+"="+value)
		}
	}
	return flags, true
}
