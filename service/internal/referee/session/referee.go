// Package session is the referee: it checks every change to a session, stores it
// as one step, and only then tells the caller and the watchers.
//
// One move goes from [Referee.Act] through the gate (gate.go), which drafts a step
// (draft.go), commits it to the store, and publishes it to the session's cache
// (cache.go), where each [Watcher] finds it. Whatever happens without a caller is a
// wake-up time stored with the session (wakeup.go).
package session

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/gamename"
	"github.com/parlor-games/parlor/service/internal/base/lru"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/workers"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/presence"
	"github.com/parlor-games/parlor/service/internal/referee/scheduler"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Options are a referee's settings.
type Options struct {
	Library *library.Library
	Store   store.Store
	Log     *zap.Logger

	// WaitingExpiry and ActiveExpiry are how long a session may go without a step
	// before it is abandoned, and Retention how long a finished one is kept. Zero
	// is for ever.
	WaitingExpiry, ActiveExpiry, Retention time.Duration
	// BotPace is the least time between moves once no person is playing.
	BotPace time.Duration
	// BotWorkers is how many bots may think at length at once.
	BotWorkers int
	// FeedChanged is called after a session that is in the feed may have changed, here or
	// on another replica. It must not block.
	FeedChanged func()
	// MaxSteps is the version at which a game is called off.
	MaxSteps int
}

// Referee runs sessions. What it keeps in memory for those that nobody watches is
// bounded, and any number of referees may share a store.
type Referee struct {
	options   Options
	library   *library.Library
	mended    *lru.Cache[mending]
	store     store.Store
	caches    caches
	presence  *presence.Tracker
	scheduler *scheduler.Scheduler
	uptime    *scheduler.Uptime
	bots      bots
	written   writeCache

	// running is all that Run has started.
	running   sync.WaitGroup
	committed atomic.Int64
}

// New returns a referee. Nothing happens without a caller until [Referee.Run].
func New(options Options) *Referee {
	r := &Referee{
		options: options,
		library: options.Library,
		mended:  lru.New[mending](maxMendedBytes),
		store:   options.Store,
		caches:  caches{byID: make(map[string]*cache)},
		bots:    bots{pool: workers.New(options.BotWorkers), bySession: make(map[string]*botTurn), perKind: make(map[string]int)},
		written: newWriteCache(),
	}
	shared, _ := options.Store.(store.Shared)
	r.presence = presence.New(options.Store, r.caches.wake)
	r.uptime = scheduler.NewUptime(shared)
	r.scheduler = scheduler.New(options.Store, r.uptime, r.wakeUp, options.Log)
	return r
}

// Run moves bots, enforces deadlines and listens for other replicas' writes until ctx ends.
func (r *Referee) Run(ctx context.Context) {
	r.running.Go(func() { r.store.Listen(ctx, r.hear) })
	r.running.Go(func() { r.presence.Run(ctx) })
	r.running.Go(func() { r.uptime.Run(ctx) })
	r.bots.start(ctx)
	r.scheduler.Run(ctx)
	r.bots.stop()
	r.running.Wait()
}

func (r *Referee) hear(change store.Change) {
	if change.Holder != "" {
		r.presence.Heard(store.Presence{SessionID: change.ID, Holder: change.Holder})
	} else {
		r.invalidate(change)
	}
}

// invalidate tells the caches and the feed of a change that did not come through a draft.
func (r *Referee) invalidate(change store.Change) {
	r.caches.invalidate(change)
	r.written.byID.Remove(change.ID)
	r.options.FeedChanged()
}

// StepsCommitted counts the steps that this referee has stored.
func (r *Referee) StepsCommitted() int64 { return r.committed.Load() }

// BotsQueued counts the sessions whose bot is waiting for a worker.
func (r *Referee) BotsQueued() int { return r.bots.pool.Waiting() }

// FindGame returns the id of the game that name refers to, or "" if name is empty.
func (r *Referee) FindGame(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	for _, game := range r.library.Games() {
		if id := game.Info().ID; gamename.Means(name, id) {
			return id, nil
		}
	}
	return "", refusal.Invalid("game", "is unknown: there is no game %.64q; the games are %s", name, r.gameNames(strings.Clone))
}
