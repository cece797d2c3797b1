package emulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	run "google.golang.org/api/run/v1"
)

// decodeStrictly refuses unknown fields, as the API does.
func decodeStrictly[T any](body []byte) (*T, error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	value := new(T)
	if err := decoder.Decode(value); err != nil {
		return nil, invalid("Invalid JSON payload received: %v", err)
	}
	return value, nil
}

// with returns a copy of keys with more on top.
func with(keys, more map[string]string) map[string]string {
	merged := make(map[string]string, len(keys)+len(more))
	maps.Copy(merged, keys)
	maps.Copy(merged, more)
	return merged
}

// admitMetadata checks a v1 object's metadata and adds the server's keys.
func (w write) admitMetadata(m *run.ObjectMeta, group, collection string) error {
	switch {
	case m == nil || m.Name != w.ref.Name:
		return invalid("metadata.name must be %q.", w.ref.Name)
	case m.Namespace != "" && m.Namespace != w.ref.Project && m.Namespace != projectNumber:
		return invalid("metadata.namespace must be %q.", w.ref.Project)
	}
	if err := w.checkVersion(m.ResourceVersion); err != nil {
		return err
	}
	m.Namespace, m.Uid, m.Generation, m.ResourceVersion = projectNumber, w.uid(), w.generation, w.version(w.stamp)
	m.CreationTimestamp = created.Format(time.RFC3339)
	m.SelfLink = fmt.Sprintf("/apis/%s/namespaces/%s/%s/%s", group, projectNumber, collection, m.Name)
	m.Labels = with(m.Labels, map[string]string{"cloud.googleapis.com/location": w.ref.Location})
	m.Annotations = with(m.Annotations, map[string]string{"serving.knative.dev/creator": w.creator, "serving.knative.dev/lastModifier": w.modifier})
	if w.Year2020 {
		return nil
	}
	if w.ref.Kind != jobV1 {
		ingress := cmp.Or(m.Annotations["run.googleapis.com/ingress"], "all")
		m.Annotations["run.googleapis.com/ingress"] = ingress
		m.Annotations["run.googleapis.com/ingress-status"] = ingress
		m.Annotations["run.googleapis.com/urls"] = "[" + strings.Join(each(w.urls(), Quote), ",") + "]"
	}
	m.Annotations["run.googleapis.com/operation-id"] = fmt.Sprintf("operation-%d", w.writes)
	m.Labels["run.googleapis.com/lastUpdatedTime"] = w.now().Format(time.RFC3339)
	if w.ZoneKeys {
		m.Labels["run.googleapis.com/satisfiesPzs"] = "true"
	}
	return nil
}

// readyV1 returns the condition Ready and others, all true.
func (w write) readyV1(others ...string) []*run.GoogleCloudRunV1Condition {
	return each(append([]string{"Ready"}, others...), func(name string) *run.GoogleCloudRunV1Condition {
		return &run.GoogleCloudRunV1Condition{Type: name, Status: "True", LastTransitionTime: w.now().Format(time.RFC3339)}
	})
}
