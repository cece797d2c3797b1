package mirror

import (
	"fmt"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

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

func (g switchGuide) paragraphs() []string {
	var text []string
	for _, pin := range g.rebuilt {
		text = append(text, "In each repository that has locked the previous build, run:",
			g.command("providers", "lock", "-fs-mirror="+g.dir, pin.Package.Provider.MirrorAddress().String()))
	}
	if len(g.unswitched) == 0 {
		return text
	}
	steps := []string{g.sources(), "Move existing resources over, in every workspace that has any, and install it:\n\n" + g.commands(false)}
	if g.configFile != "" || !g.implied {
		steps = append([]string{g.configuration()}, steps...)
	}
	text = append(text, "To switch:")
	for i, step := range steps {
		text = append(text, fmt.Sprintf("%d. %s", i+1, step))
	}
	return append(text, "To switch back, restore the sources and run:", g.commands(true))
}

func (g switchGuide) configuration() string {
	mirror := fmt.Sprintf("      filesystem_mirror {\n        path    = %s\n        include = [\"runshim.local/*/*\"]\n      }", quoteForCLIConfig(g.dir))
	const exclude = `exclude = ["runshim.local/*/*"]`
	if g.configFile != "" {
		return fmt.Sprintf("In %s, add this to provider_installation, and %s to its direct block, if it has one:\n\n%s", g.configFile, exclude, mirror)
	}
	return fmt.Sprintf("Add this to your CLI configuration:\n\n    provider_installation {\n%s\n      direct {\n        %s\n      }\n    }", mirror, exclude)
}

func (g switchGuide) sources() string {
	text := "Change the source in required_providers, in every module:\n"
	for _, pin := range g.unswitched {
		text += fmt.Sprintf("\n    %s = {\n      source  = %q\n      version = %q\n    }", pin.Address.Type, pin.Package.Provider.MirrorAddress(), pin.Version)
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
		text += g.command("state", "replace-provider", from.String(), to.String()) + "\n"
	}
	return text + g.command("init")
}

// command returns a line for the user to paste into a shell.
func (g switchGuide) command(args ...string) string {
	return fmt.Sprintf("    %s %s", g.flavor, shellescape.QuoteCommand(args))
}

// quoteForCLIConfig writes HCL 1, which has Go's escapes and reads hclwrite's
// "$${" as three characters.
func quoteForCLIConfig(text string) string {
	return strings.ReplaceAll(strconv.Quote(text), "${", `\u0024{`)
}
