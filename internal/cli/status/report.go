package status

import (
	"slices"

	"runshim/internal/cli/job"
	"runshim/normalize"
)

// A report is what status found in one root module. It holds nothing sensitive.
type report struct {
	// resources are all that the state has, by address.
	resources []resource
	warnings  []string
	// unapplied is set if an apply would write to Cloud Run.
	unapplied bool
}

func (r report) reliesOnList() bool {
	return slices.ContainsFunc(r.resources, func(res resource) bool {
		return slices.ContainsFunc(res.Fields, func(f field) bool { return f.List != "" && f.List != normalize.IgnoreChanges })
	})
}

// A resource says how a live object differs from its configuration, if it does.
type resource struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	// Deleted is set if the object is gone, and Replaced if the next apply replaces it.
	Deleted  bool `json:"deleted"`
	Replaced bool `json:"replaced"`
	// Stops is set if a plan is an error, because it would undo a deploy or leave an untrusted image.
	Stops  bool    `json:"stops"`
	Fields []field `json:"fields"`

	// stop is the summary of that error.
	stop string
	// member is nil for a resource outside the fleet.
	member *member
	// unexamined is set if the plan changes the resource, and the provider has not said why.
	tainted, unexamined bool
}

func (r resource) differs() bool { return len(r.Fields) > 0 || r.Deleted || r.Stops }

// hasIdleImages reports whether the images of the live template get no traffic.
func (r resource) hasIdleImages() bool { return r.member != nil && !r.member.ImagesServe }

// A field is one difference.
type field struct {
	// Field is valid in a list.
	Field string `json:"field"`
	// List is the kind of list that covers the field, ignore_changes, or "".
	List string `json:"list"`
	// Kept says whether the next apply leaves the live value alone.
	Kept         bool `json:"kept"`
	IsLive       bool `json:"is_live"`
	IsConfigured bool `json:"is_configured"`
	// Sensitive is set if the values are sensitive. Withheld is set if a value
	// is not shown only because the plan does not tell whether it is.
	Sensitive bool `json:"sensitive"`
	Withheld  bool `json:"withheld,omitempty"`
	// Live and Configured are nil where there is no value, or it is not shown.
	Live       *string `json:"live,omitempty"`
	Configured *string `json:"configured,omitempty"`

	isImage bool
}

// A problem is a reason for --detailed-exitcode to give 2. Its code is for --json, and its text for people.
type problem struct {
	code, text string
	holds      func(resource) bool
}

func (p problem) MarshalText() ([]byte, error) { return []byte(p.code), nil }

// allProblems has the gravest first.
var allProblems = []problem{
	{"deleted", "deleted outside Terraform", func(r resource) bool { return r.Deleted }},
	{"not_ready", "not ready", func(r resource) bool { return r.member != nil && !r.member.Ready && !r.Deleted }},
	{"untrusted_image", "untrusted image", func(r resource) bool {
		return r.member != nil && slices.ContainsFunc(r.member.Images, func(i image) bool { return i.Untrusted })
	}},
	{"plan_stops", "a plan stops", func(r resource) bool { return r.Stops }},
	{"tainted", "tainted", func(r resource) bool { return r.tainted }},
	{"drift", "drift that nothing keeps", func(r resource) bool {
		return slices.ContainsFunc(r.Fields, func(f field) bool { return !f.Kept })
	}},
	{"not_examined", "changes that were not examined", func(r resource) bool { return r.unexamined }},
}

func (r resource) problems() []problem {
	return slices.DeleteFunc(slices.Clone(allProblems), func(p problem) bool { return !p.holds(r) })
}

func (r resource) needsAttention() bool { return len(r.problems()) > 0 }

// reportJSON is a root module's entry in --json.
type reportJSON struct {
	job.OutcomeJSON
	Fleet     []member        `json:"fleet"`
	Resources []resource      `json:"resources"`
	Attention []attentionJSON `json:"attention"`
	Warnings  []string        `json:"warnings"`
}

type attentionJSON struct {
	Address  string    `json:"address"`
	Problems []problem `json:"problems"`
}

func newReportJSON(head job.OutcomeJSON, r report) reportJSON {
	out := reportJSON{head, job.OrEmpty(r.fleet()), []resource{}, []attentionJSON{}, job.OrEmpty(r.warnings)}
	for _, res := range r.resources {
		if res.differs() {
			out.Resources = append(out.Resources, res)
		}
		if res.needsAttention() {
			out.Attention = append(out.Attention, attentionJSON{res.Address, res.problems()})
		}
	}
	return out
}
