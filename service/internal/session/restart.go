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
	"github.com/parlor-games/parlor/service/internal/refusal"
)

// Restart gives the caller its seat in the session's one successor.
//
// That takes up to three writes. Each is safe to repeat, so a call that fails
// halfway is completed by the next, and the successor is written first, so no
// session ever points at one that is not there.
func (r *Referee) Restart(ctx context.Context, id, token string) (*parlorv1.RestartSessionResponse, error) {
	old, caller, err := r.loadAs(ctx, id, token)
	if err != nil {
		return nil, err
	}
	if err := old.checkRestart(caller); err != nil {
		return nil, err
	}

	nextID := deriveID("restart", old.record.Terms.Secret)
	if old.record.NextSessionId == "" {
		if err := r.openSuccessor(ctx, old, nextID, caller); err != nil {
			return nil, err
		}
		if _, err := r.submit(ctx, change{id: id, decide: func(d *draft, _ engines.Seat) error {
			d.pointTo(nextID, caller)
			return nil
		}}); err != nil {
			return nil, err
		}
	}

	next, err := r.submit(ctx, change{id: nextID, decide: func(d *draft, _ engines.Seat) error {
		if d.waiting() && !d.seat(caller).Ready {
			d.arrive(caller)
		}
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return &parlorv1.RestartSessionResponse{Session: next.session.show(caller), Token: next.session.seat(caller).Token}, nil
}

func (s *session) checkRestart(caller engines.Seat) error {
	switch {
	case caller == engines.Spectator:
		return errTokenMissing
	case slices.ContainsFunc(s.record.Seats, isOpen) && s.finished():
		return refusal.New(parlorv1.Error_NOT_STARTED, "this table was never full, so there is nobody to play again; create a new session")
	case slices.ContainsFunc(s.record.Seats, isOpen):
		return refusal.New(parlorv1.Error_GAME_RUNNING, "this table is still waiting for its first game; create a new session if you want another")
	case !s.finished() && countPeople(s.record.Seats) > 1:
		return refusal.New(parlorv1.Error_GAME_RUNNING, "other people are in this game; finish it or resign, and then restart")
	}
	return nil
}

func (r *Referee) openSuccessor(ctx context.Context, old *session, id string, caller engines.Seat) error {
	terms := proto.CloneOf(old.record.Terms)
	terms.SeedChosen, terms.RequestDigest = false, nil
	// The successor plays by the newest rules, which may have more defaults to fill in.
	game := r.games[old.gameID()]
	_, config := wire.Unwrap(terms.Config)
	config, err := game.Configure(config, engines.Table{HasBot: countPeople(old.record.Seats) < len(old.record.Seats)})
	if err != nil {
		return err
	}
	terms.Config = wire.Wrap[*parlorv1.Config](old.gameID(), config)

	seats := make([]*storagev1.Seat, len(old.record.Seats))
	for i, seat := range old.record.Seats {
		seats[i] = &storagev1.Seat{Name: seat.Name, Bot: seat.Bot, Ready: seat.Bot != "" || engines.Seat(i+1) == caller}
		if seat.Bot == "" {
			seats[i].Token = rand.Text()
		}
	}
	_, err = r.open(ctx, id, game, terms, seats)
	return err
}

// pointTo records the successor, and resigns a lone person's running game.
func (d *draft) pointTo(nextID string, caller engines.Seat) {
	if d.record.NextSessionId != "" {
		return
	}
	if !d.finished() && !d.match.HasResigned(caller) {
		d.resign(caller)
	}
	d.record.NextSessionId, d.step.Seat = nextID, int32(caller)
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Restarted{Restarted: &parlorv1.Restarted{NextSessionId: nextID}}})
}
