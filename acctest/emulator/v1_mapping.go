package emulator

import (
	"encoding/json"
	"time"

	run "google.golang.org/api/run/v1"
)

const mappingGroup = "domains.cloudrun.com/v1"

func (w write) domainMapping(body []byte) ([]byte, revisions, error) {
	m, err := decodeStrictly[run.DomainMapping](body)
	if err != nil {
		return nil, nil, err
	}
	if m.ApiVersion != mappingGroup || m.Kind != "DomainMapping" || m.Spec == nil || m.Spec.RouteName == "" {
		return nil, nil, invalid("The body must be a DomainMapping of %s with spec.routeName.", mappingGroup)
	}
	if err := w.admitMetadata(m.Metadata, mappingGroup, "domainmappings"); err != nil {
		return nil, nil, err
	}
	m.Metadata.Labels["run.googleapis.com/overrideAt"] = w.now().Format(time.RFC3339)
	m.Status = &run.DomainMappingStatus{
		Conditions:         w.readyV1(),
		MappedRouteName:    m.Spec.RouteName,
		ObservedGeneration: w.generation,
		ResourceRecords:    []*run.ResourceRecord{{Name: "www", Type: "CNAME", Rrdata: "ghs.googlehosted.com."}},
	}
	stored, err := json.Marshal(m)
	return stored, nil, err
}
