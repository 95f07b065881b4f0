package session

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// recentSteps is how far a watcher may lag before it has to read the store: enough
	// for a burst of bots' moves, and little to hold for each watched session.
	recentSteps = 8
	// With more than crowd watchers, the seats hear of a step headStart before the
	// spectators, so that their frames do not queue behind a thousand others.
	crowd     = 32
	headStart = 2 * time.Millisecond
)

// feed is the newest version of a watched session, shared by its watchers. It
// queues nothing for them. Each has its own cursor into the log, so none can
// overflow a buffer or hold up a player.
type feed struct {
	id       string
	watchers atomic.Int32 // changed only under feeds.mu

	mu    sync.Mutex
	state feedState
	// stale says that the store may know more than the feed.
	stale bool
	// confirmed is when the feed was last known to be at the newest version.
	confirmed time.Time
}

// feedState is a moment of a feed; none of it changes afterwards.
type feedState struct {
	head *session
	// recent are the steps that lead up to head, without a gap.
	recent []*storagev1.Step
	// lost is set for good once the store turns out to lack head.
	lost bool
	// changed and changedForSpectators are closed when the moment has passed.
	changed, changedForSpectators chan struct{}
}

func (s *feedState) renew() {
	s.changed, s.changedForSpectators = make(chan struct{}), make(chan struct{})
}

// look returns the feed's state. If that may be stale it says so to one caller
// alone, who must then call advance or markStale.
func (f *feed) look() (state feedState, stale bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	stale, f.stale = f.stale, false
	return f.state, stale
}

// head returns the newest version that the feed has, or nil.
func (f *feed) head() *session {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state.head
}

// advance moves the feed on to s, given any number of the steps that lead up to it.
// Calls may come out of order, and an old version is ignored.
func (f *feed) advance(s *session, steps ...*storagev1.Step) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.confirmed = time.Now()
	head := f.state.head
	if head != nil && s.version() <= head.version() {
		return
	}
	if head != nil && head.version()+len(steps) == s.version() {
		kept := max(0, min(len(f.state.recent), recentSteps-len(steps)))
		steps = slices.Concat(f.state.recent[len(f.state.recent)-kept:], steps)
	}
	f.state.head, f.state.recent = s, steps
	f.signal()
}

// markStale has a watcher check the store, unless the feed has reached version already.
// Version 0 is never reached.
func (f *feed) markStale(version int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if version == 0 || f.state.head == nil || f.state.head.version() < version {
		f.stale = true
		f.signal()
	}
}

// markStaleIfOlder has the next watcher to look check the store, if none has for a while.
func (f *feed) markStaleIfOlder(age time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.confirmed) >= age {
		f.stale, f.confirmed = true, time.Now()
	}
}

func (f *feed) signal() {
	close(f.state.changed)
	if spectators := f.state.changedForSpectators; f.watchers.Load() > crowd {
		time.AfterFunc(headStart, func() { close(spectators) })
	} else {
		close(spectators)
	}
	f.state.renew()
}

// feeds holds a feed for each session, for as long as it has watchers.
type feeds struct {
	mu   sync.RWMutex
	byID map[string]*feed
}

func (fs *feeds) join(id string) *feed {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byID[id]
	if f == nil {
		f = &feed{id: id}
		f.state.renew()
		fs.byID[id] = f
	}
	f.watchers.Add(1)
	return f
}

func (fs *feeds) leave(f *feed) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f.watchers.Add(-1) == 0 && fs.byID[f.id] == f {
		delete(fs.byID, f.id)
	}
}

// discard ends a feed whose steps the store lacks. Later watchers get a new one.
func (fs *feeds) discard(f *feed) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if fs.byID[f.id] == f {
		delete(fs.byID, f.id)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.lost = true
	f.signal()
}

func (fs *feeds) find(id string) *feed {
	fs.mu.RLock()
	defer fs.mu.RUnlock()
	return fs.byID[id]
}

// cached returns the version of a session that is in memory, or nil. The store
// may have a newer one.
func (fs *feeds) cached(id string) *session {
	f := fs.find(id)
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stale {
		return nil
	}
	return f.state.head
}

// publish tells a session's watchers of a step that is on disk. Unless it follows
// from what they know, as when two commits return out of order, they ask the store.
func (fs *feeds) publish(d *draft) {
	if f := fs.find(d.id); f != nil {
		if head := f.head(); head != nil && d.follows(head) {
			f.advance(&d.session, d.step)
		} else {
			f.markStale(0)
		}
	}
}

// invalidate tells watchers of a change that was made elsewhere, or may have been.
func (fs *feeds) invalidate(change store.Change) {
	if change.ID != "" {
		if f := fs.find(change.ID); f != nil {
			f.markStale(change.Version)
		}
		return
	}
	fs.mu.RLock()
	defer fs.mu.RUnlock()
	for _, f := range fs.byID {
		f.markStale(0)
	}
}
