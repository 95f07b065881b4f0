package rpc

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
)

// The gateway calls the handlers within the process, through the same guard as
// gRPC's calls. A loopback connection would triple the cost of a call, and hide
// the client's address. The context must have the client as its gRPC peer.

// readFunc fills in a request from a body of at most maxBytes. It calls pay before it parses the body.
type readFunc = func(request proto.Message, maxBytes int, pay func(bytes int) error) error

// localMethod has the handler of a unary method, or that of a stream.
type localMethod struct {
	service any
	unary   grpc.MethodHandler
	stream  grpc.StreamHandler
}

func localMethods(services map[*grpc.ServiceDesc]any) map[string]*localMethod {
	methods := make(map[string]*localMethod)
	for description, service := range services {
		for _, method := range description.Methods {
			methods[fullName(description, method.MethodName)] = &localMethod{service: service, unary: method.Handler}
		}
		for _, stream := range description.Streams {
			methods[fullName(description, stream.StreamName)] = &localMethod{service: service, stream: stream.Handler}
		}
	}
	return methods
}

func fullName(service *grpc.ServiceDesc, method string) string {
	return "/" + service.ServiceName + "/" + method
}

// Call runs a unary method, on the request that read fills in and checks.
func (a *API) Call(ctx context.Context, method string, headers metadata.MD, read readFunc) (proto.Message, error) {
	ctx, err := a.checkHeaders(ctx, method, headers)
	if err != nil {
		return nil, err
	}
	target := a.methods[method]
	answer, err := a.runUnary(ctx, method, target.service, target.unary, a.receiver(ctx, read))
	response, _ := answer.(proto.Message)
	return response, err
}

// Stream runs a server-streaming method, on the request that read fills in and checks.
func (a *API) Stream(ctx context.Context, method string, headers metadata.MD, read readFunc, send func(proto.Message) error) error {
	ctx, err := a.checkHeaders(ctx, method, headers)
	if err != nil {
		return err
	}
	target := a.methods[method]
	return a.runStream(method, target.service, target.stream, &localStream{ctx, a.receiver(ctx, read), send})
}

// receiver turns read into what gRPC's generated handlers call for their request.
func (a *API) receiver(ctx context.Context, read readFunc) func(any) error {
	pay := func(bytes int) error { return a.limits.SpendOnJSON(callerOf(ctx).Client, bytes) }
	return func(request any) error { return read(request.(proto.Message), maxBytes(request.(proto.Message)), pay) }
}

// localStream is the [grpc.ServerStream] of a call from the gateway. It drops
// response metadata, which the API does not use.
type localStream struct {
	ctx     context.Context
	receive func(any) error
	send    func(proto.Message) error
}

func (s localStream) Context() context.Context   { return s.ctx }
func (s localStream) RecvMsg(request any) error  { return s.receive(request) }
func (s localStream) SendMsg(response any) error { return s.send(response.(proto.Message)) }
func (localStream) SetHeader(metadata.MD) error  { return nil }
func (localStream) SendHeader(metadata.MD) error { return nil }
func (localStream) SetTrailer(metadata.MD)       {}
