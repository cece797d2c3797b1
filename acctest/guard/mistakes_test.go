package guard

import (
	"testing"

	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

const apply = "$TF apply -auto-approve"

func oneService() files {
	return files{"main.tf": service("api") + `output "name" { value = google_cloud_run_v2_service.api.name }`}
}

func TestAFreshCloneStops(t *testing.T) {
	t.Parallel()
	m := clone(t, deployed(t, rig.Setup{}, oneService()))
	m.OK("$TF init")
	m.WriteFiles(files{"main.tftest.hcl": `run "create" {}`})
	for _, command := range []string{
		"plan", "apply -auto-approve", "apply -auto-approve -refresh=false -target=google_cloud_run_v2_service.api",
		"destroy -auto-approve", "refresh", "test", "validate",
		"import -state-out=imported google_cloud_run_v2_service.api us-central1/api",
	} {
		m.Stops("$TF "+command, sentence)
	}
	rt.Contains(t, m.OK("$TF output && $TF show"), `name = "api"`, `image = "app:1"`)
	m.Quiet("runshim install && $TF plan")

	// The machine's mirror has only the newer version.
	upgraded := newMachine(t, rig.Setup{Upstream: "5.42.0", Dir: m.Dir, Emulator: m.Emulator}, nil)
	upgraded.Stops("$TF init -upgrade && "+apply, "v5.42.0", sentence)

	upgraded.OK("rm provider.tf && " + apply)
	upgraded.Live("image", "app:1")
}

func TestListsThatAreLost(t *testing.T) {
	t.Parallel()
	content := oneService()
	content["provider.tf"], content["lists.hcl"] = provider(`include = ["lists.hcl"]`+"\n"), ignoreImage
	m := deployed(t, rig.Setup{}, content)

	m.OK("rm lists.hcl")
	m.Stops(apply, "cannot read lists.hcl", "provider.tf line 3")
	m.Stops("runshim check", "provider.tf:3: cannot read lists.hcl")
	rt.Contains(t, m.OK("RUNSHIM_DISABLE=all $TF plan"), `"app:2" -> "app:1"`, "RUNSHIM_DISABLE switches lists off")

	m.Stops("touch lists.hcl && "+apply, "would undo a deploy")

	m.WriteFiles(files{"lists.hcl": "ignore {\n fields = [\n\"image\",\n\"template.containers.arg\"]\n}"})
	m.Stops("runshim check", `lists.hcl:4: unknown field "template.containers.arg". Did you mean "template.containers.args"?`)
}
