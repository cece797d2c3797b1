package shim

import (
	"context"
	"errors"
	"io"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const service = "/tfplugin5.Provider/"

// The calls that runshim looks into.
const (
	getSchema          = "GetSchema"
	getIdentitySchemas = "GetResourceIdentitySchemas"
	validateProvider   = "PrepareProviderConfig"
	configure          = "Configure"
	validateResource   = "ValidateResourceTypeConfig"
	upgradeState       = "UpgradeResourceState"
	readResource       = "ReadResource"
	planChange         = "PlanResourceChange"
	applyChange        = "ApplyResourceChange"
	stopProvider       = "Stop"
)

var handlers = map[string]func(*server, context.Context, frame) (frame, error){
	getSchema:          (*server).getSchema,
	getIdentitySchemas: (*server).getIdentitySchemas,
	validateProvider:   (*server).validateProvider,
	configure:          (*server).validateAndConfigure,
	validateResource:   (*server).validateResource,
	validateDataSource: validating(validateDataSource),
	validateEphemeral:  validating(validateEphemeral),
	upgradeState:       (*server).upgradeState,
	readResource:       (*server).read,
	planChange:         (*server).plan,
	applyChange:        (*server).apply,
	stopProvider:       (*server).stop,
}

// handle takes every call, also those newer than runshim.
func (s *server) handle(_ any, in grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(in)
	call := strings.TrimPrefix(method, service)
	ctx := in.Context()
	if md, ok := metadata.FromIncomingContext(ctx); ok {
		ctx = metadata.NewOutgoingContext(ctx, md)
	}

	var err error
	if handler, ok := handlers[call]; ok {
		err = answer(in, func(request frame) (frame, error) { return handler(s, ctx, request) })
	} else {
		err = s.forward(ctx, method, in)
	}

	// Terraform shows a diagnostic, where a failed call reads as a crash.
	if down, ok := errors.AsType[noUpstreamError](err); ok {
		if reply, ok := failure(call, "runshim cannot start the upstream provider", down.Error()); ok {
			return in.SendMsg(reply)
		}
		return status.Error(codes.FailedPrecondition, "runshim cannot start the upstream provider: "+down.Error())
	}
	return err
}

func answer(in grpc.ServerStream, handler func(frame) (frame, error)) error {
	var request frame
	if err := in.RecvMsg(&request); err != nil {
		return err
	}
	reply, err := handler(request)
	if err != nil {
		return err
	}
	return in.SendMsg(reply)
}

// noUpstreamError says why upstream could not be found or started.
type noUpstreamError struct{ error }

func (s *server) conn(ctx context.Context) (*grpc.ClientConn, error) {
	child, err := s.upstream()
	if err != nil {
		return nil, noUpstreamError{err}
	}
	conn, err := child.Conn(ctx)
	if err != nil {
		return nil, noUpstreamError{err}
	}
	return conn, nil
}

// An invoker makes one unary call to an upstream process. Upstream's errors keep their status codes.
type invoker func(ctx context.Context, call string, request frame) (frame, error)

// invoke is the invoker of the first upstream process.
func (s *server) invoke(ctx context.Context, call string, request frame) (frame, error) {
	conn, err := s.conn(ctx)
	if err != nil {
		return nil, err
	}
	return invokeOn(ctx, conn, call, request)
}

func invokeOn(ctx context.Context, conn *grpc.ClientConn, call string, request frame) (frame, error) {
	var reply frame
	err := conn.Invoke(ctx, service+call, request, &reply, grpc.ForceCodecV2(frameCodec))
	return reply, err
}

// forward joins two streams, which serves for a unary call as well.
func (s *server) forward(ctx context.Context, method string, in grpc.ServerStream) error {
	conn, err := s.conn(ctx)
	if err != nil {
		return err
	}
	out, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method, grpc.ForceCodecV2(frameCodec))
	if err != nil {
		return err
	}
	go func() {
		// Whichever side fails here, the other direction reports it.
		_ = pump(in, out)
		_ = out.CloseSend()
	}()
	if header, err := out.Header(); err == nil {
		_ = in.SetHeader(header)
	}
	err = pump(out, in)
	in.SetTrailer(out.Trailer())
	return err
}

// A stream is either end of a call.
type stream interface {
	SendMsg(m any) error
	RecvMsg(m any) error
}

func pump(from, to stream) error {
	for {
		var f frame
		if err := from.RecvMsg(&f); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := to.SendMsg(f); err != nil {
			return err
		}
	}
}
