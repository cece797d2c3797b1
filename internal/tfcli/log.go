package tfcli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// A Log is what `plan -json` printed.
type Log struct {
	Diagnostics []Diagnostic
	// Planned is what an apply would do.
	Planned []LoggedChange
}

// A LoggedChange is an action on one resource.
type LoggedChange struct {
	Action   string
	Resource struct {
		Address string `json:"addr"`
		Type    string `json:"resource_type"`
	}
}

// A Diagnostic is a warning or an error. It omits the snippet, which may quote values.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              *struct {
		Filename string
		Start    struct{ Line int }
	}
}

// IsOwn reports whether runshim gave it.
func (d Diagnostic) IsOwn() bool { return strings.HasPrefix(d.Summary, "runshim") }

// OnResource reports whether Address is a resource's. Newer CLIs give a provider's too.
func (d Diagnostic) OnResource() bool {
	return d.Address != "" && !providerAddress.MatchString(d.Address)
}

var providerAddress = regexp.MustCompile(`(^|\.)provider\["[^"]+/[^"]+/[^"]+"\]`)

func (d Diagnostic) String() string {
	text := d.Summary
	if d.Range != nil {
		text += fmt.Sprintf(" (%s:%d)", d.Range.Filename, d.Range.Start.Line)
	}
	if d.Address != "" {
		text = d.Address + ": " + text
	}
	return strings.TrimSpace(text + "\n" + d.Detail)
}

func parseLog(output []byte) Log {
	var log Log
	for line := range bytes.Lines(output) {
		var message struct {
			Type       string
			Diagnostic Diagnostic
			Change     LoggedChange
		}
		_ = json.Unmarshal(line, &message) // any other line has no type
		switch message.Type {
		case "diagnostic":
			log.Diagnostics = append(log.Diagnostics, message.Diagnostic)
		case "planned_change":
			log.Planned = append(log.Planned, message.Change)
		}
	}
	return log
}

// errors returns the errors as paragraphs.
func (l Log) errors() string {
	var texts []string
	for _, d := range l.Diagnostics {
		if d.Severity == "error" {
			texts = append(texts, d.String())
		}
	}
	return strings.Join(texts, "\n\n")
}
