package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// Route is how a CLI comes to launch runshim for one provider.
type Route struct {
	How      string // in words
	Runshim  string // the binary that the CLI launches
	Upstream string // the binary that it wraps
}

// routeOf follows the CLI's own choice of an executable for a pin. The error
// says why that is not a working runshim, and what to do.
func routeOf(pin locate.Pin, config tfcli.Config) (Route, error) {
	if reattached(pin) {
		return Route{}, errors.New("TF_REATTACH_PROVIDERS sends it to a provider that is already running: unset that variable")
	}
	route, err := choose(pin, config)
	if err != nil {
		return Route{}, err
	}
	for _, path := range []string{route.Runshim, route.Upstream} {
		if info, err := os.Stat(path); err == nil && runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
			return Route{}, fmt.Errorf("%s is not executable, as after a copy that drops file modes: run `%s`",
				path, shellescape.QuoteCommand([]string{"chmod", "+x", path}))
		}
	}
	return route, nil
}

func choose(pin locate.Pin, config tfcli.Config) (Route, error) {
	if dir, ok := config.Override(pin.Address); ok {
		return overridden(pin, dir, config.InstallationFile)
	}
	for _, archive := range pin.Vendored() {
		if err := pin.VerifyVendored(archive); err != nil {
			return Route{}, err // init would refuse it
		}
	}
	route, err := packaged(pin)
	switch platforms := locate.JoinPlatforms(locate.VendoredPlatforms(pin)); {
	case platforms == "":
	case err != nil:
		err = fmt.Errorf("%w (it is vendored for %s)", err, platforms)
	case pin.RunsVendored():
		route.How = "vendored for " + platforms
	default:
		route.How += ", and vendored for " + platforms
	}
	return route, err
}

func overridden(pin locate.Pin, dir, file string) (Route, error) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(pin.Root, dir)
	}
	pkg := pin.Package.At(dir)
	if !pkg.IsRunshim() {
		return Route{}, fmt.Errorf("dev_overrides in %s sends it to %s, where %s is missing or is not runshim: remove that entry, or point it at runshim",
			file, pkg.Dir, pkg.Provider.FileName())
	}
	executable, _ := pkg.Executable()
	upstream, err := locate.Upstream(pin.Root, executable)
	return Route{"dev_overrides in " + file, executable, upstream}, err
}

func packaged(pin locate.Pin) (Route, error) {
	route := Route{How: "installed in place"}
	next, repair := "`runshim install`", "run `runshim install`"
	if pin.Mirrored() {
		route.How = "source replacement"
		next = "`" + pin.Init() + "`"
		repair = fmt.Sprintf("if you trust the mirror, delete the provider's block from the lock file and run %s", next)
	}
	executable, ok := pin.Package.Executable()
	if !ok {
		return Route{}, fmt.Errorf("it is not in %s: run %s", pin.Package.Dir, next)
	}
	if !locate.IsRunshim(executable) {
		return Route{}, errors.New("the package is upstream's own, as after a fresh clone or an upgrade: run `runshim install`")
	}
	hash, err := pin.Package.Hash()
	if err != nil {
		return Route{}, err
	}
	if !pin.Accepts(hash) {
		return Route{}, fmt.Errorf("the package holds runshim, but the lock file lacks its hash, so every plan fails: %s", repair)
	}
	route.Runshim = executable
	route.Upstream, err = locate.Upstream(pin.Root, executable)
	return route, err
}

func reattached(pin locate.Pin) bool {
	var running map[string]json.RawMessage
	_ = json.Unmarshal([]byte(os.Getenv("TF_REATTACH_PROVIDERS")), &running)
	for source := range running {
		if strings.HasSuffix("/"+pin.Address.String(), "/"+strings.ToLower(source)) {
			return true
		}
	}
	return false
}

// mayRunRemotely reports whether the root module has a backend that can run plans on
// another machine, which would not have runshim. A bundle that is vendored for
// linux_amd64, the platform of HCP Terraform's runners, reaches it.
func mayRunRemotely(survey tfconfig.Survey) bool {
	backend := survey.Root.Backend()
	return (backend == "cloud" || backend == "remote") &&
		slices.ContainsFunc(survey.Repo.Pins, func(pin locate.Pin) bool { return !pin.VendoredFor("linux_amd64").IsBundle() })
}
