package reader

import (
	"context"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/training"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/env"
)

// Observation shows the session to the viewer as its training environment would.
func (r *Reader) Observation(ctx context.Context) (*parlorv1.GetObservationResponse, error) {
	s := r.session
	if r.viewer == engines.Spectator {
		return nil, refusal.New(parlorv1.Error_TOKEN_MISSING, "only a seat has an observation; send the token of a seat, or of its player")
	}
	if s.Record().Status == parlorv1.Session_WAITING {
		return nil, s.CheckPlaying(r.viewer)
	}
	_, config := wire.Unwrap(s.Summary().Config)
	spec, err := training.NewSpec(s.Match().Game(), config, len(s.Record().Seats))
	if err != nil {
		return nil, refusal.FromEngine(err)
	}
	follower := spec.Follow(r.viewer)
	if follower.NeedsMoves() {
		for step, err := range r.referee.AllSteps(ctx, s.ID(), 0, s.Version()) {
			if err != nil {
				return nil, err
			}
			if _, action := wire.Unwrap(step.Action); action != nil {
				follower.Add(engines.Seat(step.Seat), action, s.GameEventsOf(step))
			}
		}
	}

	observation, mask, prelude := follower.Observe(s.Match())
	response := &parlorv1.GetObservationResponse{Version: s.Record().Version, Observation: observation, Mask: mask, Position: follower.Position()}
	if prelude {
		response.Prelude = wire.Wrap[*parlorv1.Action](s.GameID(), spec.Prelude)
	}
	response.Actions, response.Shape = env.Describe(s.GameID(), spec)
	return response, nil
}
