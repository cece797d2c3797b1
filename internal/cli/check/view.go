package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
)

// A report is what check found in one root module. Its JSON is part of the interface.
type report struct {
	Providers []routedProvider `json:"providers"`
	// Guard is nil if the root module has no runshim block.
	Guard         *guardReport   `json:"guard"`
	SettingsFiles []string       `json:"settings_files"`
	Lists         []inspect.List `json:"lists"`
	Disabled      []string       `json:"disabled_rules"`
	// TrustedImages holds the constant patterns. It is nil where nothing sets trusted_images.
	TrustedImages []string `json:"trusted_images"`
	Warnings      []string `json:"warnings"`

	upstreams []string // the binary of each of Providers
	// trustedExpressions holds the source of each trusted_images that is no constant.
	trustedExpressions []string
	// needless says why the root module needs no runshim, if it does not.
	needless     string
	settingsRead bool
	allDisabled  bool
}

// A routedProvider is a pin that goes through runshim.
type routedProvider struct {
	Address   string `json:"address"`
	Version   string `json:"version"`
	Route     string `json:"route"`
	Runshim   string `json:"runshim"`
	ThisBuild bool   `json:"this_build"`
	Upstream  string `json:"upstream"`
}

type guardReport struct {
	Complete       bool     `json:"complete"`
	Configurations []string `json:"configurations"`
}

// Print writes the findings for people.
func (r report) Print(stdout, stderr io.Writer) {
	var text strings.Builder
	if r.needless != "" {
		fmt.Fprintln(&text, r.needless+", so it needs no runshim.")
	}
	for _, p := range r.Providers {
		build := "another build"
		if p.ThisBuild {
			build = "this build"
		}
		fmt.Fprintf(&text, "%s %s goes through runshim\n  route:    %s\n  runshim:  %s (%s)\n  upstream: %s\n",
			p.Address, p.Version, p.Route, p.Runshim, build, p.Upstream)
	}
	if len(r.Lists) > 0 {
		fmt.Fprintf(&text, "Lists:\n  %s\n", strings.Join(inspect.Descriptions(r.Lists), "\n  "))
	} else if r.settingsRead {
		text.WriteString("Lists: none\n")
	}
	if len(r.Disabled) > 0 && !r.allDisabled {
		fmt.Fprintln(&text, "Disabled rules:", strings.Join(r.Disabled, ", "))
	}
	if r.TrustedImages != nil {
		fmt.Fprintln(&text, "Trusted images:", strings.Join(slices.Concat([]string{"the configured ones"}, r.TrustedImages, r.trustedExpressions), ", "))
	}
	if r.Guard != nil && len(r.Guard.Configurations) > 0 {
		fmt.Fprintln(&text, "Guarded:", strings.Join(r.Guard.Configurations, ", "))
	}
	_, _ = io.WriteString(stdout, text.String())
	job.PrintWarnings(stderr, r.Warnings)
}

type checkJSON struct {
	job.OutcomeJSON
	report
}

func newCheckJSON(head job.OutcomeJSON, r report) checkJSON {
	r.Providers, r.Lists = job.OrEmpty(r.Providers), job.OrEmpty(r.Lists)
	r.SettingsFiles, r.Disabled, r.Warnings = job.OrEmpty(r.SettingsFiles), job.OrEmpty(r.Disabled), job.OrEmpty(r.Warnings)
	if r.Guard != nil {
		r.Guard.Configurations = job.OrEmpty(r.Guard.Configurations)
	}
	return checkJSON{head, r}
}
