package shim

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"runshim/internal/upstream"
)

// The stand-in upstream is, like the real one, a mux of two servers. It plans
// what is proposed, applies what is planned, and reads the file "live". In its
// working directory it leaves its process id, a list of the calls, and the
// latest request and reply of each.
const (
	serviceType = "google_cloud_run_v2_service"
	bucketType  = "google_storage_bucket"

	standInVersion = 1
)

// A quirk is a way for the stand-in to be faulty or old.
type quirk string

const (
	hangs          quirk = "hangs"
	exits          quirk = "exits"
	speaks6        quirk = "speaks protocol 6"
	crashes        quirk = "crashes in Plan"
	strict         quirk = "sets no legacy flag"
	oddLabels      quirk = "has labels that are a list"
	staleSchema    quirk = "has a schema that its values do not fit"
	needsSchema    quirk = "must be asked for its schema"
	ownSocket      quirk = "ignores the socket folder"
	slowApply      quirk = "applies until stopped"
	refusesChanges quirk = "plans no change, and quotes the request"
	editsState     quirk = "edits the state that it loads"
)

func has(q quirk) bool { return os.Getenv("STANDIN_QUIRK") == string(q) }

func serveStandIn() {
	record("pid", []byte(strconv.Itoa(os.Getpid())))
	record("env", []byte(strings.Join(os.Environ(), "\n")))
	handshake := upstream.Handshake
	switch {
	case has(hangs):
		time.Sleep(time.Hour)
	case has(exits):
		fmt.Fprintln(os.Stderr, "cannot load libc")
		os.Exit(1)
	case has(speaks6):
		handshake.ProtocolVersion = 6
	case has(ownSocket):
		_ = os.Setenv("PLUGIN_UNIX_SOCKET_DIR", filepath.Dir(os.TempDir()))
	}
	half := func(resource string) func() tfprotov5.ProviderServer {
		s := &standIn{resource: resource}
		return func() tfprotov5.ProviderServer { return s }
	}
	mux, err := tf5muxserver.NewMuxServer(context.Background(), half(serviceType), half(bucketType))
	if err != nil {
		panic(err)
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         plugin.PluginSet{"provider": &tf5server.GRPCProviderPlugin{Name: "google", GRPCProvider: mux.ProviderServer}},
		GRPCServer: func(opts []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(opts, grpc.UnaryInterceptor(recordCall), grpc.UnknownServiceHandler(echo),
				grpc.ForceServerCodecV2(frameCodec), grpc.MaxRecvMsgSize(math.MaxInt32))...)
		},
	})
}

func record(name string, data []byte) {
	if err := os.WriteFile(name, data, 0o600); err != nil {
		panic(err)
	}
}

// recordCall also copies a request's unknown fields to its reply.
func recordCall(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	call, ok := strings.CutPrefix(info.FullMethod, service)
	if !ok {
		return handler(ctx, request)
	}
	if calls, err := os.OpenFile("calls", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = fmt.Fprintln(calls, call)
		_ = calls.Close()
	}
	in := message{request.(proto.Message).ProtoReflect()}
	record(call+".request", must(in.encode()))
	reply, err := handler(ctx, request)
	if err != nil {
		return nil, err
	}
	out := message{reply.(proto.Message).ProtoReflect()}
	out.m.SetUnknown(in.m.GetUnknown())
	if call == getSchema && has(needsSchema) {
		out.m.Clear(out.field("server_capabilities"))
	}
	encoded := must(out.encode())
	record(call+".reply", encoded)
	return encoded, nil
}

// echo answers any other call with each message that it gets, and a status.
func echo(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	md, _ := metadata.FromIncomingContext(stream.Context())
	stream.SetTrailer(metadata.MD{"echo": md["note"]})
	if err := pump(stream, stream); err != nil {
		return err
	}
	return status.Error(codes.OutOfRange, path.Base(method))
}

type standIn struct {
	tfprotov5.ProviderServer
	resource string
}

func standInSchema(q quirk) *tfprotov5.Schema {
	var image, labels tftypes.Type = tftypes.String, tftypes.Map{ElementType: tftypes.String}
	switch q {
	case staleSchema:
		image = tftypes.Bool
	case oddLabels:
		labels = tftypes.List{ElementType: tftypes.String}
	}
	attr := func(name string, ty tftypes.Type) *tfprotov5.SchemaAttribute {
		return &tfprotov5.SchemaAttribute{Name: name, Type: ty, Optional: true}
	}
	type attrs = []*tfprotov5.SchemaAttribute
	type blocks = []*tfprotov5.SchemaNestedBlock
	list := func(name string, block tfprotov5.SchemaBlock) blocks {
		return blocks{{TypeName: name, Nesting: tfprotov5.SchemaNestedBlockNestingModeList, Block: &block}}
	}
	template := list("template", tfprotov5.SchemaBlock{
		Attributes: attrs{attr("labels", labels), attr("revision", tftypes.String)},
		BlockTypes: append(
			list("containers", tfprotov5.SchemaBlock{Attributes: attrs{attr("image", image)}}),
			list("volumes", tfprotov5.SchemaBlock{Attributes: attrs{attr("name", tftypes.String)}})...),
	})
	return &tfprotov5.Schema{Version: standInVersion, Block: &tfprotov5.SchemaBlock{BlockTypes: template, Attributes: attrs{
		attr("id", tftypes.String), attr("uid", tftypes.String), attr("name", tftypes.String), attr("client", tftypes.String),
		attr("description", tftypes.String), attr("annotations", tftypes.Map{ElementType: tftypes.String}),
	}}}
}

func standInType() cty.Type {
	return must(ctyjson.UnmarshalType(must(json.Marshal(standInSchema("").ValueType()))))
}

func (s *standIn) GetMetadata(context.Context, *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	return &tfprotov5.GetMetadataResponse{Resources: []tfprotov5.ResourceMetadata{{TypeName: s.resource}}}, nil
}

func (s *standIn) GetProviderSchema(context.Context, *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	project := &tfprotov5.SchemaAttribute{Name: "project", Type: tftypes.String, Optional: true}
	return &tfprotov5.GetProviderSchemaResponse{
		Provider:        &tfprotov5.Schema{Block: &tfprotov5.SchemaBlock{Attributes: []*tfprotov5.SchemaAttribute{project}}},
		ResourceSchemas: map[string]*tfprotov5.Schema{s.resource: standInSchema(quirk(os.Getenv("STANDIN_QUIRK")))},
	}, nil
}

func (s *standIn) ValidateResourceTypeConfig(context.Context, *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	return &tfprotov5.ValidateResourceTypeConfigResponse{}, nil
}

func (s *standIn) ConfigureProvider(context.Context, *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	return &tfprotov5.ConfigureProviderResponse{}, nil
}

func (s *standIn) StopProvider(context.Context, *tfprotov5.StopProviderRequest) (*tfprotov5.StopProviderResponse, error) {
	return &tfprotov5.StopProviderResponse{}, nil
}

func (s *standIn) UpgradeResourceState(_ context.Context, r *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	stored, ty := r.RawState.JSON, standInType()
	if has(editsState) {
		stored = bytes.ReplaceAll(stored, []byte("old"), []byte("new"))
	}
	state, err := ctyjson.Unmarshal(stored, ty)
	if err != nil {
		return &tfprotov5.UpgradeResourceStateResponse{Diagnostics: []*tfprotov5.Diagnostic{{Severity: tfprotov5.DiagnosticSeverityError, Summary: "Bad state"}}}, nil
	}
	return &tfprotov5.UpgradeResourceStateResponse{UpgradedState: &tfprotov5.DynamicValue{MsgPack: must(msgpack.Marshal(state, ty))}}, nil
}

func (s *standIn) ReadResource(context.Context, *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	live, err := os.ReadFile("live")
	if err != nil {
		return &tfprotov5.ReadResourceResponse{Diagnostics: []*tfprotov5.Diagnostic{{Severity: tfprotov5.DiagnosticSeverityError, Summary: "Error 503"}}}, nil
	}
	return &tfprotov5.ReadResourceResponse{NewState: &tfprotov5.DynamicValue{MsgPack: live}}, nil
}

func (s *standIn) PlanResourceChange(_ context.Context, r *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	if has(crashes) {
		panic("the stand-in's own bug")
	}
	if has(refusesChanges) && !bytes.Equal(r.PriorState.MsgPack, r.ProposedNewState.MsgPack) {
		refusal := &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityError, Summary: fmt.Sprintf("%q", r.Config.MsgPack)}
		return &tfprotov5.PlanResourceChangeResponse{Diagnostics: []*tfprotov5.Diagnostic{refusal}}, nil
	}
	//nolint:staticcheck // The flag is deprecated for new providers, and upstream sets it.
	return &tfprotov5.PlanResourceChangeResponse{PlannedState: r.ProposedNewState, PlannedPrivate: r.PriorPrivate, UnsafeToUseLegacyTypeSystem: !has(strict)}, nil
}

func (s *standIn) ApplyResourceChange(ctx context.Context, r *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	if has(slowApply) {
		<-ctx.Done()
	}
	return &tfprotov5.ApplyResourceChangeResponse{NewState: r.PlannedState, Private: r.PlannedPrivate}, nil
}
