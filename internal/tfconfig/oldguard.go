package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// oldGuardSentence is what earlier releases set provider arguments to, so that upstream
// would refuse to run. It still does, since runshim no longer takes the sentence out.
const oldGuardSentence = "This configuration needs runshim. Run: runshim install"

func isOldGuardFile(file *File) bool {
	return file.Name == "runshim_override.tf" || file.Name == "runshim_override.tofu"
}

// IsOldGuard reports whether a provider's argument is set to the sentence of an earlier release's guard.
func IsOldGuard(argument *hcl.Attribute) bool { return literal(argument.Expr) == oldGuardSentence }

// OldGuardLines returns where the configuration's blocks have that sentence, in order.
func (p Provider) OldGuardLines() []hcl.Range {
	var lines []hcl.Range
	for _, block := range p.Blocks {
		arguments, _ := block.Body.JustAttributes()
		for _, argument := range arguments {
			if IsOldGuard(argument) {
				lines = append(lines, argument.Range)
			}
		}
	}
	slices.SortFunc(lines, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	return lines
}
