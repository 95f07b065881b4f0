package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/player"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/usertext"
)

const (
	defaultPool      = "default"
	defaultMatchWait = 2 * time.Minute
	// maxRequestTags is how many of a waiting player's requests can be repeated safely.
	maxRequestTags = 4
)

// ErrNoRoom says that a session takes no more players.
var ErrNoRoom = errors.New("the session takes no more players")

// Ticket is a player's request to be matched, once checked.
type Ticket struct {
	// Key is the same for all tickets with the same terms.
	Key string

	caller Caller
	// requestTag finds the session in which the request got a seat; it is empty without a request id.
	requestTag string
	game       *engines.Game
	terms      *storagev1.Terms
	seats      int
}

// NewTicket checks a request to be matched, and fills in its defaults.
func (r *Referee) NewTicket(caller Caller, request *parlorv1.MatchSessionRequest) (*Ticket, error) {
	game, terms, _, err := r.readTerms(caller, &parlorv1.CreateSessionRequest{
		Game: request.Game, Config: request.Config, Seats: []*parlorv1.SeatRequest{{Open: true}},
		Ranked: request.Ranked, Hints: parlorv1.Session_FORBIDDEN,
		TurnLimit: request.TurnLimit, OnTimeout: request.OnTimeout, WaitLimit: request.WaitLimit,
	})
	if err != nil {
		return nil, err
	}
	t := &Ticket{caller: caller, game: game, terms: terms, seats: cmp.Or(int(request.Seats), max(2, game.Info().DefaultSeats))}
	pool := cmp.Or(request.Pool, defaultPool)
	terms.Labels, terms.WaitLimit = map[string]string{PoolLabel: pool}, cmp.Or(terms.WaitLimit, defaultMatchWait.Microseconds())
	if err := cmp.Or(checkLabel("pool", PoolLabel, pool), usertext.Check("requestId", request.RequestId, maxRequestIDLength), t.check()); err != nil {
		return nil, err
	}

	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(terms)
	t.Key = deriveID(fmt.Sprint("match ", t.seats), string(encoded))
	terms.MatchKey = t.Key
	if request.RequestId != "" {
		t.requestTag = "r:" + deriveID(caller.Player.ID, request.RequestId)
	}
	return t, err
}

func (t *Ticket) check() error {
	info := t.game.Info()
	switch fewest := max(2, info.MinSeats); {
	case info.MaxSeats < 2:
		return refusal.Invalid("game", "%s is played alone; create a session instead", info.Title)
	case t.seats < fewest || t.seats > info.MaxSeats:
		return refusal.Invalid("seats", "must be from %d to %d for %s", fewest, info.MaxSeats, info.Title)
	case t.terms.Ranked && t.terms.TurnLimit == 0:
		return refusal.Invalid("turnLimit", `a ranked match needs one, such as "60s"`)
	}
	defaults, err := t.game.Configure(nil, engines.Table{})
	switch _, config := wire.Unwrap(t.terms.Config); {
	case err != nil || proto.Equal(config, defaults):
		return err
	case t.terms.Ranked:
		return refusal.Invalid("config", "a ranked match is played with the game's defaults; give game instead")
	case t.caller.NoCreate:
		// A config can set up any position, so choosing one is as good as creating a session.
		refused := refusal.New(parlorv1.Error_API_KEY_INVALID,
			"without the right to create sessions, a player is matched with the game's defaults; give game instead of config. The operator can grant that right with --players-create")
		refused.Field = "config"
		return refused
	}
	return nil
}

// FindMatch returns the session in which the ticket's request has a seat already, or nil.
func (r *Referee) FindMatch(ctx context.Context, t *Ticket) (*parlorv1.Session, error) {
	if t.requestTag == "" {
		return nil, nil
	}
	found, err := r.store.List(ctx, store.Query{Tag: t.requestTag, Limit: 1})
	if len(found) == 0 {
		return nil, err
	}
	s, err := r.decode(found[0])
	if err != nil {
		return nil, err
	}
	if s.record.Terms.MatchKey != t.Key {
		return nil, refusal.New(parlorv1.Error_REQUEST_ID_REUSED, "this requestId was matched on other terms; use a new one")
	}
	return s.show(s.seatOf(t.caller.Player.ID)), nil
}

// SitDown seats the ticket's player in a session of its terms, or fails with [ErrNoRoom].
// It creates a session that is missing only if create is set.
func (r *Referee) SitDown(ctx context.Context, t *Ticket, id string, create bool) (*parlorv1.Session, error) {
	answer, err := r.submit(ctx, change{id: id, caller: t.caller, decide: t.sitDown})
	switch {
	case err == nil:
		return answer.session.show(answer.session.seatOf(t.caller.Player.ID)), nil
	case !errors.Is(err, errNoSession):
		return nil, err
	case !create:
		return nil, ErrNoRoom
	}
	seats := make([]*storagev1.Seat, t.seats)
	for i := range seats {
		seats[i] = new(storagev1.Seat)
	}
	seats[0] = t.seat(1, 1)
	if _, err := r.open(ctx, id, t.game, proto.CloneOf(t.terms), seats); err != nil {
		return nil, err
	}
	return r.SitDown(ctx, t, id, false) // another replica may have been first
}

func (t *Ticket) sitDown(d *draft, own engines.Seat) error {
	switch {
	case own != engines.Spectator && slices.Contains(d.seat(own).RequestTags, t.requestTag):
		return nil
	case !d.waiting():
		return ErrNoRoom
	case own != engines.Spectator && t.requestTag == "":
		return nil
	case own != engines.Spectator:
		// A new request of a waiting player is recorded too. Otherwise a repeat of it, once
		// the session is full, would seat the player again.
		tags := append(slices.Clone(d.seat(own).RequestTags), t.requestTag)
		d.editSeat(own).RequestTags = tags[max(0, len(tags)-maxRequestTags):]
		d.arrive(own)
		return nil
	}
	seats := d.record.Seats
	free := slices.IndexFunc(seats, isOpen)
	seats[free] = t.seat(engines.Seat(free+1), d.record.Version)
	if slices.ContainsFunc(seats, isOpen) {
		d.arrive(engines.Seat(free + 1))
		return nil
	}

	// The session is full: shuffle the seats, and announce where everyone now sits.
	rand.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	for i := range seats {
		d.announceJoined(engines.Seat(i + 1))
	}
	d.step.Seat = int32(d.seatOf(t.caller.Player.ID))
	d.startIfReady()
	return nil
}

// seat returns the ticket's seat. It counts as joined even for the first player, so that
// resigning gives it back and leaves the others waiting.
func (t *Ticket) seat(number engines.Seat, version int32) *storagev1.Seat {
	p := t.caller.Player
	if player.IsGuest(p.ID) {
		p.Name = cmp.Or(p.Name, "Guest") // "Player 1" might end up in seat 2
	}
	seat := newPerson(number, "", p)
	seat.JoinVersion = version
	if t.requestTag != "" {
		seat.RequestTags = []string{t.requestTag}
	}
	return seat
}
