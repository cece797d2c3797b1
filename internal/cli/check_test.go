package cli

import (
	"path/filepath"
	"testing"

	rt "runshim/internal/repotest"
)

func TestCheckAndUninstallNameTheIgnoreLists(t *testing.T) {
	r := installed(t)
	const annotated = "annotations = {\r\n  \"runshim/ignore\" = \"image\"\r\n}"
	rt.Write(t, ".runshim.hcl", "\nignore {\n fields = [\"image\", \"env.A\"]\n names = [\"api-*\"]\n}")
	rt.Write(t, "main.tf", `# "runshim/ignore" = "image"`)
	rt.Write(t, "prod.tfvars", annotated)
	rt.Write(t, "app/main.tf", annotated)
	rt.Write(t, "terraform.tfstate.d/prod/terraform.tfstate", `{"runshim/ignore": "image"}`)
	rt.Write(t, filepath.Join(r.DataDir, "modules/modules.json"), `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "a", "Dir": "app"}, {"Key": "b", "Dir": "app"}]}`)
	const want = `:
  .runshim.hcl:2: image, env.A (names: api-*)
  app/main.tf:2: runshim/ignore annotation
  prod.tfvars:2: runshim/ignore annotation
  terraform.tfstate.d/prod/terraform.tfstate: runshim/ignore annotation
`
	stdout, _ := invoke(t, 0, "check")
	rt.Contains(t, stdout, want)
	_, stderr := invoke(t, 0, "uninstall")
	rt.Contains(t, stderr, "does not honour ignore lists", want)
}

func TestABrokenSettingsFileDoesNotStopUninstall(t *testing.T) {
	installed(t)
	rt.Write(t, ".runshim.hcl", "ignore {")
	stdout, stderr := invoke(t, 0, "uninstall")
	rt.Contains(t, stdout, "runshim removed")
	rt.Contains(t, stderr, ".runshim.hcl:1")
}
