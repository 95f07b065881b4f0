package rpc

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/scheduler"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

const (
	maxBatchActions = 1000
	maxBatchBytes   = 1 << 20
	// batchWriters is how many sessions of a batch wait for the disk together.
	batchWriters = 256
)

func (s *sessionService) BatchAct(ctx context.Context, request *parlorv1.BatchActRequest) (*parlorv1.BatchActResponse, error) {
	if len(request.Requests) > maxBatchActions {
		return nil, refusal.New(parlorv1.Error_TOO_LARGE, "the batch has %d actions; the most is %d", len(request.Requests), maxBatchActions)
	}
	bySession := make(map[string][]int)
	for i, action := range request.Requests {
		bySession[action.Id] = append(bySession[action.Id], i)
	}
	type queued struct {
		places  []int
		arrival scheduler.Arrival
	}
	sessions := make(chan queued, len(bySession))
	for id, places := range bySession {
		// A timeout waits for its session's first action, even one that waits for a writer.
		sessions <- queued{places, s.referee.Arrive(id)}
	}
	close(sessions)

	var writers sync.WaitGroup
	results := make([]*parlorv1.BatchResult, len(request.Requests))
	for range min(batchWriters, len(bySession)) {
		writers.Go(func() {
			for q := range sessions {
				var last *parlorv1.BatchResult
				for _, i := range q.places {
					// An action must not overtake one that will be sent again.
					if !worthRetrying(last.GetError()) {
						last = s.playOfBatch(ctx, request.Requests[i], q.arrival.Time)
					}
					if results[i] = last; i == q.places[0] {
						q.arrival.Done()
					}
				}
			}
		})
	}
	writers.Wait()
	return &parlorv1.BatchActResponse{Results: results}, nil
}

func worthRetrying(failure *parlorv1.Error) bool {
	code := codes.Code(failure.GetCode())
	return code == codes.Unavailable || code == codes.ResourceExhausted
}

func (s *sessionService) playOfBatch(ctx context.Context, action *parlorv1.BatchAction, arrival time.Time) *parlorv1.BatchResult {
	result := new(parlorv1.BatchResult)
	result.Error = s.api.runAction(ctx, batchActionMethod, action.Id, func() error {
		if proto.Size(action) > refusal.MaxRequestBytes {
			return refusal.TooLarge(refusal.MaxRequestBytes)
		}
		actor, err := s.api.actorOf(callerOf(ctx), action)
		if err == nil {
			result.Version, err = s.referee.PlayArrived(ctx, arrival, actor, action.Id, &parlorv1.PlayAction{
				Action: action.Action, Text: action.Text, RequestId: action.RequestId, IfVersion: action.IfVersion,
			})
		}
		return err
	})
	return result
}

// actorOf returns whom an action of a batch speaks for.
func (a *API) actorOf(c *caller, action *parlorv1.BatchAction) (session.Caller, error) {
	switch {
	case action.Token != "" && action.PlayerId != "":
		return session.Caller{}, refusal.Invalid("playerId", "takes the place of token; give one of the two")
	case action.Token != "":
		holder, _, err := holderOf(action.Token, a.options.Tokens)
		return holder, err
	case action.PlayerId == "" || action.PlayerId == c.Player.ID:
		return c.Caller, nil
	case !c.Operator:
		return session.Caller{}, refusal.NeedsKey("playerId")
	}
	return session.Caller{Player: player.Player{ID: action.PlayerId}}, player.CheckID("playerId", action.PlayerId)
}
