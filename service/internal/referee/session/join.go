package session

import (
	"context"
	"slices"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
)

var errTooLateToJoin = refusal.New(parlorv1.Error_GAME_OVER, "the game is over; you can still read its history")

// Join gives the caller an open seat, or a player the seat that is kept for them.
func (r *Referee) Join(ctx context.Context, caller Caller, request *parlorv1.JoinSessionRequest) (*parlorv1.JoinSessionResponse, error) {
	requestID, err := secretRequestID(request.RequestId)
	if err != nil {
		return nil, err
	}
	name, err := usertext.Name("name", request.Name)
	if err != nil {
		return nil, err
	}
	if caller.Player.ID != "" {
		return r.joinAsPlayer(ctx, caller, request, name)
	}

	// Joining needs no seat token, but a wrong one is still refused.
	if caller.Token != "" {
		if _, _, err := r.Load(ctx, caller, request.Id); err != nil {
			return nil, err
		}
	}
	// The change has no caller, so that a retry is recognized whether or not it sends the new
	// seat's token.
	answer, err := r.submit(ctx, change{
		id: request.Id, requestID: requestID,
		repeat: func(s *Session, first *storagev1.Step) error {
			seat := engines.Seat(first.Seat)
			switch {
			case s.seat(seat).JoinVersion != first.Version:
				return refusal.New(parlorv1.Error_REQUEST_ID_REUSED, "this requestId was used for a seat that is no longer its own; join with a new UUID")
			case s.seat(seat).Name != nameOrDefault(seat, name, player.Player{}) || request.Seat != 0 && request.Seat != first.Seat:
				return refusal.New(parlorv1.Error_REQUEST_ID_REUSED, "this requestId joined with another name or seat; use a new UUID")
			}
			return nil
		},
		decide: func(d *draft, _ engines.Seat) error { return d.takeOpenSeat(int(request.Seat), name, player.Player{}) },
	})
	if err != nil {
		return nil, err
	}
	seat := engines.Seat(answer.step.Seat)
	return &parlorv1.JoinSessionResponse{Session: answer.session.Show(seat), Token: answer.session.seat(seat).Token}, nil
}

// joinAsPlayer needs no request id, since a player who has a seat gets that one again.
func (r *Referee) joinAsPlayer(ctx context.Context, caller Caller, request *parlorv1.JoinSessionRequest, name string) (*parlorv1.JoinSessionResponse, error) {
	answer, err := r.submit(ctx, change{id: request.Id, caller: caller, decide: func(d *draft, own engines.Seat) error {
		switch {
		case own == engines.Spectator:
			return d.takeOpenSeat(int(request.Seat), name, caller.Player)
		case request.Seat != 0 && engines.Seat(request.Seat) != own:
			return refusal.New(parlorv1.Error_SEAT_TAKEN, "you have seat %d, and a player can hold only one", own).With("own", int32(own))
		case d.seat(own).Ready:
			return nil
		case d.Finished():
			return errTooLateToJoin
		}
		// The inviter's name for the seat is kept, unless the request gives another.
		if seat := d.editSeat(own); name != "" || seat.Name == nameOrDefault(own, "", player.Player{ID: seat.PlayerId}) {
			seat.Name = nameOrDefault(own, name, caller.Player)
		}
		d.arrive(own)
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return &parlorv1.JoinSessionResponse{Session: answer.session.Show(answer.session.SeatOf(caller.Player.ID))}, nil
}

func (d *draft) takeOpenSeat(wanted int, name string, p player.Player) error {
	seat, err := d.openSeat(wanted)
	if err != nil {
		return err
	}
	empty, person := d.seat(seat), NewPerson(seat, name, p)
	person.JoinVersion, person.FormerToken, person.FormerPlayerId = d.record.Version, empty.FormerToken, empty.FormerPlayerId
	d.record.Seats[seat-1] = person
	d.arrive(seat)
	return nil
}

// openSeat returns the seat wanted, or for 0 the first that is open.
func (s *Session) openSeat(wanted int) (engines.Seat, error) {
	seats := s.record.Seats
	first := slices.IndexFunc(seats, isOpen) + 1
	switch {
	case wanted < 0 || wanted > len(seats):
		return 0, refusal.Invalid("seat", "must be from 1 to %d; leave it out for the first open seat", len(seats))
	case s.Finished():
		return 0, errTooLateToJoin
	case first == 0:
		return 0, refusal.New(parlorv1.Error_SEAT_TAKEN, "every seat is taken; you can still watch")
	case s.matched():
		return 0, refusal.New(parlorv1.Error_SEAT_TAKEN, "only matching fills these seats; ask to be matched on the same terms")
	case wanted == 0:
		return engines.Seat(first), nil
	case !isOpen(seats[wanted-1]):
		return 0, refusal.New(parlorv1.Error_SEAT_TAKEN, "seat %d is taken; seat %d is open", wanted, first).
			With("seat", int32(wanted)).With("open", int32(first))
	}
	return engines.Seat(wanted), nil
}

// arrive makes a person's seat ready.
func (d *draft) arrive(seat engines.Seat) {
	d.editSeat(seat).Ready, d.step.Seat = true, int32(seat)
	d.announceJoined(seat)
	d.startIfReady()
}

func (d *draft) announceJoined(seat engines.Seat) {
	joined := &parlorv1.Joined{Seat: int32(seat), Name: d.seat(seat).Name, PlayerId: d.seat(seat).PlayerId}
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Joined{Joined: joined}})
}
