package rpc

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// The gateway calls the handlers within the process, through the same guard as
// gRPC's calls. A loopback connection would triple the cost of a call, and hide
// the client's address. The context must have the client as its gRPC peer.

type unaryMethod struct {
	service any
	handler grpc.MethodHandler
}

func unaryMethods(services map[*grpc.ServiceDesc]any) map[string]unaryMethod {
	methods := make(map[string]unaryMethod)
	for description, service := range services {
		for _, method := range description.Methods {
			methods[fullName(description, method.MethodName)] = unaryMethod{service, method.Handler}
		}
	}
	return methods
}

func fullName(service *grpc.ServiceDesc, method string) string {
	return "/" + service.ServiceName + "/" + method
}

// Call runs a unary method, on the request that read fills in and checks.
func (a *API) Call(ctx context.Context, method string, headers metadata.MD, read func(proto.Message) error) (response proto.Message, err error) {
	if ctx, err = a.admit(ctx, method, headers); err != nil {
		return nil, err
	}
	err = a.run(ctx, method, func() error {
		target := a.unary[method]
		answer, err := target.handler(target.service, ctx, func(request any) error { return read(request.(proto.Message)) }, nil)
		response, _ = answer.(proto.Message)
		return err
	})
	return response, err
}

// Watch runs WatchSession, on the request that read fills in and checks.
func (a *API) Watch(ctx context.Context, headers metadata.MD, read func(*parlorv1.WatchSessionRequest) error, send func(*parlorv1.Frame) error) error {
	const method = parlorv1.SessionService_WatchSession_FullMethodName
	ctx, err := a.admit(ctx, method, headers)
	if err != nil {
		return err
	}
	return a.run(ctx, method, func() error {
		release, err := a.limits.openStream(callerOf(ctx))
		if err != nil {
			return err
		}
		defer release()
		request := new(parlorv1.WatchSessionRequest)
		if err := read(request); err != nil {
			return err
		}
		return a.sessions.watch(ctx, request, send)
	})
}
