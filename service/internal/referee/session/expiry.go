package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/parlor-games/parlor/internal/panics"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/scheduler"
)

// maxExpiryOverdue is the longest that a running server takes to notice an expiry, of which
// thousands may come at once. A longer delay means that the session was not being served,
// as when it has been restored from a backup.
const maxExpiryOverdue = time.Minute

// expiry returns when a session whose newest step has this time is abandoned or, once
// finished, deleted; 0 for never.
func (o *Options) expiry(record *storagev1.Session, stepTime int64) int64 {
	life := o.ActiveExpiry
	switch record.Status {
	case parlorv1.Session_WAITING:
		life = cmp.Or(time.Duration(record.Terms.WaitLimit)*time.Microsecond, o.WaitingExpiry)
	case parlorv1.Session_FINISHED:
		life = o.Retention
	}
	// Expiry counts from the deadline, since a player who still has time has not abandoned the game.
	end := time.UnixMicro(max(stepTime, record.Deadline)).Add(life)
	switch {
	case life == 0:
		return 0
	case life < time.Hour:
		return end.UnixMicro()
	default:
		// In whole minutes, so that most moves need not update the store's index of wake-ups.
		return end.Truncate(time.Minute).Add(time.Minute).UnixMicro()
	}
}

// todaysExpiry is the later of a record's own expiry and the one that today's settings
// give. So a change of settings may keep a session longer, and never ends one sooner than
// its players were told.
func (o *Options) todaysExpiry(record *storagev1.Session, stepTime int64) int64 {
	today := o.expiry(record, stepTime)
	if today == 0 || record.ExpireTime == 0 {
		return 0
	}
	return max(today, record.ExpireTime)
}

// expire deletes, abandons or fills a session whose time has come. If it came while nobody could
// play, the session gets its time anew.
func (r *Referee) expire(ctx context.Context, b *bare) error {
	record := b.record
	if record.Status == parlorv1.Session_FINISHED {
		return r.delete(ctx, b.stored.ID, b.stored.Version)
	}
	expiry := time.UnixMicro(record.ExpireTime)
	interrupted, err := r.uptime.Interrupted(ctx, scheduler.Turn{Session: b.stored.ID, Start: time.UnixMicro(record.UpdateTime), Deadline: expiry})
	if err != nil {
		return err
	}
	now := time.Now()
	if interrupted || now.Sub(expiry) > maxExpiryOverdue {
		record.Renewals++
		renewClocks(record, now.UnixMicro())
		return r.commitBare(b, now, deadlineRenewed())
	}

	if err := panics.Catch(func() error { return r.expireWithGame(b) }); !isFault(ctx, err) {
		return err
	}
	// Without the game there are no scores.
	record.Outcome = &parlorv1.Outcome{Reason: parlorv1.Outcome_ABANDONED}
	for i, seat := range record.Seats {
		seat.ClockStart, seat.Deadline = 0, 0
		result := &parlorv1.SeatResult{Seat: int32(i + 1), Result: parlorv1.SeatResult_NONE}
		if slices.Contains(record.Resigned, result.Seat) {
			result.Result = parlorv1.SeatResult_LOSS
		}
		record.Outcome.Results = append(record.Outcome.Results, result)
	}
	record.Status, record.CalledOff = parlorv1.Session_FINISHED, true
	record.Deadline, record.BotTime, record.Renewals, record.ToAct = 0, 0, 0, nil
	return r.commitBare(b, now, finished(record.Outcome))
}

func (r *Referee) expireWithGame(b *bare) error {
	s, err := r.resume(b.stored.ID, b.record)
	if err != nil {
		return err
	}
	d := s.draft()
	switch absent := s.absentees(s.toAct()); {
	case s.waiting() && s.record.Terms.FillBot != "" && slices.ContainsFunc(s.record.Seats, (*storagev1.Seat).GetReady):
		d.fillWithBots()
	case isFailing(&b.stored) || slices.ContainsFunc(s.toAct(), s.automatic): // the game or its bot is at fault
		d.abandon()
	case len(absent) > 0:
		d.abandon(absent...)
	default:
		d.callOffStalled(parlorv1.Outcome_ABANDONED)
	}
	return r.commit(d, nil)
}
