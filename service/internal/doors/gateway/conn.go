package gateway

import (
	"context"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
)

// conn is the [grpc.ClientConnInterface] through which the generated handlers call the API
// within the process.
type conn struct{ api API }

func (c conn) Invoke(ctx context.Context, method string, fromPath, reply any, _ ...grpc.CallOption) error {
	r := requestOf(ctx)
	r.method, r.fromPath = method, fromPath.(proto.Message)
	response, err := c.api.Call(r.contextWithPeer(), method, r.headers(), r.read)
	if err != nil {
		return err
	}
	// The reply is only written out, so it can share the response's fields.
	out := reply.(proto.Message).ProtoReflect()
	for field, value := range response.ProtoReflect().Range {
		out.Set(field, value)
	}
	return nil
}

func (conn) NewStream(ctx context.Context, _ *grpc.StreamDesc, method string, _ ...grpc.CallOption) (grpc.ClientStream, error) {
	r := requestOf(ctx)
	r.method, r.streams = method, true
	return clientStream{ctx}, nil
}

// clientStream takes a stream's request from its generated handler, and leaves the frames to
// [gateway.serveStream]. The API pushes frames and the handler would pull them, which takes a
// second goroutine for each watcher.
type clientStream struct{ ctx context.Context }

func (s clientStream) SendMsg(fromPath any) error {
	requestOf(s.ctx).fromPath = fromPath.(proto.Message)
	return nil
}

func (s clientStream) Context() context.Context   { return s.ctx }
func (clientStream) RecvMsg(any) error            { return io.EOF }
func (clientStream) CloseSend() error             { return nil }
func (clientStream) Header() (metadata.MD, error) { return metadata.MD{}, nil }
func (clientStream) Trailer() metadata.MD         { return nil }
