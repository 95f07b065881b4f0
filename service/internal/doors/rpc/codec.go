package rpc

import (
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec passes bytes through in both directions. We decode requests ourselves to give a
// reason for a bad one, and encode responses ourselves to count their bytes.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(message any) (mem.BufferSlice, error) {
	return mem.BufferSlice{message.(mem.SliceBuffer)}, nil
}

func (codec) Unmarshal(data mem.BufferSlice, message any) error {
	raw := message.(*rawRequest)
	raw.data.Free() // gRPC reads a second message into it, if a unary call sends one
	data.Ref()
	raw.data = data
	return nil
}

// encode returns a response as the codec takes it, and counts it as queued on the connection.
func (t *transportCall) encode(response any) (mem.SliceBuffer, error) {
	data, err := proto.Marshal(response.(proto.Message))
	if err == nil {
		t.connection.Queued(len(data))
	}
	return data, err
}
