package cli

import (
	"fmt"
	"strings"

	"runshim/internal/cli/install"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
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
			fmt.Fprintf(&out, "    %s providers lock -fs-mirror=\"%s\" %s\n", g.flavor, g.dir, pin.Package.Provider.MirrorAddress())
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
	mirror := fmt.Sprintf("      filesystem_mirror {\n        path    = %q\n        include = [\"runshim.local/*/*\"]\n      }\n", g.dir)
	const exclude = `exclude = ["runshim.local/*/*"]`
	if g.configFile != "" {
		return fmt.Sprintf("In %s, add this to provider_installation, and %s to its direct block, if it has one:\n\n%s", g.configFile, exclude, mirror)
	}
	return fmt.Sprintf("Add this to your CLI configuration:\n\n    provider_installation {\n%s      direct {\n        %s\n      }\n    }\n", mirror, exclude)
}

func (g switchGuide) sources() string {
	text := "Change the source in required_providers, in every module:\n\n"
	for _, pin := range g.unswitched {
		text += fmt.Sprintf("    %s = {\n      source  = %q\n      version = %q\n    }\n", pin.Address.Type, pin.Package.Provider.MirrorAddress(), pin.Version)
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
		text += fmt.Sprintf("    %s state replace-provider %s %s\n", g.flavor, from, to)
	}
	return text + fmt.Sprintf("    %s init\n", g.flavor)
}
