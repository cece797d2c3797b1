package emulator

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// executions name a job's runs, each by what follows the job's name. A run that a token started has that token.
type executions []string

var tokenFields = []string{"startExecutionToken", "runExecutionToken"}

func executionToken(job []byte) string {
	for _, field := range tokenFields {
		if token := cmp.Or(gjson.GetBytes(job, field).Str, gjson.GetBytes(job, "spec."+field).Str); token != "" {
			return token
		}
	}
	return ""
}

// executionsAfter returns a job's runs once it has been replaced by another version of itself.
// A token starts a run unless the job holds it already, and can start only one.
func (o object) executionsAfter(ref Ref, job []byte) (executions, error) {
	switch token := executionToken(job); {
	case token == "" || token == executionToken(o.json):
		return o.executions, nil
	case slices.Contains(o.executions, token):
		return nil, alreadyExists("Resource '%s-%s' already exists.", ref.Name, token)
	default:
		return append(slices.Clip(o.executions), token), nil
	}
}

// Execute runs a job, as a scheduler does. That clears its execution token, if it has one.
func (e *Emulator) Execute(ref Ref) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	stored, err := e.load(ref)
	if err != nil {
		return err
	}
	if ref.Kind != Job {
		return fmt.Errorf("%s is not a job", ref)
	}
	if executionToken(stored.json) != "" {
		d := newDraft(ref, stored.json)
		remove(tokenFields)(d)
		if err := e.commit(d); err != nil {
			return err
		}
		stored = e.objects[ref.key()]
	}
	stored.executions = append(slices.Clip(stored.executions), fmt.Sprint("run", len(stored.executions)+1))
	if stored, err = stored.withStatus(); err != nil {
		return err
	}
	e.objects[ref.key()] = stored
	return nil
}
