package session

import (
	"context"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// maxOverdue is the longest that a running server takes to notice a deadline.
// Beyond it the server was away, and the players could not have moved.
const maxOverdue = 5 * time.Second

// timeOut drafts the step for a deadline that has passed.
func (d *draft) timeOut(ctx context.Context, now time.Time) error {
	late := d.peopleToAct()
	switch {
	case now.Sub(time.UnixMicro(d.record.Deadline)) > maxOverdue:
		d.announce(&parlorv1.Event{Kind: &parlorv1.Event_DeadlineRenewed{DeadlineRenewed: &parlorv1.DeadlineRenewed{}}})
		d.renewClock = true
		return nil

	case d.record.Terms.OnTimeout == parlorv1.Session_AUTOPLAY:
		seat := late[0]
		action, _, err := d.match.Think(ctx, engines.BotSeat{Seat: seat, Bot: engines.RandomBot})
		if err != nil {
			return err
		}
		d.announce(timedOut(late[:1], false))
		d.step.Autoplayed = true
		err = d.play(seat, action)
		// A step holds one action, so the deadline stands until each late seat has had its own.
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
