package session

import (
	"context"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/referee/scheduler"
)

// wakeUp does whatever is due in a session.
func (r *Referee) wakeUp(ctx context.Context, id string) {
	r.attempt(ctx, id, func() error { return r.doWhatIsDue(ctx, id) })
}

func (r *Referee) doWhatIsDue(ctx context.Context, id string) error {
	b, err := r.loadBare(ctx, id)
	if err != nil {
		return err
	}
	now, record := time.Now(), b.record
	switch late := due(record.Deadline, now); {
	case due(record.ExpireTime, now) && (!late || isFailing(&b.stored)):
		return r.expire(ctx, b)
	case !late && !due(record.BotTime, now):
		// Today's settings give the session longer than those that set the wake-up.
		b.stored.WakeTime = earliest(record.Deadline, record.BotTime, record.ExpireTime)
		return r.reindex(ctx, b.stored)
	}

	s, err := r.resume(id, record)
	if err != nil {
		return err
	}
	// The gate enforces the deadline on the way.
	answer, err := r.gate(ctx, s, change{id: id, arrival: now, decide: func(*draft, engines.Seat) error { return nil }})
	if err != nil || answer.session != s {
		return err
	}
	r.offerBotTurn(s, now)

	// A person may be on the clock while the bot waits for a worker. Our claim has moved the
	// wake-up past their deadline, so this server must enforce it with a timer.
	if due(record.Deadline, now.Add(scheduler.Lease)) {
		r.running.Go(func() {
			select {
			case <-time.After(time.Until(time.UnixMicro(record.Deadline))):
				r.wakeUp(ctx, id)
			case <-ctx.Done():
			}
		})
	}
	return nil
}

// earliest returns the first of the stored times that are set; zero if none is.
func earliest(times ...int64) (wake time.Time) {
	for _, micros := range times {
		if t := time.UnixMicro(micros); micros != 0 && (wake.IsZero() || t.Before(wake)) {
			wake = t
		}
	}
	return wake
}

// due reports whether a stored time is set and has come.
func due(micros int64, now time.Time) bool { return micros != 0 && micros <= now.UnixMicro() }
