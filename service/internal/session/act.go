package session

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// Act plays an action, and answers with the steps from its own onward. It leaves
// the request's wait to [Referee.Wait].
func (r *Referee) Act(ctx context.Context, token string, request *parlorv1.ActRequest) (*parlorv1.ActResponse, error) {
	answer, err := r.act(ctx, request.Id, token, &parlorv1.PlayAction{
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
	return &parlorv1.ActResponse{Session: s.show(answer.caller), Steps: s.showSteps(steps, answer.caller), More: !s.endsWith(steps)}, nil
}

// Play plays an action for a caller that hears the rest from a [Watcher], and
// returns the version of its step.
func (r *Referee) Play(ctx context.Context, id, token string, action *parlorv1.PlayAction) (version int32, err error) {
	answer, err := r.act(ctx, id, token, action)
	if err != nil {
		return 0, err
	}
	return answer.step.Version, nil
}

func (r *Referee) act(ctx context.Context, id, token string, request *parlorv1.PlayAction) (receipt, error) {
	if err := checkText("requestId", request.RequestId, maxRequestIDLength); err != nil {
		return receipt{}, err
	}
	c := change{
		id: id, token: token, requestID: request.RequestId, ifVersion: request.IfVersion,
		repeat: func(_ *session, first *storagev1.Step) error {
			if first.Action == nil || !proto.Equal(first.Action, request.Action) {
				return refusal.New(parlorv1.Error_REQUEST_ID_REUSED,
					"this requestId made step %d, with another action; give each action a new one", first.Version)
			}
			return nil
		},
		decide: func(d *draft, caller engines.Seat) error {
			if err := d.checkPlaying(caller); err != nil {
				return err
			}
			gameID, action := wire.Unwrap(request.Action)
			if gameID != d.gameID() && d.match.CheckTurn(caller) == nil {
				return within("action", d.gameID(), engines.InvalidAction("",
					`this is a game of %s; send {"action": {"%s": {...}}}`, d.match.Game().Info().Title, jsonName(d.gameID())))
			}
			return within("action", d.gameID(), d.play(caller, action))
		},
	}
	if token == "" {
		// Neither a repeat nor a version is any of a spectator's business.
		c.requestID, c.ifVersion = "", nil
	}
	return r.submit(ctx, c)
}
