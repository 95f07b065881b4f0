package rpc

import (
	"context"
	"errors"
	"regexp"
	"time"

	"go.uber.org/zap"
	"google.golang.org/grpc"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
)

// call is what the log says of a call.
type call struct {
	method string
	// session is the id that the request names, once it has been read.
	session string
}

func (c *call) noteSession(request any) {
	if play, ok := request.(*parlorv1.PlayRequest); ok {
		request = play.GetStart()
	}
	if named, ok := request.(interface{ GetId() string }); ok && c.session == "" {
		c.session = named.GetId()
	}
}

// sessionID matches no token, so one that is sent in an id's place stays out of the log.
var sessionID = regexp.MustCompile(`^[a-z2-7]{26}$`)

func (c *call) logFields(more ...zap.Field) []zap.Field {
	fields := []zap.Field{zap.String("method", c.method)}
	if sessionID.MatchString(c.session) {
		fields = append(fields, zap.String("session", c.session))
	}
	return append(fields, more...)
}

// runUnary runs a unary call of either transport, on the request that read fills in and checks.
func (a *API) runUnary(ctx context.Context, method string, service any, handler grpc.MethodHandler, read func(any) error) (response any, err error) {
	c := &call{method: method}
	intercept := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		c.noteSession(request)
		return handle(ctx, request)
	}
	err = a.run(ctx, c, func() (err error) {
		response, err = handler(service, ctx, read, intercept)
		return err
	})
	return response, err
}

// runStream runs a streaming call of either transport.
func (a *API) runStream(method string, service any, handler grpc.StreamHandler, stream grpc.ServerStream) error {
	guarded := &guardedStream{ServerStream: stream, call: call{method: method}}
	return a.run(stream.Context(), &guarded.call, func() error {
		release, err := guarded.open(a.limits)
		if err != nil {
			return err
		}
		defer release()
		return blameExpiry(guarded.ctx, handler(service, guarded))
	})
}

// guardedStream notes which session a stream is about, and sends nothing after its token has expired.
type guardedStream struct {
	grpc.ServerStream
	ctx   context.Context
	call  call
	heard bool
}

// open counts the stream against its caller's limit, and ends its context with the token.
func (s *guardedStream) open(shares *limits.Limits) (release func(), err error) {
	ctx := s.ServerStream.Context()
	leave, err := shares.OpenStream(callerOf(ctx).Client)
	if err != nil {
		return nil, err
	}
	ctx, cancel := untilExpiry(ctx)
	s.ctx = ctx
	return func() {
		cancel()
		leave()
	}, nil
}

func (s *guardedStream) Context() context.Context { return s.ctx }

func (s *guardedStream) RecvMsg(request any) error {
	err := s.ServerStream.RecvMsg(request)
	// Later messages may be read on another goroutine, while the call ends.
	if !s.heard {
		s.heard = true
		s.call.noteSession(request)
	}
	return err
}

func (s *guardedStream) SendMsg(response any) error {
	if callerOf(s.ctx).hasExpired() {
		return player.ErrExpired
	}
	return s.ServerStream.SendMsg(response)
}

// hasExpired reads the clock, since the timer of untilExpiry may be late.
func (c *caller) hasExpired() bool { return !c.expiry.IsZero() && !time.Now().Before(c.expiry) }

// untilExpiry returns a context that ends when the caller's token expires, if it does.
func untilExpiry(ctx context.Context) (context.Context, context.CancelFunc) {
	if expiry := callerOf(ctx).expiry; !expiry.IsZero() {
		return context.WithDeadlineCause(ctx, expiry, player.ErrExpired)
	}
	return ctx, func() {}
}

// blameExpiry names the reason for a failure that untilExpiry has caused.
func blameExpiry(ctx context.Context, err error) error {
	if err != nil && errors.Is(context.Cause(ctx), player.ErrExpired) {
		return player.ErrExpired
	}
	return err
}
