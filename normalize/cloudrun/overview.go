package cloudrun

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/value"
)

// A Target is one entry of a service's traffic, or of a pool's instance splits.
type Target struct {
	// Revision is Latest for one that follows the latest revision.
	Revision string
	Percent  int
	Tag      string
}

// Targets returns the entries of a list of traffic settings or statuses. No entry means all to the latest.
func (s *Shape) Targets(list *value.Value) []Target {
	if list.Len() == 0 {
		return []Target{{Revision: Latest, Percent: 100}}
	}
	var targets []Target
	for _, entry := range list.Parts() {
		percent, _ := strconv.Atoi(entry.Get("percent").Text())
		targets = append(targets, Target{revisionName(entry.Get(s.TargetRevision)), percent, entry.Get("tag").Text()})
	}
	return targets
}

// String returns the target for people.
func (t Target) String() string {
	text := fmt.Sprintf("%d%% %s", t.Percent, cmp.Or(t.Revision, "latest"))
	if t.Tag != "" {
		text += " (tag " + t.Tag + ")"
	}
	return text
}

// revisionName returns a revision's own name. v2 may put that of its service before it.
func revisionName(v *value.Value) string {
	if v.IsEmpty() {
		return Latest
	}
	return path.Base(v.Text())
}

// TemplateRevision returns the name of the revision that was made from a state's template.
func (s *Shape) TemplateRevision(state *value.Value) string {
	if s.LatestCreated == nil {
		return ""
	}
	return revisionName(state.At(s.LatestCreated))
}

// A Revision is one that traffic names, with the sum of its targets.
type Revision struct {
	Name    string
	Percent int
	Tags    []string
}

// Serving returns where traffic goes now, which the settings do not say if the latest write
// has failed. The largest share comes first.
func (s *Shape) Serving(state *value.Value) []Revision {
	if s.Traffic == nil || state.At(s.LatestReady).IsEmpty() {
		return nil
	}
	list := state.At(s.TrafficStatuses)
	if list.Len() == 0 {
		// Older pins lack the statuses.
		list = state.At(s.Traffic)
	}
	var serving []Revision
	for _, target := range s.Targets(list) {
		name := cmp.Or(target.Revision, revisionName(state.At(s.LatestReady)))
		i := slices.IndexFunc(serving, func(r Revision) bool { return r.Name == name })
		if i < 0 {
			i, serving = len(serving), append(serving, Revision{Name: name})
		}
		serving[i].Percent += target.Percent
		if target.Tag != "" {
			serving[i].Tags = append(serving[i].Tags, target.Tag)
		}
	}
	slices.SortStableFunc(serving, func(a, b Revision) int { return cmp.Compare(b.Percent, a.Percent) })
	return serving
}

// LastWriteIn returns where a state says who wrote the object last, and when.
func (s *Shape) LastWriteIn(state *value.Value) (who, when value.Path) {
	if !s.Knative {
		return value.To("last_modifier"), value.To("update_time")
	}
	all := func(kind string) value.Path {
		if at := s.Metadata.To("effective_" + kind); state.At(at) != nil {
			return at
		}
		return s.Metadata.To(kind)
	}
	return all(Annotations).Key("serving.knative.dev/lastModifier"), all(Labels).Key("run.googleapis.com/lastUpdatedTime")
}

// DescribeTraffic writes a list of traffic settings for people.
func (s *Shape) DescribeTraffic(list *value.Value) string {
	var parts []string
	for _, target := range s.Targets(list) {
		parts = append(parts, target.String())
	}
	return strings.Join(parts, " + ")
}
