package rpc

import (
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (s *sessionService) WatchSessions(request *parlorv1.WatchSessionsRequest, stream parlorv1.SessionService_WatchSessionsServer) error {
	if err := checkRequest(request); err != nil {
		return err
	}
	ctx := stream.Context()
	feed, err := s.queries.Watch(ctx, callerOf(ctx).Caller, request)
	if err != nil {
		return err
	}
	defer feed.Close()

	interval := s.api.options.Heartbeat
	heartbeat := time.NewTimer(interval)
	defer heartbeat.Stop()
	for due, caughtUp := true, false; ; {
		frame, err := feed.Next(ctx)
		if err != nil {
			return err
		}
		if due || len(frame.Sessions) > 0 || frame.CaughtUp && !caughtUp {
			if err := stream.Send(frame); err != nil {
				return err
			}
			due, caughtUp = false, frame.CaughtUp
			heartbeat.Reset(interval)
		}
		select {
		case <-feed.Ready():
		case <-heartbeat.C:
			due = true
		case <-s.api.stopping:
			return errShuttingDown
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
