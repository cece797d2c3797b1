package cloudrun

import (
	"fmt"
	"slices"
	"strings"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// StopSummary is the summary of the error on a change that would undo a deploy.
const StopSummary = "runshim stops a change that would undo a deploy"

// An Objection is to a change that would put the configured image over a deployed one.
type Objection struct {
	Notice
	// Stops makes it an error. Otherwise it is a warning.
	Stops bool
}

// Objection returns the objection to the finished plan of an update, or nil.
func (c Change) Objection() *Objection {
	toUpdate, _ := c.objections()
	return toUpdate
}

// objections returns the objection to the update, and the objection to a replacement instead of it.
func (c Change) objections() (toUpdate, toReplacement *Objection) {
	if !c.lists.Stops && !slices.ContainsFunc(slices.Concat(c.lists.Lists, c.lists.Selected), func(l merge.List) bool { return len(l.Fields) > 0 }) {
		return nil, nil
	}
	var undone, kept []value.Path
	for _, at := range c.InContainers("image") {
		switch {
		case !c.wasDeployed(at):
		case value.Same(c.Next.At(at), c.Config.At(at)):
			undone = append(undone, at)
		default:
			kept = append(kept, at)
		}
	}
	stops := c.lists.Stops && c.LastWrite.Record() != nil
	return c.objectTo(undone, stops, "This update"), c.objectTo(kept, stops, "A replacement starts from the configuration, whatever share or ignore say. This one")
}

// wasDeployed reports whether the image at a path is someone else's, and the user has
// neither edited nor enforced their own. With no record, a deploy tool's marks must tell.
func (c Change) wasDeployed(at value.Path) bool {
	live, declared := c.State.At(at), c.Config.At(at)
	if live.IsEmpty() || !declared.Exists() || value.Same(live, declared) || c.Decisions.Claim(at).Mode == merge.Enforce {
		return false
	}
	if c.LastWrite.Record() == nil {
		return c.bearsDeployMarks()
	}
	return !c.LastWrite.EditedSince(at) && !c.LastWrite.Refused(at, declared, live)
}

// bearsDeployMarks reports whether the state has a mark that the configuration does not set.
func (c Change) bearsDeployMarks() bool {
	state := c.Shape.Settings(c.State)
	marks := slices.Concat(c.Shape.clientPaths(), c.Shape.keyPaths(annotations, clientAnnotations.keys()...),
		c.Shape.keyPaths(labels, slices.Concat(clientLabels.keys(), deployKeys)...))
	return slices.ContainsFunc(marks, func(at value.Path) bool { return !state.At(at).IsEmpty() && !value.Same(state.At(at), c.Config.At(at)) })
}

// guardedImages returns the images that the plan leaves unchanged and no list keeps. The
// apply would put them over a deploy that follows the plan, so it has to check them.
func (c Change) guardedImages() []value.Path {
	return slices.DeleteFunc(c.InContainers("image"), func(at value.Path) bool {
		mode := c.Decisions.Claim(at).Mode
		return !c.lists.Stops || mode != merge.Unlisted && mode != merge.Allow || !value.Same(c.State.At(at), c.Next.At(at))
	})
}

// LateObjection returns the objection to an update whose plan did not see the latest deploy, or nil.
func (r *Run) LateObjection(before *value.Value) *Objection {
	live := r.pairedWithState(before)
	return r.objectTo(slices.DeleteFunc(slices.Clone(r.intent.Guarded), func(at value.Path) bool {
		// A container that has no twin is held to every live image.
		return value.Same(live.At(at), r.Next.At(at)) || live.At(at) == nil &&
			slices.ContainsFunc(r.Shape.containersIn(live), func(c container) bool { return c.image == r.Next.At(at).Text() })
	}), true, "Nothing was written to this resource. Since its plan was made there has been a deploy, and the update")
}

func (c Change) objectTo(images []value.Path, stops bool, change string) *Objection {
	if len(images) == 0 {
		return nil
	}
	var containers []string
	var fields []merge.Field
	for _, at := range images {
		containers, fields = append(containers, describeContainer(c.Upstream, at.Parent())), append(fields, c.fieldAt(at, false))
	}
	o := &Objection{Notice{Summary: StopSummary, At: c.Config.ByPosition(images[0])}, stops}
	if !stops {
		o.Summary = "runshim: this change would undo a deploy"
	}
	doubt := "and nobody has edited the image in the configuration"
	if c.LastWrite.Record() == nil {
		doubt = "unless you have just edited it: there is no record of Terraform's last write that could tell"
	}
	list := `fields = ["` + strings.ReplaceAll(merge.Join(fields), ", ", `", "`) + `"]`
	o.Detail = fmt.Sprintf("%s would put the configured image of %s over one that someone deployed, %s. The ways on:\n\n"+
		"  - To keep deploys through updates, list the image:  share { %s }\n"+
		"  - To keep this deploy, write the deployed image into the configuration. `runshim status` shows it.\n"+
		"  - To go back to the configured image on purpose:  enforce { %[4]s }, with names = [%q]",
		change, strings.Join(containers, " and "), doubt, list, c.State.Name())
	return o
}
