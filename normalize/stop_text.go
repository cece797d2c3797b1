package normalize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// The summaries of the two errors by which runshim stops a plan.
const (
	StopSummary      = "runshim stops a change that would undo a deploy"
	UntrustedSummary = "runshim stops a plan that would leave an untrusted image"
)

// An occasion is the way in which a plan would lose a deploy, as the start of a sentence.
type occasion string

const (
	update      occasion = "This update"
	replacement occasion = "A replacement starts from the configuration, whatever a list or ignore_changes says. This one"
	tainted     occasion = "The resource is tainted. " + replacement
)

// describeLosses returns the stop's error, or nil if nothing is lost.
func (p *plan) describeLosses(losses []loss, how occasion) *Notice {
	if len(losses) == 0 {
		return nil
	}
	var lines []string
	var paths []value.Path
	for _, l := range losses {
		lines, paths = append(lines, "  - "+p.describeLoss(l)), append(paths, l.at)
	}
	has := func(kind lossKind) bool {
		return slices.ContainsFunc(losses, func(l loss) bool { return l.kind == kind })
	}
	detail := string(how) + " would:\n\n" + strings.Join(slices.Compact(lines), "\n") + "\n\n"
	if has(lostInDoubt) {
		detail += "runshim has no record of Terraform's last write, so it cannot tell whether you edited the configuration or someone else changed what is live. "
	}

	ways := []string{"To keep what is live, write it into the configuration. `runshim status` shows it."}
	switch {
	case how == tainted:
		ways = append(ways, "To keep the resource as it is, run `terraform untaint` (or `tofu untaint`) with its address.")
	case how == replacement || has(lostInDoubt):
	case has(lostToSample):
		ways = append(ways, "To keep each deploy, undo the edit, or let the configured image count only at creation:\n"+p.listText(merge.Ignore, paths))
	default:
		ways = append(ways, "To keep each deploy through updates, let the last writer win:\n"+p.listText(merge.Share, paths))
	}
	ways = append(ways, "To apply the configuration over it on purpose, add this for one apply:\n"+p.listText(merge.Enforce, paths))
	return &Notice{Summary: StopSummary, Detail: detail + waysOn(ways), At: p.lineOf(paths[0])}
}

func (p *plan) describeLoss(l loss) string {
	switch {
	case p.Shape.IsTraffic(l.at) && l.kind == lostInDoubt:
		return "move traffic away from where it goes now"
	case p.Shape.IsTraffic(l.at):
		return "move traffic away from where someone else sent it"
	case l.at.Last().Name != "image":
		return "put the configured value of " + string(p.FieldAt(l.at, false)) + " over the live one"
	}
	container := cloudrun.DescribeContainer(p.State, l.at.Parent())
	switch l.kind {
	case lostToSample:
		return "put one of Google's sample images over the one that someone deployed to " + container
	case lostInDoubt:
		return "put the configured image of " + container + " over the live one"
	}
	return "put the configured image of " + container + " over one that someone deployed"
}

// describeUntrusted returns the error on images that the plan would leave live, or nil if there are none.
func (p *plan) describeUntrusted(images []value.Path) *Notice {
	if len(images) == 0 {
		return nil
	}
	var containers []string
	for _, at := range images {
		containers = append(containers, cloudrun.DescribeContainer(p.State, at.Parent()))
	}
	ways := []string{"If you trust it, add a pattern that matches it to trusted_images.", "If you do not, deploy a trusted image over it."}
	isConfigured := func(at value.Path) bool {
		return p.Config.At(at).IsDeclared() && value.Identical(p.Config.At(at), p.AfterIgnoreChanges.At(at))
	}
	if !slices.ContainsFunc(images, func(at value.Path) bool { return !isConfigured(at) }) {
		ways = append(ways, "To go back to the configured image, add this for one apply:\n"+p.listText(merge.Enforce, images))
	}
	return &Notice{
		Summary: UntrustedSummary, At: p.lineOf(images[0]),
		Detail: fmt.Sprintf("The live image of %s is not the configured one, and matches nothing in trusted_images. This plan would leave it there. "+
			"`runshim status` shows the image, and who wrote last. ", strings.Join(containers, " and ")) + waysOn(ways),
	}
}

// deployedSincePlan is the error before the deletion that begins a replacement.
func deployedSincePlan() *Notice {
	return &Notice{
		Summary: StopSummary,
		Detail: "Nothing was deleted. Since the plan to replace this resource was made, someone has deployed an image or moved traffic, " +
			"and the replacement would lose that. Plan again: the new plan sees the deploy, and names the ways on.",
	}
}

func waysOn(ways []string) string { return "The ways on:\n\n  - " + strings.Join(ways, "\n  - ") }

// lineOf returns the path whose line Terraform should show, if the configuration has it.
func (p *plan) lineOf(at value.Path) value.Path {
	if at.Last().Kind != value.Attr || !p.Config.At(at).IsDeclared() {
		return nil
	}
	positions := p.Config.ByPosition(at)
	if slices.ContainsFunc(positions, func(step value.Step) bool { return step.Kind == value.Entry }) {
		return nil
	}
	return positions
}

// listText returns a list of the fields at some paths, ready to paste: into the runshim
// block if there is one, and otherwise among the resource's annotations.
func (p *plan) listText(mode merge.Mode, paths []value.Path) string {
	const indent = "      "
	var fields, quoted []string
	for _, at := range paths {
		if field := string(p.FieldAt(at, false)); !slices.Contains(fields, field) {
			fields, quoted = append(fields, field), append(quoted, hclString(field))
		}
	}
	list := "fields = [" + strings.Join(quoted, ", ") + "]"
	switch {
	case !p.lists.HasBlock:
		written := p.Config.At(p.Shape.Metadata.To(cloudrun.Annotations)).Get(mode.Annotation())
		note := ""
		if !written.IsEmpty() {
			note = " # beside the fields that this annotation has"
		}
		return indent + hclString(mode.Annotation()) + " = " + hclString(strings.Join(fields, ", ")) + note
	case mode != merge.Enforce:
		return indent + mode.String() + " { " + list + " }"
	}
	// A list selects by the configured name, which on a rename is the new one.
	names := "names  = [" + hclString(cmp.Or(p.Config.Name(), p.State.Name())) + "]"
	return indent + strings.Join([]string{"enforce {", "  " + list, "  " + names, "}"}, "\n"+indent)
}

func hclString(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}
