package standby

import (
	"context"
	"path"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"

	"runshim/internal/upstream"
)

// A launch is one start of the provider, as its caller sees it.
type launch struct {
	keeper  *Keeper
	environ []string
	hangUp  func() error

	leased   sync.Once
	process  *upstream.Process
	giveBack func()
}

// A message is any message: one without fields keeps them all as unknown bytes.
type message = emptypb.Empty

// handle takes every call. None that the tests cause is a stream.
func (l *launch) handle(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	if method == "/plugin.GRPCController/Shutdown" {
		return l.hangUp()
	}
	if !strings.HasPrefix(method, "/tfplugin5.Provider/") {
		return status.Error(codes.Unimplemented, method)
	}
	request := new(message)
	if err := stream.RecvMsg(request); err != nil {
		return err
	}
	answer := l.invoke
	if call := path.Base(method); call == "GetSchema" || call == "GetResourceIdentitySchemas" {
		answer = l.schema
	}
	reply, err := answer(stream.Context(), method, request)
	if err != nil {
		return err
	}
	return stream.SendMsg(reply)
}

func (l *launch) invoke(ctx context.Context, method string, request *message) (*message, error) {
	l.leased.Do(func() { l.process, l.giveBack = l.keeper.lease(l.environ) })
	conn, err := l.process.Conn(ctx)
	if err != nil {
		return nil, err
	}
	reply := new(message)
	return reply, conn.Invoke(ctx, method, request, reply)
}

func (l *launch) release() {
	if l.giveBack != nil {
		l.giveBack()
	}
}

// schemas holds the shortened replies, by binary and method.
var schemas sync.Map

// schema answers with upstream's own schema, less the types that no test uses.
func (l *launch) schema(ctx context.Context, method string, request *message) (*message, error) {
	key := l.keeper.binary + method
	if reply, ok := schemas.Load(key); ok {
		return reply.(*message), nil
	}
	reply, err := l.invoke(ctx, method, request)
	if err == nil {
		reply.ProtoReflect().SetUnknown(shorten(reply.ProtoReflect().GetUnknown()))
		schemas.Store(key, reply)
	}
	return reply, err
}

var usedType = regexp.MustCompile(`^google_(cloud_run_|cloudfunctions2_function$|cloud_scheduler_job$)`)

// shorten drops the entries of unused types from every map in an encoded message.
func shorten(fields []byte) []byte {
	var kept []byte
	for len(fields) > 0 {
		_, _, size := protowire.ConsumeField(fields)
		if key := string(content(content(fields))); !strings.HasPrefix(key, "google_") || usedType.MatchString(key) {
			kept = append(kept, fields[:size]...)
		}
		fields = fields[size:]
	}
	return kept
}

// content returns the value of the first field, if that is a message or a string.
func content(fields []byte) []byte {
	_, kind, size := protowire.ConsumeTag(fields)
	if size < 0 || kind != protowire.BytesType {
		return nil
	}
	value, _ := protowire.ConsumeBytes(fields[size:])
	return value
}
