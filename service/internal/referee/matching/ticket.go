package matching

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	defaultPool      = "default"
	defaultMatchWait = 2 * time.Minute
)

// ticket is a player's request to be matched, once checked.
type ticket struct{ session.Entrant }

// newTicket checks a request to be matched, and fills in its defaults.
func (m *Matcher) newTicket(caller session.Caller, request *parlorv1.MatchSessionRequest) (*ticket, error) {
	game, terms, _, err := m.referee.ReadTerms(caller, &parlorv1.CreateSessionRequest{
		Game: request.Game, Config: request.Config, Seats: []*parlorv1.SeatRequest{{Open: true}},
		Ranked: request.Ranked, Hints: parlorv1.Session_FORBIDDEN,
		TurnLimit: request.TurnLimit, OnTimeout: request.OnTimeout, WaitLimit: request.WaitLimit,
		TimeBank: request.TimeBank, Increment: request.Increment, BotPause: request.BotPause,
	})
	if err != nil {
		return nil, err
	}
	t := &ticket{session.Entrant{Caller: caller, Game: game, Terms: terms, Seats: cmp.Or(int(request.Seats), max(2, game.Info().DefaultSeats))}}
	pool := cmp.Or(request.Pool, defaultPool)
	terms.Labels, terms.WaitLimit = map[string]string{session.PoolLabel: pool}, cmp.Or(terms.WaitLimit, defaultMatchWait.Microseconds())
	if err := cmp.Or(session.CheckLabel("pool", session.PoolLabel, pool), usertext.Check("requestId", request.RequestId, session.MaxRequestIDLength), t.check(), t.readFillBot(request.FillBot)); err != nil {
		return nil, err
	}

	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(terms)
	terms.MatchKey = session.DeriveID(fmt.Sprint("match ", t.Seats), string(encoded))
	terms.Presence = true
	if request.RequestId != "" {
		t.RequestTag = "r:" + session.DeriveID(caller.Player.ID, request.RequestId)
	}
	return t, err
}

func (t *ticket) check() error {
	info := t.Game.Info()
	switch fewest := max(2, info.MinSeats); {
	case info.MaxSeats < 2:
		return refusal.Invalid("game", "cannot be matched: %s is played alone; create a session instead", info.Title)
	case t.Seats < fewest || t.Seats > info.MaxSeats:
		return refusal.Invalid("seats", "must be from %d to %d for %s", fewest, info.MaxSeats, info.Title)
	case t.Terms.Ranked && t.Terms.TurnLimit == 0 && t.Terms.TimeBank == 0:
		return refusal.Invalid("turnLimit", "is needed in a ranked match, unless that has a time bank")
	}
	defaults, err := t.Game.Configure(nil, engines.Table{})
	switch _, config := wire.Unwrap(t.Terms.Config); {
	case err != nil || proto.Equal(config, defaults):
		return err
	case t.Terms.Ranked:
		return refusal.Invalid("config", "cannot go with a ranked match, which is played with the game's defaults; give game instead")
	case t.Caller.NoCreate:
		// A config can set up any position, so choosing one is as good as creating a session.
		return needsRightToCreate("config", "give game, to be matched with the game's defaults")
	}
	return nil
}

func (t *ticket) readFillBot(name string) error {
	if name == "" {
		return nil
	}
	_, config := wire.Unwrap(t.Terms.Config)
	bot, err := t.Game.FindBot(config, name)
	if err != nil {
		return refusal.Invalid("fillBot", "is unknown: %v", err)
	}
	if t.Terms.FillBot = bot.Name; t.Caller.NoCreate {
		// A player could copy a strong bot's moves into a ranked game.
		return needsRightToCreate("fillBot", "a player is matched only with other players")
	}
	return nil
}

func needsRightToCreate(field, otherwise string) error {
	return refusal.New(parlorv1.Error_API_KEY_INVALID,
		"%s needs the right to create sessions, which the operator can grant with --players-create; without it, %s", field, otherwise).
		Of(field, "needs the right to create sessions")
}

// findMatch returns the session in which the ticket's request has a seat already, or nil.
func (m *Matcher) findMatch(ctx context.Context, t *ticket) (*parlorv1.Session, error) {
	if t.RequestTag == "" {
		return nil, nil
	}
	found, err := m.store.List(ctx, store.Query{Tag: t.RequestTag, Limit: 1})
	if len(found) == 0 {
		return nil, err
	}
	s, own, err := m.referee.Load(ctx, t.Caller, found[0].ID)
	if err != nil {
		return nil, err
	}
	if s.Record().Terms.MatchKey != t.Terms.MatchKey {
		return nil, refusal.New(parlorv1.Error_REQUEST_ID_REUSED, "this requestId was matched on other terms; use a new one")
	}
	return s.Show(own), nil
}
