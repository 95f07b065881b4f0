package rpc

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/doors/socket"
)

// PlaySocket runs Play on a WebSocket. The socket counts as a stream from its handshake on,
// although only its first message says whom it speaks for.
func (a *API) PlaySocket(ctx context.Context, id string, headers metadata.MD, conn *socket.Conn) error {
	const method = parlorv1.SessionService_Play_FullMethodName
	ctx, err := a.checkHeaders(ctx, method, headers)
	if err != nil {
		return err
	}
	callerOf(ctx).readsProtobuf = !conn.JSON
	s := &socketStream{api: a, conn: conn, client: callerOf(ctx).Client}
	conn.AllowControl = func() bool { return a.limits.Spend(s.client, 1) == nil }
	return a.run(ctx, &call{method, id}, func() error {
		release, err := a.limits.OpenStream(s.client)
		if err != nil {
			return err
		}
		defer release()
		if err := s.readStart(ctx, id, headers); err != nil {
			return err
		}
		ctx, cancel := untilExpiry(ctx)
		defer cancel()
		s.ctx = ctx
		guarded := &guardedStream{ServerStream: s, ctx: ctx}
		return blameExpiry(ctx, a.sessions.servePlay(&grpc.GenericServerStream[parlorv1.PlayRequest, parlorv1.PlayResponse]{ServerStream: guarded}))
	})
}

// socketStream is the [grpc.ServerStream] of a WebSocket.
type socketStream struct {
	localStream
	api    *API
	conn   *socket.Conn
	client limits.Client
	// first is the first message, until the handler has taken it.
	first *parlorv1.PlayRequest
}

// readStart waits for the first message, and moves its token to the caller.
func (s *socketStream) readStart(ctx context.Context, id string, headers metadata.MD) error {
	first, received := new(parlorv1.PlayRequest), make(chan error, 1)
	go func() { received <- s.receive(first) }()
	select {
	case err := <-received:
		if err != nil {
			return err
		}
	case <-time.After(s.api.options.ClientTimeout):
		return refusal.Invalid("start", "must be sent within %v of the handshake", s.api.options.ClientTimeout)
	case <-s.api.stopping:
		return errShuttingDown
	}

	if start := first.GetStart(); start != nil {
		if start.Id != "" && start.Id != id {
			return refusal.Invalid("start.id", "differs from the value in the path; leave it out")
		}
		start.Id = id
	}
	s.first = first
	if first.Token == nil {
		return nil
	}
	headers.Append("authorization", "Bearer "+first.GetToken())
	first.Token = nil
	return callerOf(ctx).identify(headers, s.api.options.Tokens)
}

func (s *socketStream) RecvMsg(message any) error {
	request := message.(*parlorv1.PlayRequest)
	if s.first == nil {
		return translate(s.ctx, s.receive(request))
	}
	first := s.first
	s.first = nil
	proto.Merge(request, first)
	return nil
}

// receive decodes the next message, at the price that gRPC or REST asks for one of its size.
func (s *socketStream) receive(request *parlorv1.PlayRequest) error {
	const limit = refusal.MaxRequestBytes
	return s.conn.Receive(limit, func(data []byte, size int) error {
		switch {
		case size > limit:
			s.api.limits.Charge(s.client, size-limit)
			return refusal.TooLarge(limit)
		case !s.conn.JSON:
			return unmarshal(data, request)
		}
		if err := s.api.limits.SpendOnJSON(s.client, size); err != nil {
			return err
		}
		return lenient.UnmarshalAtMost(data, request, refusal.MaxValues(limit))
	})
}

func (s *socketStream) SendMsg(response any) error {
	return s.conn.Send(response.(*parlorv1.PlayResponse))
}
