package shim

import (
	"slices"
	"strings"
	"testing"
)

const bucketList = `{"ignore": [{"types": ["` + bucketType + `"], "fields": ["annotations[\"hunter2-*\"]"]}]}`

func ofType(resourceType string, request message) message {
	request.setText("type_name", resourceType)
	return request
}

func TestAListAltersOnlyThePlansOfItsTypes(t *testing.T) {
	const theirs, ours = `"annotations": {"hunter2-a": "theirs"}`, `"annotations": {"hunter2-a": "ours"}`
	tf := launch(t, "")
	tf.configure(bucketList)
	tf.wantValue(tf.call(planChange, ofType(bucketType, tf.planRequest(theirs, ours))), "planned_state", theirs)

	tf.write("live", tf.packed(theirs))
	tf.wantUntouched(readResource, ofType(bucketType, tf.request(readResource, map[fieldName]string{"current_state": ours})))
	tf.wantUntouched(applyChange, ofType(bucketType, tf.applyRequest(theirs, ours, ours)))
	tf.wantUntouched(planChange, ofType("google_pubsub_topic", tf.planRequest(theirs, ours)))
}

func TestExplainGivesNoKeyOrValueOfAnotherType(t *testing.T) {
	for _, q := range []quirk{"", refusesChanges} {
		tf := launch(t, q, "RUNSHIM_EXPLAIN=1", "RUNSHIM_REPORT=report")
		tf.configure(bucketList)
		reply := tf.call(planChange, ofType(bucketType, tf.planRequest(`"annotations": {"hunter2-a": "hunter2"}`, `"annotations": {"hunter2-b": "hunter2"}`)))
		if got := warningsOf(reply); !slices.Equal(got, []string{"ignore: annotations"}) {
			t.Errorf("%q: got %q", q, got)
		}
		if report := string(tf.file("report")); !strings.Contains(report, `{"ignore":["annotations"]}`) || strings.Contains(report+tf.end(), "hunter2") {
			t.Errorf("%q: the report is %s", q, report)
		}
	}
}
