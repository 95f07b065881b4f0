package session

import (
	"context"
	"slices"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// Abort ends a session with no result for anyone. In a match in which others wait it gives only
// the caller's seat back. Unlike a resignation it cannot lose a game that began a moment ago.
func (r *Referee) Abort(ctx context.Context, caller Caller, id string) (*parlorv1.Session, error) {
	answer, err := r.submit(ctx, change{id: id, caller: caller, decide: func(d *draft, seat engines.Seat) error {
		return d.abort(seat, caller.Operator)
	}})
	return r.afterLeaving(ctx, caller, id, answer, err)
}

func (d *draft) abort(seat engines.Seat, operator bool) error {
	switch {
	case seat == engines.Spectator && !operator:
		return errNoSeat
	case d.record.Outcome.GetReason() == parlorv1.Outcome_ABANDONED:
		return nil
	case d.Finished():
		return errGameOver
	case operator:
	case d.waiting() && d.matched() && d.othersAreReady(seat):
		d.leave(seat)
		return nil
	case d.waiting():
	case d.record.Terms.Ranked:
		return refusal.New(parlorv1.Error_RANKED, "a ranked game cannot be aborted once it has begun; finish it, or resign")
	case countPeople(d.record.Seats) < 2:
		return refusal.New(parlorv1.Error_GAME_RUNNING, "only a game between several people can be aborted once it has begun; resign instead")
	case !slices.ContainsFunc(d.record.Seats, (*storagev1.Seat).GetYetToMove):
		return refusal.New(parlorv1.Error_GAME_RUNNING, "everyone has moved, so it is too late to abort; finish the game, or resign")
	}
	d.step.Seat = int32(seat)
	d.abandon(d.blamedForQuitting(seat)...)
	return nil
}

// blamedForQuitting returns the seats that a game is unplayed for if a seat calls it off. A seat
// that has done its part has only given up on those who have not come, or have not moved.
func (s *Session) blamedForQuitting(quitter engines.Seat) (blamed []engines.Seat) {
	if quitter == engines.Spectator {
		return nil
	}
	for i, seat := range s.record.Seats {
		if !seat.Ready && !isOpen(seat) || seat.YetToMove {
			blamed = append(blamed, engines.Seat(i+1))
		}
	}
	if len(blamed) == 0 || slices.Contains(blamed, quitter) {
		return []engines.Seat{quitter}
	}
	return blamed
}

func (d *draft) othersAreReady(own engines.Seat) bool {
	return slices.ContainsFunc(d.record.Seats, func(seat *storagev1.Seat) bool { return seat.Ready && seat != d.seat(own) })
}
