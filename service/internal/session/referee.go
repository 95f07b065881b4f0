// Package session is the referee: it admits every change to a session, stores it
// as one step, and only then tells the caller and the watchers.
//
// One move goes from [Referee.Act] through the gate (gate.go), which drafts a step
// (draft.go), commits it to the store, and publishes it to the session's feed
// (feed.go), where each [Watcher] finds it. Whatever happens without a caller is a
// wake-up time stored with the session (scheduler.go).
package session

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Options are a referee's settings.
type Options struct {
	Games []*engines.Game
	Store store.Store
	Log   *zap.Logger

	// WaitingExpiry and ActiveExpiry are how long a session may go without a step
	// before it is abandoned, and Retention how long a finished one is kept. Zero
	// is for ever.
	WaitingExpiry, ActiveExpiry, Retention time.Duration
	// BotPace is the least time between moves once no person is playing.
	BotPace time.Duration
	// BotWorkers is how many bots may think at once.
	BotWorkers int
	// MaxSteps is the version at which a game is called off.
	MaxSteps int
}

// Referee runs sessions. It keeps nothing in memory for one that nobody watches,
// and any number of referees may share a store.
type Referee struct {
	options Options
	games   map[string]*engines.Game
	store   store.Store
	feeds   feeds
	alarm   alarm
	bots    *bots

	// running is all that Run has started.
	running   sync.WaitGroup
	committed atomic.Int64
}

// New returns a referee. Nothing happens without a caller until [Referee.Run].
func New(options Options) *Referee {
	r := &Referee{
		options: options,
		games:   make(map[string]*engines.Game),
		store:   options.Store,
		feeds:   feeds{byID: make(map[string]*feed)},
		alarm:   alarm{ring: make(chan struct{}, 1)},
		bots:    newBots(options.BotWorkers),
	}
	for _, game := range options.Games {
		r.games[game.Info().ID] = game
	}
	return r
}

// Run moves bots, keeps deadlines and follows other replicas until ctx ends.
func (r *Referee) Run(ctx context.Context) {
	r.running.Go(func() { r.store.Listen(ctx, r.feeds.nudge) })
	r.running.Go(func() { r.runBots(ctx) })
	r.running.Go(func() { r.runScheduler(ctx) })
	r.running.Wait()
}

// StepsCommitted counts the steps that this referee has stored.
func (r *Referee) StepsCommitted() int64 { return r.committed.Load() }

// BotsQueued counts the sessions whose bot is waiting for a worker.
func (r *Referee) BotsQueued() int {
	return len(r.bots.withPeople.turns) + len(r.bots.alone.turns) + int(r.bots.waiting.Load())
}

// unattended does work that has no caller to report to. What fails is tried again
// when the session's wake-up comes round, and a panic in a game fails that alone.
func (r *Referee) unattended(ctx context.Context, id string, work func(context.Context, string) error) {
	fail := func(err error) {
		r.options.Log.Error("a wake-up failed and will be retried", zap.String("session", id), zap.Error(err))
	}
	defer func() {
		if cause := recover(); cause != nil {
			fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	if err := work(ctx, id); err != nil && !errors.Is(err, errNoSession) && ctx.Err() == nil {
		fail(err)
	}
}
