package status

import (
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// A member of the fleet is a service, job or pool as Cloud Run has it.
type member struct {
	Address  string `json:"address"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Location string `json:"location"`
	Ready    bool   `json:"ready"`
	// Reason is the server's, if the member is not ready.
	Reason string `json:"reason"`
	// Images are those of the template, from which LatestRevision was made. An earlier revision's are not known.
	Images         []image `json:"images"`
	LatestRevision string  `json:"latest_revision"`
	// ImagesServe is false if the latest revision gets no traffic, or a pool's no instances.
	ImagesServe bool `json:"images_serve"`
	// Traffic has each revision that gets some, or has a tag. A job has none.
	Traffic      []share `json:"traffic"`
	LastModifier string  `json:"last_modifier"`
	UpdateTime   string  `json:"update_time"`
}

// An image is that of one container or sandbox.
type image struct {
	Image     string `json:"image"`
	Untrusted bool   `json:"untrusted"`
}

// A share is what one revision gets of the traffic, or of a pool's instances.
type share struct {
	Revision string `json:"revision"`
	// Percent is nil if it is sensitive.
	Percent *int     `json:"percent"`
	Tags    []string `json:"tags"`
	// Latest is set for the revision that has the member's Images.
	Latest bool `json:"latest"`
}

func (r report) fleet() []member {
	var fleet []member
	for _, res := range r.resources {
		if res.member != nil {
			fleet = append(fleet, *res.member)
		}
	}
	return fleet
}

// member describes a Cloud Run resource with nothing sensitive in it. A domain mapping
// runs nothing, so it is nil while it is ready.
func (c censor) member(change tfcli.ResourceChange, rows []normalize.Drift) (*member, error) {
	var decoded ctyjson.SimpleJSONValue
	if err := decoded.UnmarshalJSON(change.Change.Before); err != nil {
		return nil, err
	}
	state := cloudrun.FromCty(decoded.Value, decoded.Type())
	readiness := c.shape.Readiness(state)
	if c.shape.Mapping && readiness.IsReady() {
		return nil, nil
	}
	m := &member{
		Address: change.Address, Type: change.Type, Name: c.textAt(state, value.To("name")), Location: c.textAt(state, value.To("location")),
		Images: []image{}, Traffic: []share{},
	}
	if change.Action() == deletedOutside {
		m.Reason = "It was deleted outside Terraform."
		return m, nil
	}
	who, when := c.shape.LastWriteIn(state)
	m.LastModifier, m.UpdateTime = c.textAt(state, who), c.textAt(state, when)
	if c.doubtful[m.LastModifier] {
		m.LastModifier = hiddenText
	}
	c.addImages(m, state, rows)
	c.addTraffic(m, state)
	switch m.Ready = readiness.IsReady(); {
	case m.Ready:
	case readiness.Reason != "":
		m.Reason = c.reason(readiness.Reason, state, rows)
	case readiness.Pending:
		m.Reason = "Cloud Run is still working on its latest write."
	default:
		m.Reason = "Cloud Run gives no reason."
	}
	return m, nil
}

func (c censor) addImages(m *member, state *value.Value, rows []normalize.Drift) {
	for _, list := range []value.Path{c.shape.Containers(), c.shape.Sandboxes()} {
		for i := range state.At(list).Len() {
			at := list.Join(value.Step{Kind: value.Index, Index: i}).To("image")
			found := image{Image: c.textAt(state, at)}
			for _, row := range rows {
				if row.LiveAt.Equal(at) {
					found.Untrusted = row.Untrusted
					found.Image = c.text(found.Image, c.field(row, false).Sensitive)
				}
			}
			m.Images = append(m.Images, found)
		}
	}
}

func (c censor) addTraffic(m *member, state *value.Value) {
	latest, marksRevisions := c.shape.TemplateRevision(state), c.marksRevisions()
	m.LatestRevision, m.ImagesServe = c.text(latest, marksRevisions), c.shape.Traffic == nil
	for _, revision := range c.shape.Serving(state) {
		s := share{Revision: c.text(revision.Name, marksRevisions), Tags: []string{}, Latest: revision.Name == latest}
		if !c.marksTargets("percent") {
			s.Percent = &revision.Percent
		}
		for _, tag := range revision.Tags {
			s.Tags = append(s.Tags, c.text(tag, c.marksTargets("tag")))
		}
		if revision.Percent > 0 || len(s.Tags) > 0 {
			m.Traffic = append(m.Traffic, s)
		}
		m.ImagesServe = m.ImagesServe || s.Latest && revision.Percent > 0
	}
}

// These stand for a text that is sensitive, and for one that may be.
const (
	sensitiveText = "(sensitive)"
	hiddenText    = "(hidden)"
)

// text returns a text, unless it is marked or holds a secret.
func (c censor) text(text string, isMarked bool) string {
	if text != "" && (isMarked || c.hasSecret(text)) {
		return sensitiveText
	}
	return text
}

// textAt returns a text of the live object, unless it is sensitive.
func (c censor) textAt(state *value.Value, at value.Path) string {
	places := c.places(normalize.Drift{IsLive: true, LiveAt: at})
	return c.text(state.At(at).Text(), slices.ContainsFunc(places, place.isMarked))
}

// marksRevisions reports whether the names of the object's revisions are sensitive. The
// server copies them from the configuration to attributes that Terraform does not mark.
func (c censor) marksRevisions() bool {
	return c.marksTargets(c.shape.TargetRevision) || slices.ContainsFunc(c.versions(), func(m marked) bool {
		return m.at(value.To("name")).isSensitive() || m.at(c.shape.Revision).isSensitive()
	})
}

// marksTargets reports whether an attribute is sensitive in any entry of the object's traffic.
func (c censor) marksTargets(attribute string) bool {
	return slices.ContainsFunc(c.versions(), func(m marked) bool {
		targets := m.at(c.shape.Traffic)
		return targets.isSensitive() || holdsTrue(targets.marks.Get("#."+attribute))
	})
}
