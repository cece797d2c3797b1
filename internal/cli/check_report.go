package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// A checkReport is what check found in one root module. docs/commands.md describes its JSON.
type checkReport struct {
	Providers []routedProvider `json:"providers"`
	// Guard is nil if the root module has none.
	Guard         *guardReport `json:"guard"`
	SettingsFiles []string     `json:"settings_files"`
	Lists         []foundList  `json:"lists"`
	Disabled      []string     `json:"disabled_rules"`
	Warnings      []string     `json:"warnings"`

	upstreams    []string // the binary of each of Providers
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
func (r checkReport) Print(stdout, stderr io.Writer) {
	var text strings.Builder
	for _, p := range r.Providers {
		build := "another build"
		if p.ThisBuild {
			build = "this build"
		}
		fmt.Fprintf(&text, "%s %s goes through runshim\n  route:    %s\n  runshim:  %s (%s)\n  upstream: %s\n",
			p.Address, p.Version, p.Route, p.Runshim, build, p.Upstream)
	}
	if len(r.Lists) > 0 {
		fmt.Fprintf(&text, "Ignore lists:\n  %s\n", strings.Join(descriptions(r.Lists), "\n  "))
	} else if r.settingsRead {
		text.WriteString("Ignore lists: none\n")
	}
	if len(r.Disabled) > 0 && !r.allDisabled {
		fmt.Fprintln(&text, "Disabled rules:", strings.Join(r.Disabled, ", "))
	}
	if r.Guard != nil && len(r.Guard.Configurations) > 0 {
		fmt.Fprintln(&text, "Guarded:", strings.Join(r.Guard.Configurations, ", "))
	}
	_, _ = io.WriteString(stdout, text.String())
	printWarnings(stderr, r.Warnings)
}

func printWarnings(stderr io.Writer, warnings []string) {
	for _, warning := range warnings {
		_, _ = fmt.Fprintln(stderr, "Warning:", warning)
	}
}

type checkJSON struct {
	FormatVersion string `json:"format_version"`
	OK            bool   `json:"ok"`
	// Errors are those that belong to no root module.
	Errors      []string         `json:"errors"`
	RootModules []rootModuleJSON `json:"root_modules"`
}

type rootModuleJSON struct {
	Path   string   `json:"path"`
	OK     bool     `json:"ok"`
	Errors []string `json:"errors"`
	checkReport
}

// printCheckJSON prints what runJob returned, and returns the command's error.
func printCheckJSON(cmd *cobra.Command, outcomes []outcome[checkReport], err error) error {
	out := checkJSON{FormatVersion: "1.0", Errors: messages(err), RootModules: []rootModuleJSON{}}
	for _, o := range outcomes {
		out.RootModules = append(out.RootModules, rootModuleJSON{o.Path, o.Err == nil, messages(o.Err), o.Report.withoutNulls()})
	}
	if err == nil {
		err = failure(cmd, outcomes)
	}
	out.OK = err == nil
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(out); err != nil {
		return err
	}
	return err
}

// messages returns one text for each error that was joined.
func messages(err error) []string {
	texts := []string{}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			texts = append(texts, messages(part)...)
		}
	} else if err != nil {
		texts = append(texts, err.Error())
	}
	return texts
}

// withoutNulls makes each absent list an empty one, over which a script can loop.
func (r checkReport) withoutNulls() checkReport {
	r.Providers, r.Lists = append([]routedProvider{}, r.Providers...), append([]foundList{}, r.Lists...)
	lists := []*[]string{&r.SettingsFiles, &r.Disabled, &r.Warnings}
	if r.Guard != nil {
		lists = append(lists, &r.Guard.Configurations)
	}
	for _, list := range lists {
		*list = append([]string{}, *list...)
	}
	return r
}
