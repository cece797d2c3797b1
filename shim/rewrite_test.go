package shim

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

func TestPlansAtOnce(t *testing.T) {
	tf := launch(t, "")
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			reply, err := tf.try(planChange, must(tf.planRequest(deployed, configured).encode()))
			if err != nil {
				t.Error(err)
				return
			}
			tf.wantValue(must(newReply(planChange).decode(reply)), "planned_state", marked)
		})
	}
	wg.Wait()
	if n := strings.Count(string(tf.file("calls")), getSchema); n != 1 {
		t.Errorf("the schema was fetched %d times", n)
	}
}

func TestTheFileAndTheAnnotationAddUp(t *testing.T) {
	tf := launch(t, "")
	tf.write(".runshim.hcl", []byte("ignore {\n fields = [\"label.a\"]\n names = [\"a*\"]\n}"))
	tf.configure(includesTheFile)
	const live = listed + `"template": [{"labels": {"a": "1"}, "containers": [{"image": "app:2"}]}]`
	tf.wantValue(tf.call(planChange, tf.planRequest(live, listed+configured)), "planned_state", live)
}

func TestMistakesStopThePlan(t *testing.T) {
	tf := launch(t, "")
	const misspelt = `"annotations": {"runshim/ignore": "imgae"}`
	// Also where there is no change, and so no rule to run.
	tf.wantError(tf.call(planChange, tf.planRequest(misspelt, misspelt)), serviceType+" api", `Did you mean "image"?`)

	tf = launch(t, "")
	tf.write(".runshim.hcl", []byte("\nignore {"))
	tf.wantError(tf.configure(includesTheFile), ".runshim.hcl:2")
	if calls := tf.file("calls"); len(calls) > 0 {
		t.Errorf("upstream got %s", calls)
	}
}

func TestAMisplacedAnnotationGetsAWarning(t *testing.T) {
	tf := launch(t, "")
	const misspelt = `"annotations": {"RunShim/ignore": "image"}`
	warnings := tf.call(planChange, tf.planRequest(misspelt, misspelt)).children("diagnostics")
	if len(warnings) != 1 || warnings[0].enum("severity") != "WARNING" || !strings.Contains(warnings[0].text("detail"), "Did you mean") {
		t.Errorf("got %v", warnings)
	}
}

// withoutProxy is for the update of a protected resource, since the stand-in makes no HTTP requests.
const withoutProxy = "RUNSHIM_DISABLE=proxy"

func TestApplySendsLiveValuesAndReturnsPlannedOnes(t *testing.T) {
	tf := launch(t, "", withoutProxy)
	tf.write("live", tf.packed(listed+deployed))
	const change = listed + `"description": "new", `
	request := tf.applyRequest(listed+configured, change+configured, change+configured)
	request.setMsgpack("provider_meta", []byte("\xa4meta"))
	tf.wantValue(tf.call(applyChange, request), "new_state", change+configured)
	tf.wantValue(must(newRequest(applyChange).decode(tf.file(applyChange+".request"))), "planned_state", change+deployed)
	if read := must(newRequest(readResource).decode(tf.file(readResource + ".request"))); string(read.child("provider_meta").bytes("msgpack")) != "\xa4meta" {
		t.Error("the read lacks provider_meta")
	}
}

func TestApplyStopsWithoutTheLiveObject(t *testing.T) {
	for cause, live := range map[string]func(*terraform){
		"Error 503":        func(*terraform) {},
		"no longer exists": func(tf *terraform) { tf.write("live", must(msgpack.Marshal(cty.NullVal(tf.ty), tf.ty))) },
	} {
		tf := launch(t, "", withoutProxy)
		live(tf)
		reply := tf.call(applyChange, tf.applyRequest(deployed, listed+configured, listed+deployed))
		tf.wantError(reply, "cannot protect "+serviceType+" api", cause)
		tf.wantValue(reply, "new_state", deployed)
		if strings.Contains(string(tf.file("calls")), applyChange) {
			t.Error("upstream was told to apply")
		}
	}
}

func TestApplyWithoutAListNeedsNoLiveObject(t *testing.T) {
	tf := launch(t, "")
	const change = `"description": "new", "template": [{}]`
	tf.wantUntouched(applyChange, tf.applyRequest(`"uid": "u", "template": [{}]`, change, change))
	if !strings.Contains(string(tf.file("calls")), readResource) {
		t.Error("the read that fails was not tried")
	}
}

func TestExplainGivesOneWarningAndNoValue(t *testing.T) {
	const secret = "hunter2"
	const volumes = `"template": [{"volumes": [{"name": "hunter2-a"}, {"name": "hunter2-b"}]}]`
	const swapped = `"template": [{"volumes": [{"name": "hunter2-b"}, {"name": "hunter2-a"}]}]`
	const client = `"client": "hunter2", `
	for _, explain := range []string{"1", "0"} {
		tf := launch(t, "", "RUNSHIM_EXPLAIN="+explain)
		tf.write("live", tf.packed(client+swapped))
		read := tf.call(readResource, tf.request(readResource, map[fieldName]string{"current_state": volumes}))
		tf.wantValue(read, "new_state", client+volumes)

		var got string
		for _, d := range append(read.children("diagnostics"), tf.call(planChange, tf.planRequest(client+volumes, volumes)).children("diagnostics")...) {
			got += d.enum("severity") + " " + d.text("summary") + "\n" + d.text("detail")
		}
		want := map[string]string{"1": "WARNING runshim: " + serviceType + " api (p/api)\nvolume-order: template[0].volumes\nclient-marks: client"}[explain]
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if log := tf.end(); strings.Contains(log, secret) || !strings.Contains(log, "client-marks: client") {
			t.Errorf("the log is:\n%s", log)
		}
	}
}

func TestAReplyWithoutTheLegacyFlag(t *testing.T) {
	tf := launch(t, strict)
	tf.wantUntouched(planChange, tf.planRequest(deployed, configured))
	// With a list that has nothing to keep just now, nothing can be undone.
	tf.wantUntouched(planChange, tf.planRequest(marked, listed+configured))
	tf.wantError(tf.call(planChange, tf.planRequest(deployed, listed+configured)), "cannot protect", "RUNSHIM_DISABLE=all")
}

func TestValuesThatDoNotFitTheSchema(t *testing.T) {
	tf := launch(t, staleSchema)
	tf.wantUntouched(planChange, tf.planRequest(deployed, configured))
	tf.wantError(tf.call(planChange, tf.planRequest(deployed, listed+configured)), "cannot protect "+serviceType+" api", "does not fit")

	reply := tf.call(applyChange, tf.applyRequest(deployed, listed+configured, listed+configured))
	tf.wantError(reply, "Nothing was written")
	tf.wantValue(reply, "new_state", deployed)
	if strings.Contains(string(tf.file("calls")), applyChange) {
		t.Error("upstream was told to apply")
	}
	tf.wantUntouched(applyChange, tf.applyRequest(deployed, configured, configured))
	if log := tf.end(); !strings.Contains(log, "does not fit") || strings.Contains(log, "app:2") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestAListUnderIgnoreChangesCountsAsItIsWritten(t *testing.T) {
	tf := launch(t, "")
	tf.configure("null")
	tf.call(validateResource, tf.request(validateResource, map[fieldName]string{"config": listed + configured}))
	tf.wantValue(tf.call(planChange, tf.planRequest(deployed, configured)), "planned_state", deployed)
	// Each validation counts for one plan.
	tf.wantValue(tf.call(planChange, tf.planRequest(deployed, configured)), "planned_state", marked)
}

func TestParallelProvidersDoNotMixTheirReports(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.jsonl")
	var wg sync.WaitGroup
	for range 3 {
		tf := launch(t, "", "RUNSHIM_REPORT="+report)
		tf.wantUntouched(planChange, tf.planRequest(configured, configured))
		request := must(tf.planRequest(deployed, listed+configured).encode())
		for range 10 {
			wg.Go(func() {
				if _, err := tf.try(planChange, request); err != nil {
					t.Error(err)
				}
			})
		}
	}
	wg.Wait()
	const line = `{"format_version":"1.0","type":"` + serviceType + `","name":"api","id":"p/api",` +
		`"rules":{"client-marks":["client"],"ignore":["template[0].containers[0].image"]}}` + "\n"
	if got := string(must(os.ReadFile(report))); got != strings.Repeat(line, 30) {
		t.Errorf("the report is:\n%s", got)
	}
}

func TestAReportThatCannotBeWrittenLeavesThePlan(t *testing.T) {
	tf := launch(t, "", "RUNSHIM_REPORT=missing/report.jsonl")
	reply := tf.call(planChange, tf.planRequest(deployed, configured))
	tf.wantValue(reply, "planned_state", marked)
	if warnings := reply.children("diagnostics"); reply.err() != nil || len(warnings) != 1 || !strings.Contains(warnings[0].text("detail"), "missing/report.jsonl") {
		t.Errorf("got %v", warnings)
	}
}
