package session

import (
	"context"
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/scheduler"
	"github.com/parlor-games/parlor/service/internal/store"
)

// maxOverdue is the longest that a running server takes to notice a deadline. A longer
// delay means that the server that had claimed the deadline died.
const maxOverdue = 5 * time.Second

// enforceDeadline commits the steps that deadlines cause if they had passed when a change
// arrived, and returns the session after them.
func (r *Referee) enforceDeadline(ctx context.Context, s *Session, c change) (*Session, error) {
	for due(s.record.Deadline, c.arrival) {
		// Seats time out in the order of their deadlines, so a later one may be spared.
		late := slices.DeleteFunc(s.PeopleToAct(), func(seat engines.Seat) bool { return s.seat(seat).Deadline != s.record.Deadline })
		excused, err := r.isExcused(ctx, s, late, c)
		if err != nil {
			return nil, err
		}
		d := s.draft()
		if excused {
			d.renew()
		} else if err := d.timeOut(ctx, late); err != nil {
			return nil, err
		}
		if err := r.commit(d, nil); err != nil {
			return nil, err
		}
		s = d.Session
	}
	return s, nil
}

// isExcused reports whether an outage or a fault in the game may have kept the late seats
// from meeting the deadline.
func (r *Referee) isExcused(ctx context.Context, s *Session, late []engines.Seat, c change) (bool, error) {
	turn := scheduler.Turn{Session: s.id, Deadline: time.UnixMicro(s.record.Deadline), Banked: s.record.Terms.TimeBank != 0}
	turn.Start = time.UnixMicro(s.seat(late[0]).ClockStart)
	interrupted, err := r.uptime.Interrupted(ctx, turn)
	if err != nil {
		return false, err
	}
	// Only the store knows of a failure, since a failure makes no step.
	stored, err := r.loadRecord(ctx, s.id)
	switch {
	case err != nil:
		return false, err
	case stored.Version != s.Version():
		return false, store.ErrConflict
	case isFailing(&stored):
		// What fails may be the clock's own move. Renewing at each retry would fill the log.
		return c.seated || s.record.Terms.OnTimeout != parlorv1.Session_AUTOPLAY, nil
	}
	return interrupted || c.arrival.Sub(turn.Deadline) > maxOverdue, nil
}

// renew drafts the step that gives every running clock its turn's time back.
func (d *draft) renew() {
	d.announce(deadlineRenewed())
	d.record.Renewals, d.renewed = d.earlierRenewals+1, true
}

// timeOut drafts the step for seats that have missed their deadline.
func (d *draft) timeOut(ctx context.Context, late []engines.Seat) error {
	d.arrival = d.record.Deadline
	if absent := d.absentees(late); len(absent) > 0 {
		d.announce(timedOut(&parlorv1.TimedOut{Absent: true}, absent))
		d.abandon(absent...)
		return nil
	}
	if d.record.Terms.OnTimeout != parlorv1.Session_AUTOPLAY {
		for _, seat := range late {
			d.editSeat(seat).TimedOut = true
		}
		d.announce(timedOut(&parlorv1.TimedOut{Forfeited: true}, late))
		d.match = d.match.Resign(late...)
		d.finishIfOver(parlorv1.Outcome_TIMED_OUT)
		return nil
	}

	// A step holds one action, so any other late seat gets a step of its own.
	action, _, err := d.match.Think(ctx, engines.BotSeat{Seat: late[0], Bot: engines.RandomBot})
	if err != nil {
		return err
	}
	seat := d.editSeat(late[0])
	seat.Autoplayed, seat.TimedOut, d.step.Autoplayed = true, true, true
	d.announce(timedOut(new(parlorv1.TimedOut), late[:1]))
	err = d.play(late[0], action)
	d.advancedBy = late[0] // even a move that only rearranges has used up the turn
	return err
}

// absentees returns those of the seats that were matched and have never moved. They may
// never have seen the game, so they must not lose it.
func (s *Session) absentees(seats []engines.Seat) []engines.Seat {
	return slices.DeleteFunc(slices.Clone(seats), func(seat engines.Seat) bool { return !s.matched() || !s.seat(seat).YetToMove })
}

func timedOut(event *parlorv1.TimedOut, seats []engines.Seat) *parlorv1.Event {
	event.Seats = wire.Seats[int32](seats)
	return &parlorv1.Event{Kind: &parlorv1.Event_TimedOut{TimedOut: event}}
}

func deadlineRenewed() *parlorv1.Event {
	return &parlorv1.Event{Kind: &parlorv1.Event_DeadlineRenewed{DeadlineRenewed: &parlorv1.DeadlineRenewed{}}}
}
