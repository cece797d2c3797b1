// Package vendoring packs runshim into a root module. Go reserves the name vendor.
package vendoring

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/builds"
	"runshim/internal/cli/change"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
	"runshim/internal/tfcli"
)

// Command returns `runshim vendor`.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vendor",
		Short: "Pack runshim into the root module, for runners that install nothing",
		Long: `Pack runshim with the pinned upstream into terraform.d/plugins in the root
module, and add the hash to the lock file. Commit both: a plain init then
installs runshim, with no network and no CLI configuration, as on HCP Terraform.
Run init in the root module's own directory. With -chdir, both CLIs look for
terraform.d/plugins where they were started, and install upstream alone.

For another platform than this machine's, runshim comes from the release's
archives, and upstream from a mirror that terraform providers mirror has filled.`,
		Example: `  runshim vendor
  terraform providers mirror -platform=linux_amd64 /tmp/providers
  runshim vendor --platform linux_amd64 --release ~/runshim-1.2.0 --upstream-mirror /tmp/providers
  runshim vendor --remove`,
		Args: cobra.NoArgs,
	}
	flags := builds.AddFlags(cmd, "those vendored already, or else this machine's")
	mirror := cmd.Flags().String("upstream-mirror", "", "take upstream's packages from the filesystem mirror in `DIR`")
	_ = cmd.MarkFlagDirname("upstream-mirror")
	return job.PerRootModule(job.Recursive(cmd), job.Exclusively(locate.Open, func(ctx context.Context, repo locate.Repository) (change.Report, error) {
		if flags.Remove {
			return unvendor(ctx, repo)
		}
		return vendor(ctx, repo, install.Vendoring{Platforms: flags.Platforms, Program: flags.Program, Mirror: job.FromWorkDir(cmd, *mirror)})
	}))
}

func vendor(ctx context.Context, repo locate.Repository, vendoring install.Vendoring) (report change.Report, err error) {
	if report.Results, err = (install.Installer{Repo: repo}).Vendor(vendoring); err != nil || !report.Has(install.Vendored) {
		return report, err
	}
	var lines strings.Builder
	for _, pin := range repo.Pins {
		for _, archive := range pin.Vendored() {
			info, err := os.Stat(archive.Path)
			if err != nil {
				return report, err
			}
			fmt.Fprintf(&lines, "  %s (%.1f MB)\n", repo.Short(archive.Path), float64(info.Size())/1e6)
		}
	}
	platforms := locate.VendoredPlatforms(repo.Pins...)
	report.Notes = append(report.Notes, fmt.Sprintf("Commit %s and:\n%s\n"+
		"init takes these providers from there alone, so it works only on %s. --platform adds another.\n`runshim vendor --remove` undoes it all.",
		lockfile.Name, &lines, locate.JoinPlatforms(platforms)))
	report.Notes = append(report.Notes, whereToInit(repo))
	if !slices.Contains(platforms, locate.ThisPlatform) {
		report.Warnings = append(report.Warnings, fmt.Sprintf("init will fail in a fresh clone on this machine. To prevent that, also run `runshim vendor --platform %s`.", locate.ThisPlatform))
	}
	report.Warnings = append(report.Warnings, configWarnings(repo)...)
	report.WarnOfOverrides(repo)
	report.Warnings = append(report.Warnings, inspect.Advice(job.Survey(ctx, repo))...)
	return report, nil
}

// whereToInit is advice. Both CLIs look for terraform.d/plugins before they act on -chdir.
func whereToInit(repo locate.Repository) string {
	return fmt.Sprintf("Run `%[1]s init` in this root module's own directory. `%[1]s -chdir=DIR init` misses the vendored\n"+
		"package, and installs upstream alone. The commands after init may use -chdir.", tfcli.Choose(repo))
}

func unvendor(ctx context.Context, repo locate.Repository) (report change.Report, err error) {
	report.Results, err = install.Installer{Repo: repo}.Unvendor()
	if report.Has(install.Unvendored) {
		report.WarnOfUpstreamAlone(job.Survey(ctx, repo))
	}
	return report, err
}

// configWarnings tells of CLI settings under which init does not simply unpack what is vendored.
func configWarnings(repo locate.Repository) (warnings []string) {
	config, err := tfcli.LoadConfig(tfcli.Choose(repo))
	if err != nil {
		return nil // the CLI reports its own configuration's faults
	}
	if cache := config.PluginCache(); cache != "" {
		warnings = append(warnings, fmt.Sprintf("the plugin cache %s is set. init would unpack the vendored package there under upstream's name, and so spoil it\n"+
			"for other root modules, or else take upstream from it without runshim. Run init here without a plugin cache.", cache))
	}
	if config.InstallationFile != "" {
		warnings = append(warnings, fmt.Sprintf("init ignores terraform.d/plugins on this machine, because %s has a provider_installation block.\n"+
			"Run `runshim install` after init here.", config.InstallationFile))
	}
	return warnings
}
