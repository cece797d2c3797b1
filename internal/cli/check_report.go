package cli

import (
	"fmt"
	"io"
	"strings"
)

// A checkReport is what check found in one root module.
type checkReport struct {
	Providers []routedProvider
	// Settings is nil if they could not be read.
	Settings *settingsReport
	Warnings []string
}

// A routedProvider is a pin that goes through runshim.
type routedProvider struct {
	Address, Version, Route, Runshim, Upstream string
	ThisBuild                                  bool
}

type settingsReport struct {
	Lists, Disabled []string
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
	if r.Settings != nil {
		text.WriteString(r.Settings.String())
	}
	_, _ = io.WriteString(stdout, text.String())
	for _, warning := range r.Warnings {
		_, _ = fmt.Fprintln(stderr, "Warning:", warning)
	}
}

func (s settingsReport) String() string {
	text := "Ignore lists: none\n"
	if len(s.Lists) > 0 {
		text = "Ignore lists:\n  " + strings.Join(s.Lists, "\n  ") + "\n"
	}
	if len(s.Disabled) > 0 {
		text += "Disabled rules: " + strings.Join(s.Disabled, ", ") + "\n"
	}
	return text
}
