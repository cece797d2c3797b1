package install

import (
	"os"
	"path/filepath"
	"testing"

	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestVendor(t *testing.T) {
	t.Parallel()
	for _, cli := range []tools.Tool{tools.Terraform15, tools.Terraform115, tools.OpenTofu111} {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			r := deployed(t, cli, oneService())
			original := rt.Tree(t, r.Dir)
			rt.Contains(t, r.runshim(0, "vendor").Stdout, " MB)", "runshim vendor --remove")

			// A runner has the repository's files and nothing else. Its proxy forwards nothing.
			runner := r.clone(t)
			rt.Must(t, os.CopyFS(filepath.Join(runner.Dir, "terraform.d"), os.DirFS(filepath.Join(r.Dir, "terraform.d"))))
			runner.configure("")
			runner.cli(0, "init", "-lockfile=readonly")
			runner.plansQuietly()
			rt.Contains(t, runner.runshim(0, "check").Stdout, "route:    vendored")
			runner.runshim(0, "vendor", "--remove")
			runner.plansNoisily()

			r.runshim(0, "vendor", "--remove")
			unchanged(t, original, r.Dir)
		})
	}
}
