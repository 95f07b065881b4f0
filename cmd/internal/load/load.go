// Package load measures Parlor's server under load, beside a Colyseus server that
// plays the same game and a bare server that plays none. It starts every server that it loads,
// on loopback, and checks all that the players receive.
package load

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Workload is games of Connect Four between two people who move at random.
type Workload struct {
	// Path is how they reach Parlor.
	Path Path
	// Games is how many run at once.
	Games int
	// Pause is the time between a move's arrival and the next move.
	Pause time.Duration
	// WarmUp is how long they play before they are measured, for Duration.
	WarmUp, Duration time.Duration
	// Profile, unless empty, is the file for parlord's CPU profile of that time.
	Profile string

	// players gives each table two players and a label. It needs a keyed server, and gRPC.
	players bool
	// sending, unless nil, is told of each move just before it is sent.
	sending func(id string, version int32)
}

// Moves measures the workload on a new server with an empty store.
func (p Parlord) Moves(ctx context.Context, w Workload) (cost Cost, err error) {
	if w.Path == Batch {
		p, w.Games = p.keyed(), 0
	}
	err = p.withFreshServer(ctx, func(s *server) error {
		cost, err = s.run(ctx, w, nil)
		return err
	})
	return cost, err
}

// run plays the workload. It calls observe, unless that is nil, as the measured time begins.
func (s *server) run(ctx context.Context, w Workload, observe func(context.Context) error) (Cost, error) {
	// A game that hangs must fail the run, not merely lower its figures.
	ctx, cancel := withPatience(ctx, w.WarmUp+w.Duration+w.Pause)
	defer cancel()

	var (
		watch stopwatch
		done  atomic.Bool
		spell tally
	)
	group, playing := errgroup.WithContext(ctx)
	if w.Path == Batch {
		group.Go(func() error { return s.playBatches(playing, &done, &watch) })
	}
	for i := range w.Games {
		group.Go(func() error {
			if s.bare {
				return s.playFloor(playing, w, i, &done, &watch)
			}
			return s.withTable(w.Path, func(t *table) error {
				if t.sending = w.sending; w.players {
					if err := t.seat(playing, s, pair(i)); err != nil {
						return err
					}
				}
				return t.playUntil(playing, &done, w.Pause, &watch)
			})
		})
	}
	group.Go(func() error {
		defer done.Store(true)
		if err := sleep(playing, w.WarmUp); err != nil {
			return err
		}
		if w.Profile != "" {
			group.Go(func() error { return s.profile(playing, w.Duration, w.Profile) })
		}
		if observe != nil {
			group.Go(func() error { return observe(playing) })
		}
		return s.meter().measure(&spell, func() ([]time.Duration, error) {
			watch.lap()
			for {
				// On a machine that stalls, go on until there is a move to report.
				err := sleep(playing, w.Duration)
				if latencies := watch.lap(); err != nil || len(latencies) > 0 {
					return latencies, err
				}
			}
		})
	})
	if err := group.Wait(); err != nil {
		return Cost{}, explain(ctx, err)
	}
	return spell.cost()
}

func (t *table) playUntil(ctx context.Context, done *atomic.Bool, pause time.Duration, watch *stopwatch) error {
	return moveUntil(ctx, done, pause, func() error { return t.playOn(ctx, watch) })
}

func moveUntil(ctx context.Context, done *atomic.Bool, pause time.Duration, move func() error) error {
	for !done.Load() {
		if err := move(); err != nil {
			return err
		}
		if pause > 0 {
			// From half to one and a half times, so that the tables do not move in step.
			if err := sleep(ctx, pause/2+rand.N(pause)); err != nil {
				return err
			}
		}
	}
	return nil
}

// playOn makes one move, in a new game if the last is over.
func (t *table) playOn(ctx context.Context, watch *stopwatch) error {
	if t.game == nil || t.game.over() {
		if err := t.begin(ctx); err != nil {
			return err
		}
	}
	latency, err := t.move()
	if err == nil {
		watch.add(latency)
	}
	return err
}

// withPatience bounds work that should take about d. It sets no deadline, since gRPC
// would pass that on, and the server would pay for a timer in every call.
func withPatience(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(d+patience, func() { cancel(errNoAnswer) })
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// explain adds to an error why ctx ended, if it has, which gRPC leaves out.
func explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return errors.Join(context.Cause(ctx), err)
}
