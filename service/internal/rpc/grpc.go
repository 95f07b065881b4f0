package rpc

import (
	"context"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/proto"
)

// maxMessageBytes is well above our own limit, because gRPC refuses a larger
// message before we can give a reason.
const maxMessageBytes = 2 << 20

// NewServer returns a gRPC server with the API's services. Serve it on an [API.Listener].
func (a *API) NewServer(options ...grpc.ServerOption) *grpc.Server {
	timeout := a.options.ClientTimeout
	server := grpc.NewServer(append(options,
		grpc.InTapHandle(a.tap),
		grpc.UnaryInterceptor(a.interceptUnary),
		grpc.StreamInterceptor(a.interceptStream),
		grpc.MaxRecvMsgSize(maxMessageBytes),
		grpc.MaxHeaderListSize(16<<10),
		grpc.ConnectionTimeout(timeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 2 * timeout, Timeout: timeout, MaxConnectionIdle: 4 * timeout}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	)...)
	for description, service := range a.services {
		server.RegisterService(description, service)
	}
	return server
}

// silenceKey holds the timer that cancels a call whose request does not come.
type silenceKey struct{}

// tap runs when a call's headers arrive, before gRPC gives it a goroutine.
func (a *API) tap(ctx context.Context, info *tap.Info) (context.Context, error) {
	// A load balancer's probes must not be limited.
	if info.FullMethodName != grpc_health_v1.Health_Check_FullMethodName {
		var err error
		if ctx, err = a.admit(ctx, info.FullMethodName, info.Header); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	return context.WithValue(ctx, silenceKey{}, time.AfterFunc(a.options.ClientTimeout, cancel)), nil
}

func requestArrived(ctx context.Context) { ctx.Value(silenceKey{}).(*time.Timer).Stop() }

func (a *API) interceptUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	requestArrived(ctx)
	if !strings.HasPrefix(info.FullMethod, "/parlor.") {
		return handler(ctx, request)
	}
	err = a.run(ctx, info.FullMethod, func() error {
		if err := checkRequest(request.(proto.Message)); err != nil {
			return err
		}
		response, err = handler(ctx, request)
		return err
	})
	return response, err
}

func (a *API) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	ctx := stream.Context()
	return a.run(ctx, info.FullMethod, func() error {
		release, err := a.limits.openStream(callerOf(ctx))
		if err != nil {
			return err
		}
		defer release()
		return handler(service, &timedStream{ServerStream: stream, timeout: a.options.ClientTimeout})
	})
}

// timedStream disconnects a client that stops reading. Ending the call would not
// do: what it has sent stays queued in the connection until the client takes it.
type timedStream struct {
	grpc.ServerStream
	timeout time.Duration
	stalled *time.Timer
	heard   bool
}

func (s *timedStream) RecvMsg(message any) error {
	err := s.ServerStream.RecvMsg(message)
	if !s.heard {
		s.heard = true
		requestArrived(s.Context())
	}
	return err
}

func (s *timedStream) SendMsg(message any) error {
	if s.stalled == nil {
		s.stalled = time.AfterFunc(s.timeout, s.disconnect)
	} else {
		s.stalled.Reset(s.timeout)
	}
	defer s.stalled.Stop()
	return s.ServerStream.SendMsg(message)
}

func (s *timedStream) disconnect() {
	if p, ok := peer.FromContext(s.Context()); ok {
		if local, ok := p.LocalAddr.(localAddress); ok {
			local.connection.Close()
		}
	}
}
