// Package scheduler finds the sessions whose wake-up is due, and has the referee handle
// them. It retries what fails, and tracks how long the store has been available.
package scheduler

import (
	"context"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// Lease is how far a claim moves a wake-up ahead. If no step follows, because
	// the work failed or its replica died, it comes round again after this long.
	Lease = 10 * time.Second
	// pollInterval bounds how late we find a wake-up that another replica set.
	pollInterval = time.Second
	// claimBatch is how many wake-ups are handled at once; enough to share syncs.
	claimBatch = 128
)

// Work is what the scheduler asks of the referee.
type Work struct {
	// Handle does what is due in a session.
	Handle func(ctx context.Context, id string) error
	// GiveUp calls off the game of a session whose work keeps failing.
	GiveUp func(ctx context.Context, id string) error
}

// Scheduler is safe for concurrent use. Any number may share a store.
type Scheduler struct {
	Uptime
	store    store.Store
	work     Work
	log      *zap.Logger
	failures failures

	// nextPoll is when the scheduler will next claim wake-ups anyway, in Unix microseconds.
	nextPoll atomic.Int64
	// alarm makes it claim sooner.
	alarm chan struct{}
}

// New returns a scheduler, which does nothing until [Scheduler.Run].
func New(s store.Store, work Work, log *zap.Logger) *Scheduler {
	return &Scheduler{
		Uptime: Uptime{since: time.Now(), heard: time.Now()}, store: s, work: work, log: log,
		failures: failures{byID: make(map[string]*failure)}, alarm: make(chan struct{}, 1),
	}
}

// Committed tells the scheduler that a session has made a step, and of its new wake-up.
func (s *Scheduler) Committed(id string, wake time.Time) {
	s.failures.clear(id)
	if !wake.IsZero() && wake.UnixMicro() < s.nextPoll.Load() {
		select {
		case s.alarm <- struct{}{}:
		default:
		}
	}
}

// Run claims wake-ups until ctx ends.
func (s *Scheduler) Run(ctx context.Context) {
	var handling errgroup.Group
	handling.SetLimit(claimBatch)
	defer handling.Wait() //nolint:errcheck // its functions return nil

	failing := false
	for ctx.Err() == nil {
		now := time.Now()
		// While the claim is under way, a commit that it might miss must sound the alarm.
		sleepUntil := now.Add(pollInterval)
		s.nextPoll.Store(sleepUntil.UnixMicro())

		ids, next, err := s.store.Claim(ctx, now, now.Add(Lease), claimBatch)
		s.Observe(err)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Error("cannot read wake-ups; bots and deadlines wait until the store is back", zap.Error(err))
		}
		if failing = err != nil; !failing && next.Before(sleepUntil) {
			sleepUntil = next
			s.nextPoll.Store(sleepUntil.UnixMicro())
		}
		for _, id := range ids {
			if s.failures.backingOff(id) {
				continue
			}
			handling.Go(func() error {
				s.Do(ctx, id, func() error { return s.work.Handle(ctx, id) })
				return nil
			})
		}

		select {
		case <-time.After(time.Until(sleepUntil)):
		case <-s.alarm:
		case <-ctx.Done():
		}
	}
}
