package faults

import (
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// A server works through a large batch a few hundred sessions at a time.
func TestAMoveDoesNotLoseOnTimeBehindTheRestOfItsBatch(t *testing.T) {
	begin(t)
	e, ctx := deployOnPebble(t).endpoints[0], patient(t)
	awaitTimeouts(t, e)
	others := make([]*parlorv1.BatchAction, 999)
	var creating errgroup.Group
	creating.SetLimit(64)
	for i := range others {
		creating.Go(func() error {
			created, err := e.grpc.CreateSession(ctx, &parlorv1.CreateSessionRequest{Game: "minesweeper"})
			if err == nil {
				others[i] = &parlorv1.BatchAction{Id: created.Session.Id, Token: created.Tokens[0].Token}
			}
			return err
		})
	}
	must(t, creating.Wait())

	// The batch is sent as late as it can be, and earlier each time that proves too late.
	for round, played, lead := 0, 0, 5*time.Millisecond; played < 4; round++ {
		players, session, err := newClient(overGRPC, e).create(ctx, `{"game":"connect_four", "seats":[{},{}], "turnLimit":"0.3s"}`)
		must(t, err)
		for _, other := range others {
			other.Action = fidget(round)
		}
		timed := &parlorv1.BatchAction{Id: session.Id, Token: players[0].token, Action: drop(1)}
		deadline := session.Deadline.AsTime()
		time.Sleep(time.Until(deadline.Add(-lead)))
		answer, err := e.grpc.BatchAct(ctx, &parlorv1.BatchActRequest{Requests: append(others, timed)})
		must(t, err)
		refusal := answer.Results[len(others)].Error
		if refusal == nil {
			played++
			continue
		}
		for _, other := range others {
			found, err := e.grpc.GetSession(ctx, &parlorv1.GetSessionRequest{Id: other.Id})
			must(t, err)
			if moved := found.Session.UpdateTime.AsTime(); moved.After(session.CreateTime.AsTime()) && moved.Before(deadline) {
				t.Fatalf("a move was refused with %s, though another of its batch was played %v before the deadline", refusal.Reason, deadline.Sub(moved))
			}
		}
		lead *= 2
	}
}
