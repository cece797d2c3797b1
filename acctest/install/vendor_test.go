package install

import (
	"os"
	"path/filepath"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestVendor(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.Terraform15, tools.Terraform115, tools.OpenTofu111) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			r := deployed(t, rig.Setup{CLI: cli}, oneService())
			original := rt.Tree(t, r.Dir)
			rt.Contains(t, r.Runshim(0, "vendor").Stdout, " MB)", "runshim vendor --remove")

			// A runner has the repository's files and nothing else. Its proxy forwards nothing.
			runner := r.clone(t)
			rt.Must(t, os.CopyFS(filepath.Join(runner.Dir, "terraform.d"), os.DirFS(filepath.Join(r.Dir, "terraform.d"))))
			runner.configure("")
			runner.TF(0, "init", "-lockfile=readonly")
			runner.plansQuietly()
			rt.Contains(t, runner.Runshim(0, "check").Stdout, "route:    vendored")
			runner.Runshim(0, "vendor", "--remove")
			runner.plansNoisily()

			r.Runshim(0, "vendor", "--remove")
			unchanged(t, original, r.Dir)
		})
	}
}
