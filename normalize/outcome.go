package normalize

import (
	"cmp"
	"strings"

	"runshim/normalize/explain"
	"runshim/normalize/model"
	"runshim/normalize/rule"
)

// An Outcome says what becomes of upstream's reply. The zero Outcome leaves it as it is.
type Outcome struct {
	// Value and Private take the place of upstream's, unless they are nil.
	Value   *model.Value
	Private []byte
	// Replace holds paths whose change replaces the resource, beside upstream's.
	Replace []model.Path

	Hits     []explain.Hit
	Warnings []Notice
	// Stop is an error that ends the run.
	Stop *Notice
	// Doubt says why the rules did not run. It is for the log.
	Doubt error
}

// A Notice is a warning or an error for the user.
type Notice struct{ Summary, Detail string }

// outcomeOf returns the edited value of a run, if any rule made a difference.
func outcomeOf(run *rule.Run) Outcome {
	if len(run.Hits) == 0 {
		return Outcome{}
	}
	return Outcome{Value: run.Next, Hits: run.Hits}
}

// Title names the resource for people, by the first of the values that has a name.
func (r Resource) Title(values ...*model.Value) string {
	name := ""
	for _, v := range values {
		name = cmp.Or(name, v.Name())
	}
	return strings.TrimSpace(r.Type + " " + name)
}

func noticeOf(w rule.Warning, title string) Notice {
	return Notice{strings.Replace(w.Summary, "%s", title, 1), w.Detail}
}
