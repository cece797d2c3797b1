package block

import (
	"fmt"
	"testing"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// The other tests take the route of dev_overrides.
func TestEveryRouteHonoursTheBlockAndItsInclude(t *testing.T) {
	onEachCLI(t, func(t *testing.T, setup rig.Setup) {
		const committed = "main.tf lists.hcl .terraform.lock.hcl terraform.tfstate"
		origin := newCheckout(t, setup, files{
			"main.tf": provider("", `include = ["lists.hcl"]`) + service("api", ""), "lists.hcl": `ignore { fields = ["image"] }`,
		})
		origin.OK("$TF init && runshim run -- $TF apply -auto-approve")
		origin.Set("image", "app:2")
		origin.Quiet("runshim run -- $TF plan", devOverrides)

		installed := origin.clone(committed)
		installed.stopsAlone(rig.Installed, "$TF init && $TF apply -auto-approve")
		installed.OK("runshim install")
		installed.Quiet("$TF plan")
		// The lock file that install has edited still admits upstream.
		installed.clone(committed).stopsAlone(rig.Installed, "$TF init && $TF destroy -auto-approve")

		vendoring := origin.clone(committed)
		vendoring.OK("$TF init && runshim vendor")
		runner := vendoring.clone(committed + " terraform.d")
		runner.Setenv("TF_CLI_CONFIG_FILE", "")
		runner.Quiet("$TF init -lockfile=readonly >/dev/null && $TF plan")

		mirror := t.TempDir()
		origin.Setenv("MIRROR", mirror)
		origin.OK(`runshim mirror "$MIRROR"`)
		rt.Write(t, origin.CLIConfig(rig.Installed), fmt.Sprintf("provider_installation {\nfilesystem_mirror { path = %q }\nfilesystem_mirror { path = %q }\n}\n", mirror, origin.Mirror.Dir))
		rt.Must(t, origin.Write("versions.tf", "terraform {\nrequired_providers {\ngoogle = { source = \"runshim.local/runshim/google\" }\n}\n}\n"))
		origin.OK("$TF state replace-provider -auto-approve hashicorp/google runshim.local/runshim/google && $TF init")
		origin.Quiet("$TF plan")
	})
}
