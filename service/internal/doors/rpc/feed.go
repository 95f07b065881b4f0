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

	budget := s.api.limits.AnalysisBudget(callerOf(ctx).Client)
	interval := s.api.options.Heartbeat
	heartbeat := time.NewTimer(interval)
	defer heartbeat.Stop()
	for due, caughtUp := true, false; ; {
		start := time.Now()
		frame, err := feed.Next(ctx)
		if err != nil {
			return err
		}
		// Catching up may read the whole store and send nothing, so it is charged like analysis.
		var overBudget error
		if budget != nil && !frame.CaughtUp {
			budget.Spend(time.Since(start))
			overBudget = budget.Check()
		}
		if due || overBudget != nil || len(frame.Sessions) > 0 || frame.CaughtUp && !caughtUp {
			if err := stream.Send(frame); err != nil {
				return err
			}
			due, caughtUp = false, frame.CaughtUp
			heartbeat.Reset(interval)
		}
		if overBudget != nil {
			return overBudget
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
