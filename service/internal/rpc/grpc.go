package rpc

import (
	"context"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/service/internal/limits"
)

// maxMessageBytes is well above our own limit, because gRPC refuses a larger
// message before we can give a reason.
const maxMessageBytes = 2 << 20

// NewServer returns a gRPC server with the API's services, health and reflection. It
// fails if a method has no policy. Serve it on an [limits.Limits.Listener].
func (a *API) NewServer(health grpc_health_v1.HealthServer, options ...grpc.ServerOption) (*grpc.Server, error) {
	timeout := a.options.ClientTimeout
	server := grpc.NewServer(append(options,
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2("proto")}),
		grpc.InTapHandle(a.tap),
		grpc.UnaryInterceptor(a.interceptUnary),
		grpc.StreamInterceptor(a.interceptStream),
		grpc.MaxRecvMsgSize(maxMessageBytes),
		grpc.RPCDecompressor(gunzip{}), //nolint:staticcheck // Its successor would change gzip for the whole process.
		grpc.MaxHeaderListSize(16<<10),
		// Requests are small. A fixed window avoids the pings with which gRPC measures bandwidth,
		// and the default read buffer would be most of an idle connection's memory.
		grpc.StaticStreamWindowSize(64<<10),
		grpc.StaticConnWindowSize(1<<20),
		grpc.ReadBufferSize(1<<10),
		// A new goroutine spends 5% of a move's time on growing its stack, so keep a pool. When
		// open streams occupy all of it, gRPC starts new goroutines anyway.
		grpc.NumStreamWorkers(256),
		grpc.ConnectionTimeout(timeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 2 * timeout, Timeout: timeout, MaxConnectionIdle: 4 * timeout}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	)...)
	for description, service := range a.services {
		server.RegisterService(description, service)
	}
	grpc_health_v1.RegisterHealthServer(server, health)
	reflection.Register(server)
	return server, requirePolicies(server.GetServiceInfo())
}

// transportCall is the transport's side of one call.
type transportCall struct {
	connection *limits.Connection
	cancel     context.CancelFunc
	// silence cancels a call whose request does not come.
	silence *time.Timer
}

type transportKey struct{}

func transportOf(ctx context.Context) *transportCall {
	return ctx.Value(transportKey{}).(*transportCall)
}

// tap runs when a call's headers arrive, before gRPC gives it a goroutine.
func (a *API) tap(ctx context.Context, info *tap.Info) (context.Context, error) {
	ctx, err := a.checkHeaders(ctx, info.FullMethodName, info.Header)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	return context.WithValue(ctx, transportKey{}, &transportCall{limits.ConnectionOf(ctx), cancel, time.AfterFunc(a.options.ClientTimeout, cancel)}), nil
}

func (a *API) interceptUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	call := transportOf(ctx)
	call.silence.Stop()
	sendUncompressed(ctx)
	err = a.run(ctx, info.FullMethod, func() error {
		if err := checkRequest(request.(proto.Message)); err != nil {
			return err
		}
		if response, err = handler(ctx, request); err == nil {
			call.connection.Queued(sizeOf(response))
		}
		return err
	})
	return response, err
}

func (a *API) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	ctx := stream.Context()
	sendUncompressed(ctx)
	return a.run(ctx, info.FullMethod, func() error {
		release, err := a.limits.OpenStream(callerOf(ctx).Client)
		if err != nil {
			return err
		}
		defer release()
		timed := &timedStream{ServerStream: stream, transportCall: transportOf(ctx), timeout: a.options.ClientTimeout}
		if strings.HasPrefix(info.FullMethod, "/grpc.") {
			return a.cancelOnDrain(ctx, func() error { return handler(service, timed) })
		}
		return handler(service, timed)
	})
}

// cancelOnDrain runs one of gRPC's own streams, of health or reflection, which unlike
// ours do not end by themselves when the server stops.
func (a *API) cancelOnDrain(ctx context.Context, stream func() error) error {
	go func() {
		select {
		case <-a.stopping:
			transportOf(ctx).cancel()
		case <-ctx.Done():
		}
	}()
	err := stream()
	if a.isStopping() {
		return errShuttingDown
	}
	return err
}

// sendUncompressed keeps gRPC from answering gzip with gzip, as it would in a program
// that has registered it. A connection's unsent bytes are counted before compression.
func sendUncompressed(ctx context.Context) {
	_ = grpc.SetSendCompressor(ctx, encoding.Identity) // fails only once headers are sent
}

// timedStream cuts off a client that never sends a request, or stops reading.
type timedStream struct {
	grpc.ServerStream
	*transportCall
	timeout time.Duration
	stalled *time.Timer
	heard   bool
}

func (s *timedStream) RecvMsg(message any) error {
	err := s.ServerStream.RecvMsg(message)
	if !s.heard {
		s.heard = true
		s.silence.Stop()
	}
	return err
}

func (s *timedStream) SendMsg(message any) error {
	if s.stalled == nil {
		s.stalled = time.AfterFunc(s.timeout, s.cutOff)
	} else {
		s.stalled.Reset(s.timeout)
	}
	defer s.stalled.Stop()
	s.connection.Queued(sizeOf(message))
	return s.ServerStream.SendMsg(message)
}

// cutOff closes the connection, because an ended call's messages stay queued there until
// the client reads them. If the connection may carry other people's calls, it only cancels
// the call.
func (s *timedStream) cutOff() {
	if s.connection.Proxy || callerOf(s.Context()).HasKey {
		s.cancel()
	} else {
		s.connection.Close()
	}
}
