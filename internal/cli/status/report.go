package status

import (
	"reflect"
	"slices"
)

// A Report is what status found in one root module. Its lists are by address.
type Report struct {
	// Fleet has every service, job and pool.
	Fleet []Member `json:"fleet"`
	// Resources are those that differ from the configuration.
	Resources []Resource `json:"resources"`
	// Attention has the resources for which --detailed-exitcode gives 2.
	Attention []Attention `json:"attention"`
	Warnings  []string    `json:"warnings"`

	// unapplied is set if the plan has more to do to a Cloud Run resource than Resources says.
	unapplied bool
	// short is how much the table above the fields has abbreviated.
	short brevity
}

// A Member is a service, job or pool as Cloud Run has it. A text that is sensitive reads as hiddenText.
type Member struct {
	Address  string `json:"address"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Location string `json:"location"`
	Ready    bool   `json:"ready"`
	// Reason is the server's, if the member is not ready.
	Reason string `json:"reason"`
	// Images are those of the template, from which LatestRevision was made. An earlier revision's are not known.
	Images         []Image `json:"images"`
	LatestRevision string  `json:"latest_revision"`
	// ImagesServe is false if the latest revision gets no traffic, or a pool's no instances.
	ImagesServe bool `json:"images_serve"`
	// Traffic has each revision that gets some, or has a tag. A job has none.
	Traffic      []Share `json:"traffic"`
	LastModifier string  `json:"last_modifier"`
	UpdateTime   string  `json:"update_time"`

	deleted bool
}

// hiddenText stands for a text that is sensitive.
const hiddenText = "(sensitive)"

// An Image is that of one container.
type Image struct {
	Image     string `json:"image"`
	Untrusted bool   `json:"untrusted"`
}

// A Share is what one revision gets of the traffic, or of a pool's instances.
type Share struct {
	Revision string `json:"revision"`
	// Percent is nil if it is sensitive.
	Percent *int     `json:"percent"`
	Tags    []string `json:"tags"`
	// Latest is set for the revision that has the member's Images.
	Latest bool `json:"latest"`
}

// A Resource is one whose live object is not as configured.
type Resource struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	// Deleted is set if the object is gone, and Replaced if the next apply replaces it.
	Deleted  bool `json:"deleted"`
	Replaced bool `json:"replaced"`
	// Stops is set if a plan is an error, because it would undo a deploy or leave an untrusted image.
	Stops  bool    `json:"stops"`
	Fields []Field `json:"fields"`

	// stop is the summary of that error.
	stop string
	// unexamined is set if the plan changes the resource, and the provider has not said why.
	tainted, unexamined bool
	// idleImages is set if the live images get no traffic.
	idleImages bool
}

// A Field is one difference.
type Field struct {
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

func (f Field) equal(other Field) bool { return reflect.DeepEqual(f, other) }

// Attention says what is wrong with one resource.
type Attention struct {
	Address  string    `json:"address"`
	Problems []Problem `json:"problems"`
}

// A Problem is a reason for --detailed-exitcode to give 2.
type Problem string

// The problems, the gravest first.
const (
	Deleted    Problem = "deleted"
	NotReady   Problem = "not_ready"
	Untrusted  Problem = "untrusted_image"
	Stops      Problem = "plan_stops"
	Tainted    Problem = "tainted"
	Drifted    Problem = "drift"
	Unexamined Problem = "not_examined"
)

// add puts a resource in the lists where it belongs. The member is nil for one outside the fleet.
func (r *Report) add(resource Resource, member *Member) {
	if member != nil {
		r.Fleet = append(r.Fleet, *member)
		resource.idleImages = !member.ImagesServe
	}
	if len(resource.Fields) > 0 || resource.Deleted || resource.Stops {
		r.Resources = append(r.Resources, resource)
	}
	if problems := problemsOf(resource, member); len(problems) > 0 {
		r.Attention = append(r.Attention, Attention{resource.Address, problems})
	}
	if resource.unexamined {
		r.Warnings = append(r.Warnings, resource.Address+" has changes that runshim did not examine, as when "+
			"every rule is disabled, or the plan runs on another machine. Read the plan itself.")
	}
}

func problemsOf(r Resource, m *Member) []Problem {
	var problems []Problem
	for _, p := range []struct {
		problem Problem
		holds   bool
	}{
		{Deleted, r.Deleted},
		{NotReady, m != nil && !m.Ready && !r.Deleted},
		{Untrusted, m != nil && slices.ContainsFunc(m.Images, func(image Image) bool { return image.Untrusted })},
		{Stops, r.Stops},
		{Tainted, m != nil && r.tainted},
		{Drifted, slices.ContainsFunc(r.Fields, func(f Field) bool { return !f.Kept })},
		{Unexamined, r.unexamined},
	} {
		if p.holds {
			problems = append(problems, p.problem)
		}
	}
	return problems
}

// problemsAt returns those of the resource at an address.
func (r Report) problemsAt(address string) []Problem {
	if i := slices.IndexFunc(r.Attention, func(a Attention) bool { return a.Address == address }); i >= 0 {
		return r.Attention[i].Problems
	}
	return nil
}
