package normalize

import (
	"fmt"
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// StopSummary is the summary of the error on a change that would undo a deploy.
const StopSummary = "runshim stops a change that would undo a deploy"

// An objection is to a change that would put the configured image over a deployed one.
type objection struct {
	Notice
	// Stops makes it an error. Otherwise it is a warning.
	Stops bool
}

// objecting returns the outcome with an objection, which may be nil.
func (out Outcome) objecting(o *objection, warnOnly bool) Outcome {
	switch {
	case o == nil:
	case o.Stops && !warnOnly:
		out.Stop = &o.Notice
	default:
		out.Warnings = append(out.Warnings, o.Notice)
	}
	return out
}

// objections returns the objection to the update, and the objection to a replacement instead of it.
func (p *plan) objections() (toUpdate, toReplacement *objection) {
	if !p.lists.HasBlock && !slices.ContainsFunc(slices.Concat(p.lists.Lists, p.lists.Selected), func(l merge.List) bool { return len(l.Fields) > 0 }) {
		return nil, nil
	}
	var undone, kept []value.Path
	for _, at := range p.InContainers("image") {
		switch {
		case !p.wasDeployed(at):
		case value.Same(p.Next.At(at), p.Config.At(at)):
			undone = append(undone, at)
		default:
			kept = append(kept, at)
		}
	}
	stops := p.lists.HasBlock && p.LastWrite.Record() != nil
	return p.objectTo(undone, stops, "This update"), p.objectTo(kept, stops, "A replacement starts from the configuration, whatever share or ignore say. This one")
}

// wasDeployed reports whether the image at a path is someone else's, and the user has
// neither edited nor enforced their own. With no record, a deploy tool's marks must tell.
func (p *plan) wasDeployed(at value.Path) bool {
	live, declared := p.State.At(at), p.Config.At(at)
	if live.IsEmpty() || !declared.Exists() || value.Same(live, declared) || p.Decisions.Claim(at).Mode == merge.Enforce {
		return false
	}
	if p.LastWrite.Record() == nil {
		return rules.BearsDeployMarks(p.Change)
	}
	return !p.LastWrite.EditedSince(at) && !p.LastWrite.Refused(at, declared, live)
}

func (p *plan) objectTo(images []value.Path, stops bool, change string) *objection {
	if len(images) == 0 {
		return nil
	}
	var containers []string
	var fields []merge.Field
	for _, at := range images {
		containers, fields = append(containers, cloudrun.DescribeContainer(p.Upstream, at.Parent())), append(fields, p.FieldAt(at, false))
	}
	o := &objection{Notice{Summary: StopSummary, At: p.Config.ByPosition(images[0])}, stops}
	if !stops {
		o.Summary = "runshim: this change would undo a deploy"
	}
	doubt := "and nobody has edited the image in the configuration"
	if p.LastWrite.Record() == nil {
		doubt = "unless you have just edited it: there is no record of Terraform's last write that could tell"
	}
	list := `fields = ["` + strings.ReplaceAll(merge.Join(fields), ", ", `", "`) + `"]`
	o.Detail = fmt.Sprintf("%s would put the configured image of %s over one that someone deployed, %s. The ways on:\n\n"+
		"  - To keep deploys through updates, list the image:  share { %s }\n"+
		"  - To keep this deploy, write the deployed image into the configuration. `runshim status` shows it.\n"+
		"  - To go back to the configured image on purpose:  enforce { %[4]s }, with names = [%q]",
		change, strings.Join(containers, " and "), doubt, list, p.State.Name())
	return o
}
