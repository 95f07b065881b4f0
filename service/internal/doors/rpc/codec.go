package rpc

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec writes our messages with their generated code, which needs no reflection, and
// hands requests on as they came.
type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	generated, ok := message.(interface{ MarshalVT() ([]byte, error) })
	if !ok {
		return c.CodecV2.Marshal(message)
	}
	data, err := generated.MarshalVT()
	return mem.BufferSlice{mem.SliceBuffer(data)}, err
}

func (codec) Unmarshal(data mem.BufferSlice, message any) error {
	raw := message.(*rawRequest)
	raw.data.Free() // gRPC reads a second message into it, if a unary call sends one
	data.Ref()
	raw.data = data
	return nil
}

func sizeOf(message any) int {
	if generated, ok := message.(interface{ SizeVT() int }); ok {
		return generated.SizeVT()
	}
	return proto.Size(message.(proto.Message))
}
