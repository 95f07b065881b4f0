package session

import (
	"context"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

// maxOverdue is the longest that a running server takes to notice a deadline. A longer
// delay means that the server that had claimed the deadline died.
const maxOverdue = 5 * time.Second

// enforceDeadline commits the steps that a deadline causes if it had passed when a change
// arrived, and returns the session after them.
func (r *Referee) enforceDeadline(ctx context.Context, s *Session, c change) (*Session, error) {
	for due(s.record.Deadline, c.arrival) {
		excused, err := r.isExcused(ctx, s, c)
		if err != nil {
			return nil, err
		}
		d := s.draft()
		if excused {
			d.announce(deadlineRenewed())
			d.renewClock, d.record.Renewals = true, s.record.Renewals+1
		} else if err := d.timeOut(ctx); err != nil {
			return nil, err
		}
		if err := r.commit(d, nil); err != nil {
			return nil, err
		}
		s = d.Session
	}
	return s, nil
}

// isExcused reports whether an outage or a fault in the game may have kept the players from
// meeting the deadline.
func (r *Referee) isExcused(ctx context.Context, s *Session, c change) (bool, error) {
	deadline := time.UnixMicro(s.record.Deadline)
	turnStart := time.UnixMicro(s.record.Deadline - s.record.Terms.TurnLimit)
	interrupted, err := r.uptime.Interrupted(ctx, turnStart, deadline)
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
	return interrupted || c.arrival.Sub(deadline) > maxOverdue, nil
}

// timeOut drafts the step for a deadline that the players have missed.
func (d *draft) timeOut(ctx context.Context) error {
	late := d.PeopleToAct()
	switch d.record.Terms.OnTimeout {
	case parlorv1.Session_AUTOPLAY:
		seat := late[0]
		action, _, err := d.match.Think(ctx, engines.BotSeat{Seat: seat, Bot: engines.RandomBot})
		if err != nil {
			return err
		}
		d.announce(timedOut(late[:1], false))
		d.step.Autoplayed = true
		err = d.play(seat, action)
		d.editSeat(seat).Autoplayed = true
		// A step holds one action, so the deadline stays until each late seat has been autoplayed.
		d.renewClock = len(late) == 1
		return err

	default:
		d.announce(timedOut(late, true))
		d.match = d.match.Resign(late...)
		d.finishIfOver(parlorv1.Outcome_TIMED_OUT)
		return nil
	}
}

func timedOut(seats []engines.Seat, forfeited bool) *parlorv1.Event {
	event := &parlorv1.TimedOut{Seats: wire.Seats[int32](seats), Forfeited: forfeited}
	return &parlorv1.Event{Kind: &parlorv1.Event_TimedOut{TimedOut: event}}
}

func deadlineRenewed() *parlorv1.Event {
	return &parlorv1.Event{Kind: &parlorv1.Event_DeadlineRenewed{DeadlineRenewed: &parlorv1.DeadlineRenewed{}}}
}
