package session

import (
	"context"
	"crypto/rand"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// Restart gives the caller its seat in the session's one successor, or declines it.
//
// That takes up to three writes. Each is safe to repeat, so a call that fails
// halfway is completed by the next, and the successor is written first, so no
// session ever points at one that is not there.
func (r *Referee) Restart(ctx context.Context, caller Caller, request *parlorv1.RestartSessionRequest) (*parlorv1.RestartSessionResponse, error) {
	old, seat, err := r.Load(ctx, caller, request.Id)
	if err != nil {
		return nil, err
	}
	if err := old.checkRestart(seat, request.Decline); err != nil {
		return nil, err
	}

	nextID := DeriveID("restart", old.record.Terms.Secret)
	nextSeat := old.nextSeat(seat)
	if old.record.NextSessionId == "" {
		ready := nextSeat
		if request.Decline {
			ready = engines.Spectator
		}
		if err := r.openSuccessor(ctx, old, nextID, ready); err != nil {
			return nil, err
		}
		if _, err := r.submit(ctx, change{id: old.id, decide: func(d *draft, _ engines.Seat) error {
			d.pointTo(nextID, seat, request.Decline)
			return nil
		}}); err != nil {
			return nil, err
		}
	}

	next, err := r.submit(ctx, change{id: nextID, decide: func(d *draft, _ engines.Seat) error {
		if request.Decline {
			return d.abort(nextSeat, false)
		}
		if d.waiting() && !d.seat(nextSeat).Ready {
			d.arrive(nextSeat)
		}
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return &parlorv1.RestartSessionResponse{Session: next.session.Show(nextSeat), Token: next.session.seat(nextSeat).Token}, nil
}

// nextSeat returns where the holder of a seat sits in the successor.
func (s *Session) nextSeat(seat engines.Seat) engines.Seat {
	if !s.record.Terms.RotateSeats {
		return seat
	}
	return seat%engines.Seat(len(s.record.Seats)) + 1
}

func (s *Session) checkRestart(seat engines.Seat, decline bool) error {
	switch {
	case seat == engines.Spectator:
		return errNoSeat
	case s.record.Terms.Ranked:
		return refusal.New(parlorv1.Error_RANKED, "a ranked session is never restarted; create or match a new one")
	case decline && !s.Finished():
		return refusal.New(parlorv1.Error_GAME_RUNNING, "the game is not over, so there is no rematch to decline")
	case slices.ContainsFunc(s.record.Seats, isOpen) && s.Finished():
		return refusal.New(parlorv1.Error_NOT_STARTED, "this session was never full, so there is nobody to play again; create a new session")
	case slices.ContainsFunc(s.record.Seats, isOpen):
		return refusal.New(parlorv1.Error_GAME_RUNNING, "this session is still waiting for its first game; create a new session if you want another")
	case !s.Finished() && countPeople(s.record.Seats) > 1:
		return refusal.New(parlorv1.Error_GAME_RUNNING, "other people are in this game; finish it or resign, and then restart")
	}
	return nil
}

// openSuccessor stores the successor, in which the bots and the given seat are ready.
func (r *Referee) openSuccessor(ctx context.Context, old *Session, id string, ready engines.Seat) error {
	terms := proto.CloneOf(old.record.Terms)
	terms.SeedChosen, terms.RequestDigest, terms.MatchKey, terms.FillBot = false, nil, "", ""
	delete(terms.Labels, PoolLabel)
	// The successor plays by the newest rules, which may have more defaults to fill in.
	game := r.library.Newest(old.GameID())
	if game == nil { // the script's file is gone
		var err error
		if game, err = r.library.ByDigest(terms.RulesDigest); err != nil {
			return err
		}
	}
	_, config := wire.Unwrap(terms.Config)
	config, err := game.Configure(config, engines.Table{HasBot: countPeople(old.record.Seats) < len(old.record.Seats)})
	if err != nil {
		return err
	}
	terms.Config = wire.Wrap[*parlorv1.Config](old.GameID(), config)

	seats := make([]*storagev1.Seat, len(old.record.Seats))
	for i, seat := range old.record.Seats {
		number := old.nextSeat(engines.Seat(i + 1))
		next := &storagev1.Seat{Name: seat.Name, Bot: seat.Bot, PlayerId: seat.PlayerId, Ready: seat.Bot != "" || number == ready}
		if seat.Token != "" {
			next.Token = rand.Text()
		}
		seats[number-1] = next
	}
	_, err = r.open(ctx, id, game, terms, seats)
	return err
}

// pointTo records the successor's id. If the game is still running, its only person resigns.
func (d *draft) pointTo(nextID string, seat engines.Seat, declined bool) {
	if d.record.NextSessionId != "" {
		return
	}
	if !d.Finished() && !d.match.HasResigned(seat) {
		d.resign(seat)
	}
	d.record.NextSessionId, d.step.Seat = nextID, int32(seat)
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Restarted{Restarted: &parlorv1.Restarted{NextSessionId: nextID, Declined: declined}}})
}
