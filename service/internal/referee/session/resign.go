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
func (r *Referee) Resign(ctx context.Context, caller Caller, id string) (*parlorv1.Session, error) {
	answer, err := r.submit(ctx, change{id: id, caller: caller, seated: true, decide: func(d *draft, seat engines.Seat) error {
		switch {
		case d.match.HasResigned(seat):
		case d.Finished():
			return errGameOver
		case d.waiting() && d.seat(seat).JoinVersion != 0:
			d.leave(seat)
		default:
			d.resign(seat)
		}
		return nil
	}})
	return r.afterLeaving(ctx, caller, id, answer, err)
}

// afterLeaving answers a call that may have given the caller's seat back.
func (r *Referee) afterLeaving(ctx context.Context, caller Caller, id string, answer receipt, err error) (*parlorv1.Session, error) {
	if errors.Is(err, errTokenInvalid) || errors.Is(err, errNoSeat) {
		return r.leftAlready(ctx, caller, id, err)
	} else if err != nil {
		return nil, err
	}
	// Whoever gave a seat back is a spectator now.
	viewer, _ := answer.session.authenticate(caller)
	return answer.session.Show(viewer), nil
}

// leftAlready makes a retry succeed for a caller who has already given a seat back. Anyone
// else gets the original refusal.
func (r *Referee) leftAlready(ctx context.Context, caller Caller, id string, refused error) (*parlorv1.Session, error) {
	s, err := r.load(ctx, id)
	if err != nil {
		return nil, err
	}
	wasTheirs := func(seat *storagev1.Seat) bool {
		return caller.Token != "" && sameSecret(seat.FormerToken, caller.Token) || caller.Player.ID != "" && seat.FormerPlayerId == caller.Player.ID
	}
	if !slices.ContainsFunc(s.record.Seats, wasTheirs) {
		return nil, refused
	}
	return s.Show(engines.Spectator), nil
}

func (d *draft) leave(seat engines.Seat) {
	d.step.Seat = int32(seat)
	d.record.Seats[seat-1] = &storagev1.Seat{FormerToken: d.seat(seat).Token, FormerPlayerId: d.seat(seat).PlayerId}
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Left{Left: &parlorv1.Left{Seat: int32(seat)}}})
}

func (d *draft) resign(seat engines.Seat) {
	d.step.Seat = int32(seat)
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Resigned{Resigned: &parlorv1.Resigned{Seat: int32(seat)}}})
	if d.waiting() {
		d.record.Absent = []int32{int32(seat)}
		d.callOff(parlorv1.Outcome_ABANDONED, seat)
		return
	}
	d.match = d.match.Resign(seat)
	d.finishIfOver(parlorv1.Outcome_RESIGNED)
}
