package session

import (
	"context"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// maxOverdue is the longest that a running server takes to notice a deadline. A longer
	// delay means that the server that had claimed the deadline died.
	maxOverdue = 5 * time.Second
	// reconnectTime is how long players need after an outage to send their move again.
	reconnectTime = 5 * time.Second
)

// enforceDeadline commits the steps that a missed deadline causes, if any, and returns the
// session after them.
func (r *Referee) enforceDeadline(ctx context.Context, s *session) (*session, error) {
	for now := time.Now(); due(s.record.Deadline, now); {
		d := s.draft()
		if r.lostToOutage(s, now) {
			d.announce(&parlorv1.Event{Kind: &parlorv1.Event_DeadlineRenewed{DeadlineRenewed: &parlorv1.DeadlineRenewed{}}})
			d.renewClock = true
		} else if err := d.timeOut(ctx); err != nil {
			return nil, err
		}
		if err := r.commit(d, nil); err != nil {
			return nil, err
		}
		s = &d.session
	}
	return s, nil
}

// lostToOutage reports whether an outage may have kept the players from meeting the deadline.
func (r *Referee) lostToOutage(s *session, now time.Time) bool {
	deadline := time.UnixMicro(s.record.Deadline)
	lastChance := deadline.Add(-min(reconnectTime, time.Duration(s.record.Terms.TurnLimit)*time.Microsecond))
	return now.Sub(deadline) > maxOverdue || !r.scheduler.UnbrokenSince(lastChance)
}

// timeOut drafts the step for a deadline that the players have missed.
func (d *draft) timeOut(ctx context.Context) error {
	late := d.peopleToAct()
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
