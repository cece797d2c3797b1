package mirror

import (
	"fmt"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
)

// switchGuide words the steps that follow `runshim mirror`.
type switchGuide struct {
	flavor     tfcli.Flavor
	dir        string
	implied    bool   // the CLI searches dir unless configured otherwise
	configFile string // with the user's provider_installation block, if any

	unswitched []locate.Pin // still on upstream's address
	rebuilt    []locate.Pin // whose package in the mirror has a new hash
}

func (g *switchGuide) add(pin locate.Pin, outcome install.Outcome) {
	if !pin.Mirrored() {
		g.unswitched = append(g.unswitched, pin)
	}
	if outcome == install.Replaced {
		g.rebuilt = append(g.rebuilt, pin)
	}
}

func (g switchGuide) String() string {
	var out strings.Builder
	if len(g.rebuilt) > 0 {
		out.WriteString("\nIn each repository that has locked the previous build, run:\n\n")
		for _, pin := range g.rebuilt {
			out.WriteString(g.command("providers", "lock", "-fs-mirror="+g.dir, pin.Package.Provider.MirrorAddress().String()))
		}
	}
	if len(g.unswitched) == 0 {
		return out.String()
	}
	steps := []string{g.sources(), "Move existing resources over, in every workspace that has any, and install it:\n\n" + g.commands(false)}
	if g.configFile != "" || !g.implied {
		steps = append([]string{g.configuration()}, steps...)
	}
	out.WriteString("\nTo switch:\n")
	for i, step := range steps {
		fmt.Fprintf(&out, "\n%d. %s", i+1, step)
	}
	return out.String() + "\nTo switch back, restore the sources and run:\n\n" + g.commands(true)
}

func (g switchGuide) configuration() string {
	mirror := fmt.Sprintf("      filesystem_mirror {\n        path    = %s\n        include = [\"runshim.local/*/*\"]\n      }\n", quoteForCLIConfig(g.dir))
	const exclude = `exclude = ["runshim.local/*/*"]`
	if g.configFile != "" {
		return fmt.Sprintf("In %s, add this to provider_installation, and %s to its direct block, if it has one:\n\n%s", g.configFile, exclude, mirror)
	}
	return fmt.Sprintf("Add this to your CLI configuration:\n\n    provider_installation {\n%s      direct {\n        %s\n      }\n    }\n", mirror, exclude)
}

func (g switchGuide) sources() string {
	text := "Change the source in required_providers, in every module:\n\n"
	for _, pin := range g.unswitched {
		text += fmt.Sprintf("    %s = {\n      source  = %s\n      version = %s\n    }\n", pin.Address.Type,
			quoteForModule(pin.Package.Provider.MirrorAddress().String()), quoteForModule(pin.Version))
	}
	return text
}

// commands changes the state first: init then drops the address that is no longer in use.
func (g switchGuide) commands(back bool) string {
	text := ""
	for _, pin := range g.unswitched {
		from, to := pin.Address, pin.Package.Provider.MirrorAddress()
		if back {
			from, to = to, from
		}
		text += g.command("state", "replace-provider", from.String(), to.String())
	}
	return text + g.command("init")
}

// command returns a line for the user to paste into a shell.
func (g switchGuide) command(args ...string) string {
	return fmt.Sprintf("    %s %s\n", g.flavor, shellescape.QuoteCommand(args))
}

func quoteForModule(text string) []byte { return hclwrite.TokensForValue(cty.StringVal(text)).Bytes() }

// quoteForCLIConfig writes HCL 1, which has Go's escapes and reads hclwrite's
// "$${" as three characters.
func quoteForCLIConfig(text string) string {
	return strings.ReplaceAll(strconv.Quote(text), "${", `\u0024{`)
}
