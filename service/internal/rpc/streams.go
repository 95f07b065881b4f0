package rpc

import (
	"context"
	"errors"
	"io"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

func (s *sessionService) WatchSession(request *parlorv1.WatchSessionRequest, stream parlorv1.SessionService_WatchSessionServer) error {
	if err := checkRequest(request); err != nil {
		return err
	}
	return s.follow(stream.Context(), request, nil, func(response *parlorv1.PlayResponse) error { return stream.Send(response.Frame) })
}

func (s *sessionService) Play(stream parlorv1.SessionService_PlayServer) error {
	ctx := stream.Context()
	if c := callerOf(ctx); c.Token == "" && c.Player.ID == "" {
		return refusal.New(parlorv1.Error_TOKEN_MISSING, `Play is for a seat; send its token as "authorization: Bearer TOKEN", or use WatchSession`)
	}
	first, err := stream.Recv()
	if err == nil {
		err = checkRequest(first)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if first.GetStart() == nil {
		return refusal.Invalid("start", "must be the first message, naming the session")
	}

	requests := make(chan *parlorv1.PlayRequest)
	go func() {
		for {
			// At the end of input the frames go on; on any other error gRPC ends the call.
			request, err := stream.Recv()
			if err != nil {
				return
			}
			select {
			case requests <- request:
			case <-ctx.Done():
				return
			}
		}
	}()
	return s.follow(ctx, first.GetStart(), requests, stream.Send)
}

// follow is the loop of every stream. It sends frames as they come, and between
// them plays any requests, so that a result and its frame share one message.
func (s *sessionService) follow(ctx context.Context, start *parlorv1.WatchSessionRequest, requests <-chan *parlorv1.PlayRequest, send func(*parlorv1.PlayResponse) error) error {
	watcher, err := s.referee.Watch(ctx, callerOf(ctx).Caller, start.Id, start.After)
	if err != nil {
		return err
	}
	defer watcher.Close()

	interval := s.api.options.Heartbeat
	heartbeat := time.NewTimer(interval)
	defer heartbeat.Stop()

	var result *parlorv1.PlayResult
	for silent := false; ; {
		frame, watchErr := watcher.Next(ctx)
		if frame == nil && silent && watchErr == nil {
			frame = new(parlorv1.Frame)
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
		case request := <-requests:
			result = s.play(ctx, start.Id, request)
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

func (s *sessionService) play(ctx context.Context, id string, request *parlorv1.PlayRequest) *parlorv1.PlayResult {
	result := &parlorv1.PlayResult{RequestId: request.GetAct().GetRequestId()}
	result.Error = s.api.runAction(ctx, playActionMethod, func() (err error) {
		if err := checkRequest(request); err != nil {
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
