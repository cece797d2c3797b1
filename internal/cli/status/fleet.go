package status

import (
	"cmp"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// A liveObject is the refreshed state of one Cloud Run resource.
type liveObject struct {
	object
	shape *cloudrun.Shape
	state *value.Value
	marks marked
}

// member describes a resource with nothing sensitive in it. It returns nil for one that is not
// Cloud Run's. A domain mapping runs nothing, so it counts only while it is not ready.
func (c censor) member(change tfcli.ResourceChange, rows []normalize.Drift) (*Member, error) {
	if !isCloudRun(change.Type) {
		return nil, nil
	}
	var decoded ctyjson.SimpleJSONValue
	if err := decoded.UnmarshalJSON(change.Change.Before); err != nil {
		return nil, err
	}
	live := liveObject{objectOf(change), cloudrun.ShapeOf(change.Type, nil), cloudrun.FromCty(decoded.Value, decoded.Type()), before(change.Change)}
	readiness := live.shape.Readiness(live.state)
	if live.shape.Mapping && readiness.IsReady() {
		return nil, nil
	}
	m := &Member{
		Address: change.Address, Type: change.Type, Name: c.textAt(live, value.To("name")), Location: c.textAt(live, value.To("location")),
		Images: []Image{}, Traffic: []Share{}, deleted: change.Action() == deletedOutside,
	}
	if m.deleted {
		m.Reason = "It was deleted outside Terraform."
		return m, nil
	}
	who, when := live.shape.LastWriteIn(live.state)
	m.LastModifier, m.UpdateTime = c.textAt(live, who), c.textAt(live, when)
	if c.secrets.members[m.LastModifier] {
		m.LastModifier = hiddenText
	}
	m.Images, m.Traffic = c.images(live, rows), c.shares(live)
	latest := live.shape.TemplateRevision(live.state)
	m.LatestRevision = c.revision(live, latest)
	m.ImagesServe = live.shape.Traffic == nil || slices.ContainsFunc(live.shape.Serving(live.state), func(t cloudrun.Target) bool {
		return t.Revision == latest && t.Percent > 0
	})
	switch m.Ready = readiness.IsReady(); {
	case m.Ready:
	case readiness.Reason != "":
		m.Reason = c.reason(live, rows, readiness.Reason)
	case readiness.Pending:
		m.Reason = "Cloud Run is still working on its latest write."
	default:
		m.Reason = "Cloud Run gives no reason."
	}
	return m, nil
}

// textAt returns a text of the live object, unless it is sensitive.
func (c censor) textAt(live liveObject, at value.Path) string {
	text := live.state.At(at).Text()
	isMarked := func(p place) bool { return p.in.at(p.path).holdsSensitive() }
	places := append(c.places(live.object, normalize.Drift{IsLive: true, LiveAt: at}), place{live.marks, at})
	if text != "" && (c.secrets.inText(text) || slices.ContainsFunc(places, isMarked)) {
		return hiddenText
	}
	return text
}

func (c censor) images(live liveObject, rows []normalize.Drift) []Image {
	images := []Image{}
	for i := range live.shape.ContainersOf(live.state).Len() {
		at := live.shape.Containers().Join(value.Step{Kind: value.Index, Index: i}).To("image")
		image := Image{Image: c.textAt(live, at)}
		for _, row := range rows {
			if row.Image && row.LiveAt.Equal(at) {
				image.Untrusted = row.Untrusted
				if c.field(live.object, row, false).Sensitive {
					image.Image = hiddenText
				}
			}
		}
		images = append(images, image)
	}
	return images
}

// shares adds up the targets of each revision, and puts the largest first.
func (c censor) shares(live liveObject) []Share {
	percents, tags := map[string]int{}, map[string][]string{}
	var revisions []string
	for _, target := range live.shape.Serving(live.state) {
		if !slices.Contains(revisions, target.Revision) && (target.Percent > 0 || target.Tag != "") {
			revisions = append(revisions, target.Revision)
		}
		percents[target.Revision] += target.Percent
		if target.Tag != "" {
			tags[target.Revision] = append(tags[target.Revision], target.Tag)
		}
	}
	slices.SortStableFunc(revisions, func(a, b string) int { return cmp.Compare(percents[b], percents[a]) })
	shares := []Share{}
	for _, revision := range revisions {
		share := Share{Revision: c.revision(live, revision), Tags: []string{}, Latest: revision == live.shape.TemplateRevision(live.state)}
		if !c.marksTargets(live.object, "percent") {
			share.Percent = new(percents[revision])
		}
		for _, tag := range tags[revision] {
			if c.marksTargets(live.object, "tag") || c.secrets.inText(tag) {
				tag = hiddenText
			}
			share.Tags = append(share.Tags, tag)
		}
		shares = append(shares, share)
	}
	return shares
}

// revision returns a revision's name, unless it is sensitive.
func (c censor) revision(live liveObject, name string) string {
	if name != "" && (c.marksRevisions(live.object) || c.secrets.inText(name)) {
		return hiddenText
	}
	return name
}

// marksRevisions reports whether the names of an object's revisions are sensitive. The
// server copies them from the configuration to attributes that Terraform does not mark.
func (c censor) marksRevisions(of object) bool {
	shape := cloudrun.ShapeOf(of.resourceType, nil)
	return c.marksTargets(of, shape.TargetRevision) || slices.ContainsFunc(c.versions(of), func(m marked) bool {
		return m.at(value.To("name")).isSensitive() || m.at(shape.Revision).isSensitive()
	})
}

// marksTargets reports whether an attribute is sensitive in any entry of an object's traffic.
func (c censor) marksTargets(of object, attribute string) bool {
	return slices.ContainsFunc(c.versions(of), func(m marked) bool {
		targets := m.at(cloudrun.ShapeOf(of.resourceType, nil).Traffic)
		return targets.isSensitive() || holdsTrue(targets.marks.Get("#."+attribute))
	})
}

// versions returns an object as it was saved, as it is, and as it is planned.
func (c censor) versions(of object) []marked {
	var all []marked
	for _, change := range slices.Concat(c.refreshes[of], c.changes[of]) {
		all = append(all, before(change), after(change))
	}
	return all
}
