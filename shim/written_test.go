package shim

import (
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

// configOf returns a request whose configuration has a name, a project and an image.
func configOf(call, name, project, image string) message {
	request := newRequest(call)
	request.setText("type_name", serviceType)
	request.setMsgpack("config", must(msgpack.Marshal(struct {
		Name    string `msgpack:"name"`
		Project string `msgpack:"project"`
		Image   string `msgpack:"image"`
	}{name, project, image})))
	if call == planChange {
		request.take("prior_state", request, "config")
	}
	return request
}

func (w *writtenConfigs) validated(name, project string, patience time.Duration) valueField {
	field := valueField{configOf(validateResource, name, project, "written"), "config"}
	w.await(&writtenConfig{serviceType, field, make(chan struct{})}, patience)
	return field
}

func TestEachPlanGetsItsOwnWrittenConfiguration(t *testing.T) {
	var w writtenConfigs
	results := make(chan bool)
	names := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	for _, name := range names {
		go func() {
			own := w.validated(name, "", time.Minute)
			// Under ignore_changes, nothing in the plan's configuration need be as it was written.
			got, sure := w.take(configOf(planChange, "live", "", "deployed"))
			results <- sure && sameBytes(got, own)
		}()
	}
	for range names {
		if !<-results {
			t.Error("a plan got another resource's configuration")
		}
	}
}

func TestOutOfTurnOnlyAnExactNameCounts(t *testing.T) {
	var w writtenConfigs
	w.validated("never-planned", "", 0)
	own := w.validated("api", "", 0)
	w.validated("api", "other", 0)
	if _, sure := w.take(configOf(planChange, "ignored-name", "", "deployed")); sure {
		t.Error("a configuration was guessed")
	}
	if got, sure := w.take(configOf(planChange, "api", "", "deployed")); !sure || !sameBytes(got, own) {
		t.Error("the plan did not get its own configuration")
	}
}
