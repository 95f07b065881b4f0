package session

import (
	"context"
	"errors"
	"time"

	"github.com/parlor-games/parlor/engines"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/scheduler"
	"github.com/parlor-games/parlor/service/internal/store"
)

// handleWakeUp does whatever is due in a session. The gate enforces the deadline on the way.
func (r *Referee) handleWakeUp(ctx context.Context, id string) error {
	answer, err := r.submit(ctx, change{id: id, decide: func(d *draft, _ engines.Seat) error {
		if due(d.record.ExpireTime, time.Now()) && !d.finished() {
			d.callOffStalled(parlorv1.Outcome_ABANDONED)
		}
		return nil
	}})
	if lacksGame(err) {
		if expired, err := r.expireWithoutGame(ctx, id); expired || err != nil {
			return err
		}
	}
	if err != nil || answer.step != nil {
		return unlessDeleted(err)
	}

	s, now := answer.session, time.Now()
	if s.finished() && due(s.record.ExpireTime, now) {
		if err := r.delete(ctx, id, s.version()); !errors.Is(err, store.ErrConflict) {
			return unlessDeleted(err)
		}
	}
	if !due(s.record.BotTime, now) {
		return nil
	}
	r.offerBotTurn(s, now)

	// A person may be on the clock while the bot waits for a worker. Our claim has moved the
	// wake-up past their deadline, so this server must enforce it with a timer.
	if due(s.record.Deadline, now.Add(scheduler.Lease)) {
		r.running.Go(func() {
			select {
			case <-time.After(time.Until(time.UnixMicro(s.record.Deadline))):
				r.scheduler.Do(ctx, id, func() error { return r.handleWakeUp(ctx, id) })
			case <-ctx.Done():
			}
		})
	}
	return nil
}

// giveUp calls a game off. It bypasses the gate, since enforcing the deadline may be what fails.
func (r *Referee) giveUp(ctx context.Context, id string) error {
	s, err := r.load(ctx, id)
	if err != nil {
		return err
	}
	if s.finished() {
		return errGameOver
	}
	d := s.draft()
	d.callOff(parlorv1.Outcome_ABANDONED)
	return r.commit(d, nil)
}

// unlessDeleted drops the error of a session that has been deleted, and so needs no more work.
func unlessDeleted(err error) error {
	if errors.Is(err, errNoSession) {
		return nil
	}
	return err
}
