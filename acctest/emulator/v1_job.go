package emulator

import (
	"encoding/json"

	run "google.golang.org/api/run/v1"
)

const jobGroup = "run.googleapis.com/v1"

// jobV1 leaves the template as it was sent, since run.Job would lose a maxRetries
// of zero. Only gcloud uses this view, and the v2 view checks and fills in the rest.
func (w write) jobV1(body []byte) ([]byte, revisions, error) {
	j, err := decodeStrictly[run.Job](body)
	if err != nil {
		return nil, nil, err
	}
	if err := w.admitMetadata(j.Metadata, jobGroup, "jobs"); err != nil {
		return nil, nil, err
	}
	matureStageV1(j.Metadata.Annotations)
	metadata, err := json.Marshal(j.Metadata)
	if err != nil {
		return nil, nil, err
	}
	status, err := json.Marshal(run.JobStatus{Conditions: w.readyV1(), ObservedGeneration: w.generation})
	if err != nil {
		return nil, nil, err
	}
	d := &draft{json: body}
	d.setRaw("metadata", string(metadata))
	d.setRaw("status", string(status))
	return d.json, nil, d.err
}
