package session

import (
	"context"
	"errors"
	"slices"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Resign takes the caller's seat out of the game.
func (r *Referee) Resign(ctx context.Context, id, token string) (*parlorv1.Session, error) {
	answer, err := r.submit(ctx, change{id: id, token: token, decide: func(d *draft, caller engines.Seat) error {
		switch {
		case caller == engines.Spectator:
			return errTokenMissing
		case d.match.HasResigned(caller):
		case d.finished():
			return errGameOver
		case d.waiting() && d.seat(caller).JoinVersion != 0:
			d.leave(caller)
		default:
			d.resign(caller)
		}
		return nil
	}})
	if errors.Is(err, errTokenInvalid) {
		return r.leftAlready(ctx, id, token)
	} else if err != nil {
		return nil, err
	}
	// Whoever gave a seat back is a spectator now.
	viewer, _ := answer.session.authenticate(token)
	return answer.session.show(viewer), nil
}

// leftAlready lets a token that died by giving its seat back repeat that call.
func (r *Referee) leftAlready(ctx context.Context, id, token string) (*parlorv1.Session, error) {
	s, err := r.load(ctx, id)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.record.Seats, func(seat *storagev1.Seat) bool { return sameSecret(seat.FormerToken, token) }) {
		return nil, errTokenInvalid
	}
	return s.show(engines.Spectator), nil
}

func (d *draft) leave(seat engines.Seat) {
	d.step.Seat = int32(seat)
	d.record.Seats[seat-1] = &storagev1.Seat{FormerToken: d.seat(seat).Token}
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Left{Left: &parlorv1.Left{Seat: int32(seat)}}})
}

func (d *draft) resign(seat engines.Seat) {
	d.step.Seat = int32(seat)
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Resigned{Resigned: &parlorv1.Resigned{Seat: int32(seat)}}})
	if d.waiting() {
		d.callOff(parlorv1.Outcome_ABANDONED, seat)
		return
	}
	d.match = d.match.Resign(seat)
	d.finishIfOver(parlorv1.Outcome_RESIGNED)
}
