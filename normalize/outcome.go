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

type (
	// A Notice is a warning or an error for the user.
	Notice = cloudrun.Notice
	// A Drift is one place where the live object is not as the configuration says.
	Drift = cloudrun.Drift
)

// The summaries of two notices that commands look for in a plan.
const (
	StopSummary        = cloudrun.StopSummary
	SavesRecordSummary = cloudrun.SavesRecordSummary
)

// outcomeOf returns the edited value of a run, if any rule made a difference.
func outcomeOf(run *cloudrun.Run) Outcome {
	if len(run.Hits) == 0 {
		return Outcome{}
	}
	return Outcome{Value: run.Next, Hits: run.Hits}
}

// Title names the resource for people, by the first of the values that has a name.
func (r Resource) Title(values ...*value.Value) string {
	name := ""
	for _, v := range values {
		name = cmp.Or(name, v.Name())
	}
	return strings.TrimSpace(r.Type + " " + name)
}

// about returns notices that name their resource.
func about(title string, notices ...Notice) []Notice {
	for i := range notices {
		notices[i].Detail = title + ": " + notices[i].Detail
	}
	return notices
}
