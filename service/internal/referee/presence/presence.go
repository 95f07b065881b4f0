// Package presence knows who is connected to which session, on any replica. None of it is stored.
package presence

import (
	"context"
	"sync"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// linger is how long someone stays present after their last connection, so that the gap
	// between two long polls, or a reconnection, does not show.
	linger = 10 * time.Second
	// refreshInterval is how often a replica repeats who is connected to it. Those of a dead
	// replica are repeated no more, and so leave by themselves.
	refreshInterval = 2 * time.Second
	// tickInterval is how soon other replicas hear of an arrival, and watchers of a departure.
	tickInterval = 250 * time.Millisecond
)

// Tracker is safe for concurrent use.
type Tracker struct {
	store   store.Store
	changed func(sessionID string)
	// busy is signalled when there is someone to track, so that an unused tracker costs nothing.
	busy chan struct{}

	mu      sync.Mutex
	entries map[store.Presence]*entry
	// news are those who have arrived or left here since the last announcement.
	news []store.Presence
}

// entry is someone who is present.
type entry struct {
	// connections counts their streams and long polls on this server.
	connections int
	// seen is when they were last known to be connected anywhere.
	seen time.Time
}

// New returns a tracker, which calls changed when someone has arrived at a session or has
// left it. Nobody leaves, and no other replica is told anything, until [Tracker.Run].
func New(s store.Store, changed func(sessionID string)) *Tracker {
	return &Tracker{store: s, changed: changed, busy: make(chan struct{}, 1), entries: make(map[store.Presence]*entry)}
}

// Connect notes a connection to this server, until the returned function is called.
func (t *Tracker) Connect(who store.Presence) (disconnect func()) {
	t.note(who, 1)
	return func() { t.note(who, -1) }
}

// Heard notes that someone is connected to another replica.
func (t *Tracker) Heard(who store.Presence) { t.note(who, 0) }

func (t *Tracker) note(who store.Presence, connections int) {
	t.mu.Lock()
	e, known := t.entries[who]
	if !known {
		e = new(entry)
		t.entries[who] = e
	}
	if e.connections, e.seen = e.connections+connections, time.Now(); connections != 0 {
		t.news = append(t.news, who)
	}
	t.mu.Unlock()

	if !known {
		t.changed(who.SessionID)
		select {
		case t.busy <- struct{}{}:
		default:
		}
	}
}

// Has reports whether someone is present.
func (t *Tracker) Has(who store.Presence) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries[who] != nil
}

// Run tells other replicas who is connected here, and forgets those who have left, until ctx ends.
func (t *Tracker) Run(ctx context.Context) {
	for refreshed := time.Now(); ; {
		refresh := time.Since(refreshed) >= refreshInterval
		if refresh {
			refreshed = time.Now()
		}
		news, gone, empty := t.collect(refresh)
		for _, who := range gone {
			t.changed(who.SessionID)
		}
		if len(news) > 0 {
			_ = t.store.Announce(ctx, news) // the next refresh makes up for a failure
		}

		var tick <-chan time.Time
		busy := t.busy
		if !empty {
			tick, busy = time.After(tickInterval), nil
		}
		select {
		case <-tick:
		case <-busy:
		case <-ctx.Done():
			return
		}
	}
}

// collect returns whom to announce, and whom it has forgotten.
func (t *Tracker) collect(refresh bool) (news, gone []store.Presence, empty bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	news, t.news = t.news, nil
	now := time.Now()
	for who, e := range t.entries {
		if e.connections > 0 && refresh {
			news = append(news, who)
		} else if e.connections == 0 && now.Sub(e.seen) >= linger {
			gone = append(gone, who)
			delete(t.entries, who)
		}
	}
	return news, gone, len(t.entries) == 0
}
