package rpc

import (
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/tap"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/service/internal/doors/limits"
)

// maxMessageBytes is well above our own limit, because gRPC refuses a larger
// message before we can give a reason.
const maxMessageBytes = 2 << 20

// NewServer returns a gRPC server with the API's services, health and reflection. It
// fails if a method has no policy. Serve it on an [limits.Limits.Listener].
func (a *API) NewServer(health grpc_health_v1.HealthServer, options ...grpc.ServerOption) (*grpc.Server, error) {
	timeout := a.options.ClientTimeout
	server := grpc.NewServer(append(options,
		grpc.ForceServerCodecV2(codec{}),
		grpc.InTapHandle(a.tap),
		grpc.StreamInterceptor(a.interceptStream),
		grpc.MaxRecvMsgSize(maxMessageBytes),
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
		server.RegisterService(a.guardUnary(*description), service)
	}
	server.RegisterService(a.guardUnary(grpc_health_v1.Health_ServiceDesc), health)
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
	callerOf(ctx).readsProtobuf = true
	ctx, cancel := context.WithCancel(ctx)
	return context.WithValue(ctx, transportKey{}, &transportCall{limits.ConnectionOf(ctx), cancel, time.AfterFunc(a.options.ClientTimeout, cancel)}), nil
}

// guardUnary returns a service whose unary methods pass the guard. An interceptor would
// not do, since gRPC calls it after the request has been decoded.
func (a *API) guardUnary(description grpc.ServiceDesc) *grpc.ServiceDesc {
	description.Methods = slices.Clone(description.Methods)
	for i, method := range description.Methods {
		name := fullName(&description, method.MethodName)
		description.Methods[i].Handler = func(service any, ctx context.Context, recv func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			return a.serveUnary(ctx, name, service, method.Handler, recv)
		}
	}
	return &description
}

func (a *API) serveUnary(ctx context.Context, method string, service any, handler grpc.MethodHandler, recv func(any) error) (any, error) {
	raw, done, err := a.receiveRaw(ctx, recv)
	defer done()
	transport := transportOf(ctx)
	transport.silence.Stop()
	if err != nil {
		return nil, err
	}
	sendUncompressed(ctx)
	response, err := a.runUnary(ctx, method, service, handler, func(request any) error {
		if err := a.decode(ctx, raw, request.(proto.Message)); err != nil {
			return err
		}
		return checkRequest(request.(proto.Message))
	})
	if err != nil {
		return nil, err
	}
	return transport.encode(response)
}

func (a *API) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	ctx := stream.Context()
	sendUncompressed(ctx)
	if strings.HasPrefix(info.FullMethod, "/grpc.") {
		handler = a.cancelOnDrain(handler)
	}
	return a.runStream(info.FullMethod, service, handler, &grpcStream{ServerStream: stream, transportCall: transportOf(ctx), api: a})
}

// cancelOnDrain wraps one of gRPC's own streams, of health or reflection, which unlike
// ours do not end by themselves when the server stops.
func (a *API) cancelOnDrain(handler grpc.StreamHandler) grpc.StreamHandler {
	return func(service any, stream grpc.ServerStream) error {
		go func() {
			select {
			case <-a.stopping:
				transportOf(stream.Context()).cancel()
			case <-stream.Context().Done():
			}
		}()
		err := handler(service, stream)
		if a.isStopping() {
			return errShuttingDown
		}
		return err
	}
}

// sendUncompressed keeps gRPC from answering gzip with gzip, because a connection's unsent
// bytes are counted before compression.
func sendUncompressed(ctx context.Context) {
	_ = grpc.SetSendCompressor(ctx, encoding.Identity) // fails only once headers are sent
}

// grpcStream decodes a stream's requests, and cuts off a client that never sends one, or stops reading.
type grpcStream struct {
	grpc.ServerStream
	*transportCall
	api     *API
	stalled *time.Timer
	heard   bool
}

func (s *grpcStream) RecvMsg(message any) error {
	raw, done, err := s.api.receiveRaw(s.Context(), s.ServerStream.RecvMsg)
	defer done()
	if !s.heard {
		s.heard = true
		s.silence.Stop()
	}
	if err != nil {
		return err
	}
	return s.api.decode(s.Context(), raw, message.(proto.Message))
}

func (s *grpcStream) SendMsg(message any) error {
	data, err := s.encode(message)
	if err != nil {
		return err
	}
	if timeout := s.api.options.ClientTimeout; s.stalled == nil {
		s.stalled = time.AfterFunc(timeout, s.cutOff)
	} else {
		s.stalled.Reset(timeout)
	}
	defer s.stalled.Stop()
	return s.ServerStream.SendMsg(data)
}

// cutOff closes the connection, because an ended call's messages stay queued there until
// the client reads them. If the connection may carry other people's calls, it only cancels
// the call.
func (s *grpcStream) cutOff() {
	if s.connection.Proxy || callerOf(s.Context()).HasKey {
		s.cancel()
	} else {
		s.connection.Close()
	}
}
