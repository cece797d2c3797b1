package status

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestTheNamesThatStatusPrintsKeepWhatIsLive(t *testing.T) {
	t.Parallel()
	m := applied(t, rig.Setup{Upstream: machine.SmallUpstream}, "drift")
	m.edit("api", emulator.Change{Path: "containers.1", JSON: `{"name": "proxy", "image": "gcr.io/demo/proxy:1", "args": ["-v"]}`})
	m.edit("web", emulator.Change{Path: "template.scaling.minInstanceCount", JSON: "3"}, set("label.team", "a"),
		set("template.vpcAccess.connector", "projects/demo-project/locations/us-central1/connectors/theirs"))
	names := gjson.Get(m.Runshim(0, "status", "--json").Stdout, "root_modules.0.resources.#.fields.#.field|@flatten|@ugly").Raw
	rt.Contains(t, names, `"image.proxy"`, `"template.containers[proxy]"`, `"template.vpc_access"`, `"label.team"`)

	rt.Must(t, m.Write("main.tf", strings.Replace(m.Read("main.tf"), "runshim {", "runshim {\nignore { fields = "+names+" }", 1)))
	m.On(rig.Runshim).TF(0, "plan", "-detailed-exitcode")
}
