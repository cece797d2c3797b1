package normalize

import (
	"fmt"
	"maps"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// BeginsReplacement reports whether the planned private data of a deletion is that of
// the replacement of a protected resource.
func BeginsReplacement(plannedPrivate []byte) bool {
	return loadPrivate(plannedPrivate).Intent.Replaces
}

// OnReplace is for the deletion that begins a replacement. The Outcome has a Stop if
// the object must not be deleted, since its plan did not see the latest deploy.
func (r Resource) OnReplace(call ApplyCall) Outcome {
	title := r.Title(call.State)
	if refusal := loadPrivate(call.PlannedPrivate).Intent.Refusal; refusal != nil {
		return Outcome{Stop: refusal}.about(title)
	}
	live, err := call.Direct.Read(call.State, true)
	if err != nil {
		return failed(title, true, fmt.Errorf("the live object cannot be read: %w", err))
	}
	shape := cloudrun.ShapeOf(r.Type, r.Outputs)
	images := func(resource *value.Value) []string {
		var images []string
		for _, at := range shape.ImagesIn(resource) {
			images = append(images, resource.At(at).Text())
		}
		return slices.Sorted(slices.Values(images))
	}
	if live.IsNull() || slices.Equal(images(call.State), images(live)) && maps.Equal(shape.Shares(call.State), shape.Shares(live)) {
		return Outcome{}
	}
	return Outcome{Stop: deployedSincePlan()}.about(title)
}
