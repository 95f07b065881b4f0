package session

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/referee/library"
)

// maxRequestTags is how many of a waiting player's requests can be repeated safely.
const maxRequestTags = 4

// ErrNoRoom says that a session takes no more players.
var ErrNoRoom = errors.New("the session takes no more players")

// Entrant is a player whom matching sends to a session, with the terms that they asked for.
type Entrant struct {
	Caller Caller
	// RequestTag finds the session in which the request got a seat; it is empty without a request id.
	RequestTag string
	Game       *library.Game
	Terms      *storagev1.Terms
	Seats      int
}

// SitDown seats an entrant in a session of their terms, or fails with [ErrNoRoom].
// It creates a session that is missing only if create is set.
func (r *Referee) SitDown(ctx context.Context, e *Entrant, id string, create bool) (*parlorv1.Session, error) {
	answer, err := r.submit(ctx, change{id: id, caller: e.Caller, decide: e.sitDown})
	switch {
	case err == nil:
		return answer.session.Show(answer.session.SeatOf(e.Caller.Player.ID)), nil
	case !errors.Is(err, errNoSession):
		return nil, err
	case !create:
		return nil, ErrNoRoom
	}
	seats := make([]*storagev1.Seat, e.Seats)
	for i := range seats {
		seats[i] = new(storagev1.Seat)
	}
	seats[0] = e.seat(1, 1)
	if _, err := r.open(ctx, id, e.Game, proto.CloneOf(e.Terms), seats); err != nil {
		return nil, err
	}
	return r.SitDown(ctx, e, id, false) // another replica may have been first
}

func (e *Entrant) sitDown(d *draft, own engines.Seat) error {
	switch {
	case own != engines.Spectator && slices.Contains(d.seat(own).RequestTags, e.RequestTag):
		return nil
	case !d.waiting():
		return ErrNoRoom
	case own != engines.Spectator && e.RequestTag == "":
		return nil
	case own != engines.Spectator:
		// A new request of a waiting player is recorded too. Otherwise a repeat of it, once
		// the session is full, would seat the player again.
		tags := append(slices.Clone(d.seat(own).RequestTags), e.RequestTag)
		d.editSeat(own).RequestTags = tags[max(0, len(tags)-maxRequestTags):]
		d.arrive(own)
		return nil
	}
	seats := d.record.Seats
	free := slices.IndexFunc(seats, isOpen)
	seats[free] = e.seat(engines.Seat(free+1), d.record.Version)
	if slices.ContainsFunc(seats, isOpen) {
		d.arrive(engines.Seat(free + 1))
		return nil
	}

	d.drawSeats()
	d.step.Seat = int32(d.SeatOf(e.Caller.Player.ID))
	return nil
}

// fillWithBots gives the empty seats to the bot that the terms name, and starts the game.
func (d *draft) fillWithBots() {
	for i, seat := range d.record.Seats {
		if bot := d.record.Terms.FillBot; isOpen(seat) {
			d.record.Seats[i] = &storagev1.Seat{Name: bot, Bot: bot, Ready: true, JoinVersion: d.record.Version}
		}
	}
	d.drawSeats()
}

// drawSeats shuffles the seats of a full session, announces where everyone now sits, and
// starts the game.
func (d *draft) drawSeats() {
	seats := d.record.Seats
	rand.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	for i := range seats {
		d.announceJoined(engines.Seat(i + 1))
	}
	d.startIfReady()
}

// seat returns the entrant's seat. It counts as joined even for the first player, so that
// leaving gives it back and keeps the others waiting.
func (e *Entrant) seat(number engines.Seat, version int32) *storagev1.Seat {
	p := e.Caller.Player
	if player.IsGuest(p.ID) {
		p.Name = cmp.Or(p.Name, player.GuestName(p.ID)) // "Player 1" might end up in seat 2
	}
	seat := NewPerson(number, "", p)
	seat.JoinVersion = version
	if e.RequestTag != "" {
		seat.RequestTags = []string{e.RequestTag}
	}
	return seat
}
