package rpc

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec writes our messages with their generated code, which needs no reflection. Requests
// are still read by the standard codec, since only that checks their text to be UTF-8.
type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	generated, ok := message.(interface{ MarshalVT() ([]byte, error) })
	if !ok {
		return c.CodecV2.Marshal(message)
	}
	data, err := generated.MarshalVT()
	return mem.BufferSlice{mem.SliceBuffer(data)}, err
}

func sizeOf(message any) int {
	if generated, ok := message.(interface{ SizeVT() int }); ok {
		return generated.SizeVT()
	}
	return proto.Size(message.(proto.Message))
}
