package normalize

import (
	"cmp"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/explain"
	"runshim/normalize/value"
)

// An Outcome says what becomes of upstream's reply. The zero Outcome leaves it as it is.
type Outcome struct {
	// Value and Private take the place of upstream's, unless they are nil.
	Value   *value.Value
	Private []byte
	// Replace holds paths whose change replaces the resource, beside upstream's.
	Replace []value.Path

	Hits     []explain.Hit
	Warnings []Notice
	Drift    []Drift
	// Stop is an error that ends the run.
	Stop *Notice
	// Doubt says why the rules did not run. It is for the log.
	Doubt error
}

// A Notice is a warning or an error for the user.
type Notice = cloudrun.Notice

// outcomeOf returns the edited value of a draft, if any rule or list made a difference.
func outcomeOf(d cloudrun.Draft) Outcome {
	if len(d.Hits) == 0 {
		return Outcome{}
	}
	return Outcome{Value: d.Next, Hits: d.Hits}
}

// Title names the resource for people, by the first of the values that has a name.
func (r Resource) Title(values ...*value.Value) string {
	name := ""
	for _, v := range values {
		name = cmp.Or(name, v.Name())
	}
	return strings.TrimSpace(r.Type + " " + name)
}

// about returns the outcome with notices that name their resource.
func (out Outcome) about(title string) Outcome {
	for i := range out.Warnings {
		out.Warnings[i].Detail = title + ": " + out.Warnings[i].Detail
	}
	if out.Stop != nil {
		out.Stop = &Notice{Summary: out.Stop.Summary, Detail: title + ": " + out.Stop.Detail, At: out.Stop.At}
	}
	return out
}

// objecting returns the outcome of a plan with the stop's objection, which may be nil.
func (out Outcome) objecting(objection *Notice, when Stopping) Outcome {
	switch {
	case objection == nil:
	case when == StopsPlan:
		out.Stop = objection
	case when == WarnsAndStopsApply:
		out.Warnings = append(out.Warnings, *objection)
	}
	return out
}
