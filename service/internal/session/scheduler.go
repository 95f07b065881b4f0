package session

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/engines"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// lease is how far a claim moves a wake-up ahead. If no step follows, because
	// the work failed or its replica died, it comes round again after this long.
	lease = 10 * time.Second
	// pollInterval bounds how late we find a wake-up that another replica set.
	pollInterval = time.Second
	// claimBatch is how many wake-ups are in hand at once; enough to share syncs.
	claimBatch = 128
)

// alarm lets a commit wake the scheduler for a time earlier than it knows of.
type alarm struct {
	// horizon is when the scheduler will next look anyway, in Unix microseconds.
	horizon atomic.Int64
	ring    chan struct{}
}

func (a *alarm) notice(wake time.Time) {
	if !wake.IsZero() && wake.UnixMicro() < a.horizon.Load() {
		select {
		case a.ring <- struct{}{}:
		default:
		}
	}
}

func (r *Referee) runScheduler(ctx context.Context) {
	var attending errgroup.Group
	attending.SetLimit(claimBatch)
	defer attending.Wait() //nolint:errcheck // its functions return nil

	failing := false
	for ctx.Err() == nil {
		now := time.Now()
		// While the claim is under way, a commit that it might miss must ring.
		sleepUntil := now.Add(pollInterval)
		r.alarm.horizon.Store(sleepUntil.UnixMicro())

		ids, next, err := r.store.Claim(ctx, now, now.Add(lease), claimBatch)
		r.uptime.observe(err)
		if err != nil && !failing && ctx.Err() == nil {
			r.options.Log.Error("cannot read wake-ups; bots and deadlines wait until the store is back", zap.Error(err))
		}
		if failing = err != nil; !failing && next.Before(sleepUntil) {
			sleepUntil = next
			r.alarm.horizon.Store(sleepUntil.UnixMicro())
		}
		for _, id := range ids {
			if r.failures.backingOff(id) {
				continue
			}
			attending.Go(func() error {
				r.unattended(ctx, id, func() error { return r.attend(ctx, id) })
				return nil
			})
		}

		select {
		case <-time.After(time.Until(sleepUntil)):
		case <-r.alarm.ring:
		case <-ctx.Done():
		}
	}
}

// attend does what is due in a session. The gate itself keeps the deadline.
func (r *Referee) attend(ctx context.Context, id string) error {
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
		return err
	}

	s, now := answer.session, time.Now()
	if s.finished() && due(s.record.ExpireTime, now) {
		if err := r.delete(ctx, id, s.version()); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	if !due(s.record.BotTime, now) {
		return nil
	}
	r.offerBotTurn(s, now)

	// A person may be on the clock while the bot waits for a worker. Our claim
	// has moved the wake-up past their deadline, so keeping it falls to us.
	if due(s.record.Deadline, now.Add(lease)) {
		r.running.Go(func() {
			select {
			case <-time.After(time.Until(time.UnixMicro(s.record.Deadline))):
				r.unattended(ctx, id, func() error { return r.attend(ctx, id) })
			case <-ctx.Done():
			}
		})
	}
	return nil
}
