package rpc

import (
	"context"
	"errors"
	"io"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

func (s *sessionService) WatchSession(request *parlorv1.WatchSessionRequest, stream parlorv1.SessionService_WatchSessionServer) error {
	if err := checkRequest(request); err != nil {
		return err
	}
	return s.follow(stream.Context(), request, nil, func(response *parlorv1.PlayResponse) error { return stream.Send(response.Frame) })
}

func (s *sessionService) Play(stream parlorv1.SessionService_PlayServer) error {
	if c := callerOf(stream.Context()); c.Token == "" && c.Player.ID == "" {
		return refusal.New(parlorv1.Error_TOKEN_MISSING, `Play is for a seat; send its token as "authorization: Bearer TOKEN", or use WatchSession`)
	}
	return s.servePlay(stream)
}

// servePlay is Play for any caller. Browsers also watch over it, so that they need one kind of stream.
func (s *sessionService) servePlay(stream parlorv1.SessionService_PlayServer) error {
	ctx := stream.Context()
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

	requests := make(chan playInput)
	go func() {
		for {
			// At the end of input the frames go on; on any other error of its own the transport ends the call.
			request, err := stream.Recv()
			refused, ok := errors.AsType[*refusal.Error](err)
			if err != nil && !ok {
				return
			}
			select {
			case requests <- playInput{request, refused}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return s.follow(ctx, first.GetStart(), requests, stream.Send)
}

func checkPlayRequest(request *parlorv1.PlayRequest) error {
	if request.Token != nil {
		return refusal.Invalid("token", "belongs only in the first message of a WebSocket")
	}
	return checkRequest(request)
}

// playInput is a message of a Play stream, or why it was not decoded.
type playInput struct {
	request *parlorv1.PlayRequest
	refused *refusal.Error
}

// follow is the loop of every stream. It sends frames as they come, and between
// them plays any requests, so that a result and its frame share one message.
func (s *sessionService) follow(ctx context.Context, start *parlorv1.WatchSessionRequest, requests <-chan playInput, send func(*parlorv1.PlayResponse) error) error {
	watcher, err := s.referee.Watch(ctx, callerOf(ctx).Caller, start.Id, start.After)
	if err != nil {
		return err
	}
	defer watcher.Close()
	watcher.Board, watcher.Story = start.Board, start.Story

	interval := s.api.options.Heartbeat
	heartbeat := time.NewTimer(interval)
	defer heartbeat.Stop()

	var result *parlorv1.PlayResult
	for silent := false; ; {
		frame, watchErr := watcher.Next(ctx)
		if frame == nil && silent && watchErr == nil {
			frame = watcher.Heartbeat()
		}
		if frame != nil || result != nil {
			if err := send(&parlorv1.PlayResponse{Result: result, Frame: frame}); err != nil {
				return err
			}
			heartbeat.Reset(interval)
		}
		if watchErr != nil || frame.GetSession().GetStatus() == parlorv1.Session_FINISHED && !start.Follow {
			return watchErr
		}

		result, silent = nil, false
		select {
		case <-watcher.Changed():
		case input := <-requests:
			result = s.play(ctx, start.Id, input)
			// Only the end of the stream keeps gRPC from decompressing more such messages.
			if input.refused != nil && result.Error.GetReason() == parlorv1.Error_RATE_LIMITED.String() {
				return input.refused
			}
		case <-heartbeat.C:
			silent = true
			watcher.Recheck(interval / 2)
		case <-s.api.stopping:
			return errShuttingDown
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *sessionService) play(ctx context.Context, id string, input playInput) *parlorv1.PlayResult {
	request := input.request
	result := &parlorv1.PlayResult{RequestId: request.GetAct().GetRequestId()}
	result.Error = s.api.runAction(ctx, playActionMethod, id, func() (err error) {
		if callerOf(ctx).hasExpired() {
			return player.ErrExpired
		}
		if input.refused != nil {
			return input.refused
		}
		if err := checkPlayRequest(request); err != nil {
			return err
		}
		if request.GetAct() == nil {
			return refusal.Invalid("act", "must be set in every message after the first")
		}
		result.Version, err = s.referee.Play(ctx, callerOf(ctx).Caller, id, request.GetAct())
		return err
	})
	return result
}
