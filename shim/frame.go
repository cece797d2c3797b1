package shim

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// A frame is one gRPC message, undecoded.
type frame []byte

// frameCodec passes frames as they are. go-plugin's own services share the
// server, and get the usual encoding.
var frameCodec = passThrough{encoding.GetCodecV2(proto.Name)}

type passThrough struct{ encoding.CodecV2 }

func (c passThrough) Marshal(v any) (mem.BufferSlice, error) {
	if f, ok := v.(frame); ok {
		return mem.BufferSlice{mem.SliceBuffer(f)}, nil
	}
	return c.CodecV2.Marshal(v)
}

func (c passThrough) Unmarshal(data mem.BufferSlice, v any) error {
	if f, ok := v.(*frame); ok {
		*f = data.Materialize()
		return nil
	}
	return c.CodecV2.Unmarshal(data, v)
}
