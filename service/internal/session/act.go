package session

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/usertext"
)

// Act plays an action, and answers with the steps from its own onward. It leaves
// the request's wait to [Referee.Wait].
func (r *Referee) Act(ctx context.Context, caller Caller, request *parlorv1.ActRequest) (*parlorv1.ActResponse, error) {
	answer, err := r.act(ctx, caller, request.Id, &parlorv1.PlayAction{
		Action: request.Action, RequestId: request.RequestId, IfVersion: request.IfVersion,
	})
	if err != nil {
		return nil, err
	}
	s, steps := answer.session, []*storagev1.Step{answer.step}
	if answer.step.Version < s.record.Version {
		if steps, err = r.readSteps(ctx, s.id, int(answer.step.Version)-1, s.version()); err != nil {
			return nil, err
		}
	}
	return &parlorv1.ActResponse{Session: s.show(answer.seat), Steps: s.showSteps(steps, answer.seat), More: !s.endsWith(steps)}, nil
}

// Play plays an action for a caller that hears the rest from a [Watcher], and
// returns the version of its step.
func (r *Referee) Play(ctx context.Context, caller Caller, id string, action *parlorv1.PlayAction) (version int32, err error) {
	answer, err := r.act(ctx, caller, id, action)
	if err != nil {
		return 0, err
	}
	return answer.step.Version, nil
}

func (r *Referee) act(ctx context.Context, caller Caller, id string, request *parlorv1.PlayAction) (receipt, error) {
	if err := usertext.Check("requestId", request.RequestId, maxRequestIDLength); err != nil {
		return receipt{}, err
	}
	return r.submit(ctx, change{
		id: id, caller: caller, requestID: request.RequestId, ifVersion: request.IfVersion, seated: true,
		repeat: func(_ *session, first *storagev1.Step) error {
			if first.Action == nil || !proto.Equal(first.Action, request.Action) {
				return refusal.New(parlorv1.Error_REQUEST_ID_REUSED,
					"this requestId made step %d, with another action; give each action a new one", first.Version)
			}
			return nil
		},
		decide: func(d *draft, seat engines.Seat) error {
			if err := d.checkPlaying(seat); err != nil {
				return err
			}
			gameID, action := wire.Unwrap(request.Action)
			if gameID != d.gameID() && d.match.CheckTurn(seat) == nil {
				return within("action", d.gameID(), engines.InvalidAction("",
					`this is a game of %s; send {"action": {"%s": {...}}}`, d.match.Game().Info().Title, jsonName(d.gameID())))
			}
			return within("action", d.gameID(), d.play(seat, action))
		},
	})
}
