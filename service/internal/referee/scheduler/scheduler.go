// Package scheduler finds the sessions whose wake-up is due, and has the referee handle
// them. It also tracks outages, so that nobody is punished for one.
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
	// its replica died, it comes round again after this long.
	Lease = 10 * time.Second
	// pollInterval bounds how late we find a wake-up that another replica set.
	pollInterval = time.Second
	// claimBatch is how many wake-ups are handled at once; enough to share syncs.
	claimBatch = 128
)

// Scheduler is safe for concurrent use. Any number may share a store.
type Scheduler struct {
	store  store.Store
	uptime *Uptime
	handle func(ctx context.Context, id string)
	log    *zap.Logger

	// nextPoll is when the scheduler will next claim wake-ups anyway, in Unix microseconds.
	nextPoll atomic.Int64
	// alarm makes it claim sooner.
	alarm chan struct{}
}

// New returns a scheduler that calls handle for each session whose wake-up is due. It does
// nothing until [Scheduler.Run].
func New(s store.Store, uptime *Uptime, handle func(ctx context.Context, id string), log *zap.Logger) *Scheduler {
	return &Scheduler{store: s, uptime: uptime, handle: handle, log: log, alarm: make(chan struct{}, 1)}
}

// Expect tells the scheduler of a wake-up that has just been stored.
func (s *Scheduler) Expect(wake time.Time) {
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
		s.uptime.Observe(ctx, now, err)
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Error("cannot read wake-ups; bots and deadlines wait until the store is back", zap.Error(err))
		}
		if failing = err != nil; !failing && next.Before(sleepUntil) {
			sleepUntil = next
			s.nextPoll.Store(sleepUntil.UnixMicro())
		}
		for _, id := range ids {
			handling.Go(func() error {
				s.handle(ctx, id)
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
