package session

import (
	"sync"
	"time"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// recentSteps is how far a watcher may lag before it has to read the store: enough
	// for a burst of bots' moves, and little to hold for each watched session.
	recentSteps = 8
	// maxRecentBytes is the size, as stored, of the largest step that is kept.
	// Watchers read a larger one from the store.
	maxRecentBytes = 2 << 10
)

// cache is the newest version of a watched session, shared by its watchers. It
// queues nothing for them. Each has its own cursor into the log, so none can
// overflow a buffer or hold up a player.
type cache struct {
	id       string
	audience audience // joined and left only under caches.mu

	mu    sync.Mutex
	state cacheState
	// stale says that the store may know more than the cache.
	stale bool
	// confirmed is when the cache was last known to be at the newest version.
	confirmed time.Time
}

// cacheState is an immutable snapshot of a cache.
type cacheState struct {
	head *Session
	// recent are the steps that lead up to head, without a gap.
	recent []*storagev1.Step
	// lost is set, and stays set, if the store turns out to lack head, as after a restore.
	lost bool
}

// snapshot returns the cache's state. If that may be stale, only one caller is told so,
// and it must then call advance or markStale.
func (c *cache) snapshot() (state cacheState, stale bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stale, c.stale = c.stale, false
	return c.state, stale
}

// head returns the newest version that the cache has, or nil.
func (c *cache) head() *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state.head
}

// advance moves the cache on to s, given any number of the steps that lead up to it.
// Calls may come out of order, and an old version is ignored.
func (c *cache) advance(s *Session, steps ...*storagev1.Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.confirmed = time.Now()
	head := c.state.head
	if head != nil && s.Version() <= head.Version() {
		return
	}
	if head != nil && head.Version()+len(steps) == s.Version() {
		kept := max(0, min(len(c.state.recent), recentSteps-len(steps)))
		// Appending leaves alone what the watchers see of the same array.
		steps = append(c.state.recent[len(c.state.recent)-kept:], steps...)
	}
	c.state.head, c.state.recent = s, steps
	c.audience.wake()
}

// markStale makes a watcher check the store, unless the cache has reached version already.
// Version 0 always forces the check.
func (c *cache) markStale(version int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version == 0 || c.state.head == nil || c.state.head.Version() < version {
		c.stale = true
		c.audience.wake()
	}
}

// markStaleIfOlder marks the cache stale if it was last confirmed at least age ago.
func (c *cache) markStaleIfOlder(age time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.confirmed) >= age {
		c.stale, c.confirmed = true, time.Now()
	}
}

// caches holds a cache for each session, for as long as it has watchers.
type caches struct {
	mu   sync.RWMutex
	byID map[string]*cache
}

func (cs *caches) join(id string, s *signal) *cache {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.byID[id]
	if c == nil {
		c = &cache{id: id}
		cs.byID[id] = c
	}
	c.audience.place(s, false)
	return c
}

func (cs *caches) leave(c *cache, s *signal) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c.audience.remove(s) && cs.byID[c.id] == c {
		delete(cs.byID, c.id)
	}
}

// discard marks a cache as lost, because the store lacks its steps. Later watchers get a new cache.
func (cs *caches) discard(c *cache) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.byID[c.id] == c {
		delete(cs.byID, c.id)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state.lost = true
	c.audience.wake()
}

func (cs *caches) find(id string) *cache {
	cs.mu.RLock()
	defer cs.mu.RUnlock()
	return cs.byID[id]
}

// newest returns the version of a session that is in memory, or nil. The store
// may have a newer one.
func (cs *caches) newest(id string) *Session {
	c := cs.find(id)
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stale {
		return nil
	}
	return c.state.head
}

// steps returns the steps that lead from the version after to s, if they are in memory.
func (cs *caches) steps(s *Session, after int) ([]*storagev1.Step, bool) {
	c := cs.find(s.id)
	if c == nil {
		return nil, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	first := len(c.state.recent) - (s.Version() - after)
	if c.state.head != s || first < 0 {
		return nil, false
	}
	return c.state.recent[first:], true
}

// publish tells a session's watchers of a step that is on disk. If the step does not
// directly follow the cached version, as when two commits return out of order, the
// watchers read the store instead.
func (cs *caches) publish(d *draft, stepBytes int) {
	c := cs.find(d.id)
	if c == nil {
		return
	}
	switch head := c.head(); {
	case head == nil || !d.follows(head):
		c.markStale(0)
	case stepBytes > maxRecentBytes:
		c.advance(d.Session)
	default:
		c.advance(d.Session, d.step)
	}
}

// wake makes a session's watchers look again, though it has no new step.
func (cs *caches) wake(id string) {
	if c := cs.find(id); c != nil {
		c.audience.wake()
	}
}

// invalidate tells watchers of a change that was made elsewhere, or may have been.
func (cs *caches) invalidate(change store.Change) {
	if change.ID != "" {
		if c := cs.find(change.ID); c != nil {
			c.markStale(change.Version)
		}
		return
	}
	cs.mu.RLock()
	defer cs.mu.RUnlock()
	for _, c := range cs.byID {
		c.markStale(0)
	}
}
