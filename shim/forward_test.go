package shim

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// deployed and configured differ in a mark and in the image.
	deployed   = `"client": "gcloud", "template": [{"containers": [{"image": "app:2"}]}]`
	configured = `"template": [{"containers": [{"image": "app:1"}]}]`
	// marked is what the default rules plan from those two.
	marked = `"client": "gcloud", ` + configured
	listed = `"annotations": {"runshim/ignore": "image"}, `
)

func TestBytesPassWhereNoRuleApplies(t *testing.T) {
	tf := launch(t, "")
	tf.wantUntouched(configure, newRequest(configure))

	tf.wantUntouched(planChange, ofType(bucketType, tf.planRequest(deployed, configured)))

	changed := `"description": "new", ` + configured
	tf.write("live", tf.packed(changed))
	tf.wantUntouched(readResource, tf.request(readResource, map[fieldName]string{"current_state": configured}))
	tf.wantUntouched(planChange, tf.planRequest(configured, changed))
	tf.wantUntouched(applyChange, tf.applyRequest(configured, changed, changed))
}

func TestDisableAllPassesEverything(t *testing.T) {
	tf := launch(t, "", "RUNSHIM_DISABLE=all")
	tf.wantUntouched(planChange, tf.planRequest(deployed, listed+configured))
	tf.wantUntouched(applyChange, tf.applyRequest(deployed, listed+configured, listed+configured))
}

func TestUnknownCallIsForwarded(t *testing.T) {
	tf := launch(t, "")
	ctx := metadata.AppendToOutgoingContext(t.Context(), "note", "hello")
	stream := must(tf.conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, service+"NotYetInvented", grpc.ForceCodecV2(frameCodec)))
	var got frame
	for _, sent := range []frame{frame("not even protobuf"), {}, frame("third")} {
		if err := stream.SendMsg(sent); err != nil {
			t.Fatal(err)
		}
		if err := stream.RecvMsg(&got); err != nil || !bytes.Equal(got, sent) {
			t.Fatalf("sent %q, got %q, %v", sent, got, err)
		}
	}
	_ = stream.CloseSend()
	if s := status.Convert(stream.RecvMsg(&got)); s.Code() != codes.OutOfRange || s.Message() != "NotYetInvented" {
		t.Errorf("the status is %v", s)
	}
	if trailer := stream.Trailer()["echo"]; !slices.Equal(trailer, []string{"hello"}) {
		t.Errorf("the trailer is %v", trailer)
	}
}

func TestUnknownFieldsAndPrivateDataSurviveAnEdit(t *testing.T) {
	tf := launch(t, "", withoutProxy)
	tf.write("live", tf.packed(deployed))
	newer := protowire.AppendString(protowire.AppendTag(nil, 999, protowire.BytesType), "from a newer protocol")
	for call, c := range map[string]struct {
		request          message
		private, replied fieldName
	}{
		planChange:  {tf.planRequest(deployed, configured), "prior_private", "planned_private"},
		applyChange: {tf.applyRequest(configured, listed+configured, listed+configured), "planned_private", "private"},
	} {
		c.request.m.SetUnknown(newer)
		c.request.m.Set(c.request.field(c.private), protoreflect.ValueOfBytes([]byte("upstream's")))
		reply := tf.call(call, c.request)
		if bytes.Equal(must(reply.encode()), tf.file(call+".reply")) {
			t.Errorf("%s: no rule fired", call)
		}
		// The stand-in returns both as it got them.
		if !bytes.Equal(reply.m.GetUnknown(), newer) || string(reply.bytes(c.replied)) != "upstream's" {
			t.Errorf("%s: the reply is %v", call, reply.m.Interface())
		}
	}
}

func TestAHundredMegabytes(t *testing.T) {
	tf := launch(t, "")
	request := tf.planRequest(deployed, configured)
	private := bytes.Repeat([]byte("0123456789"), 10<<20)
	request.m.Set(request.field("prior_private"), protoreflect.ValueOfBytes(private))
	reply := tf.call(planChange, request)
	tf.wantValue(reply, "planned_state", marked)
	if !bytes.Equal(reply.bytes("planned_private"), private) {
		t.Error("the message did not come back whole")
	}
}

func TestStopReachesARunningApplyWithoutCancellingIt(t *testing.T) {
	tf := launch(t, slowApply)
	done := make(chan error)
	var reply frame
	go func() {
		var err error
		reply, err = tf.try(applyChange, must(tf.applyRequest(deployed, configured, marked).encode()))
		done <- err
	}()
	eventually(t, "Apply began", func() bool { return strings.Contains(string(tf.file("calls")), applyChange) })
	// The stand-in may not be listening for it yet.
	for stopped := false; !stopped; {
		tf.raw("Stop", nil)
		select {
		case err := <-done:
			if err != nil {
				t.Fatal(err)
			}
			stopped = true
		default:
		}
	}
	tf.wantValue(must(newReply(applyChange).decode(reply)), "new_state", marked)
}
