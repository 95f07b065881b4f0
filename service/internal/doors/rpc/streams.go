package rpc

import (
	"errors"
	"io"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

func (s *sessionService) WatchSession(request *parlorv1.WatchSessionRequest, stream parlorv1.SessionService_WatchSessionServer) error {
	if err := checkRequest(request); err != nil {
		return err
	}
	return s.api.follow(stream.Context(), request, nil, func(response *parlorv1.PlayResponse) error { return stream.Send(response.Frame) })
}

func (s *sessionService) Play(stream parlorv1.SessionService_PlayServer) error {
	if c := callerOf(stream.Context()); c.Token == "" && c.Player.ID == "" {
		return refusal.New(parlorv1.Error_TOKEN_MISSING, `Play is for a seat; send its token as "authorization: Bearer TOKEN", or use WatchSession`)
	}
	return s.servePlay(stream)
}

// servePlay is Play for any caller. Browsers also watch over it, so that they need one kind of stream.
func (s *sessionService) servePlay(stream parlorv1.SessionService_PlayServer) error {
	first, err := stream.Recv()
	if err == nil {
		err = checkPlayRequest(first)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if first.GetStart() == nil {
		return refusal.Invalid("start", "must be the first message, naming the session")
	}
	return s.api.follow(stream.Context(), first.GetStart(), stream.Recv, stream.Send)
}

func checkPlayRequest(request *parlorv1.PlayRequest) error {
	if request.Token != nil {
		return refusal.Invalid("token", "belongs only in the first message of a WebSocket")
	}
	return checkRequest(request)
}
