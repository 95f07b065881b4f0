package pebble

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// recentLocks is how many idle locks are kept for the data that they cache: about 3 MB, and
// up to 5 KiB more for each long session's [requestFilter].
const recentLocks = 8192

// locks holds a lock for each session that is in use. Unlike a fixed set of stripes,
// it never makes one session wait for another's sync.
//
// A session has at most one lock, in use or recent, and every write goes through it. So
// what a lock caches is never stale.
type locks struct {
	mu     sync.Mutex
	inUse  map[string]*lock
	recent *simplelru.LRU[string, *lock]
}

func newLocks() *locks {
	recent, _ := simplelru.NewLRU[string, *lock](recentLocks, nil) // only a size below 1 fails
	return &locks{inUse: map[string]*lock{}, recent: recent}
}

// lock guards reads and writes of one session. It also caches enough for most commits to
// check their conditions without a read.
type lock struct {
	id    string
	users int // the holder and those who wait; guarded by locks.mu

	mu sync.Mutex
	// head is the record without its Data; zero if it is absent or not read yet.
	head     storedRecord
	requests requestFilter
}

func (ls *locks) acquire(id string) *lock {
	ls.mu.Lock()
	l := ls.inUse[id]
	if l == nil {
		if l, _ = ls.recent.Peek(id); l == nil {
			// The id may be part of a longer string, which should not be kept alive.
			l = &lock{id: strings.Clone(id)}
		}
		ls.inUse[l.id] = l
	}
	l.users++
	ls.mu.Unlock()

	l.mu.Lock()
	return l
}

func (ls *locks) release(l *lock) {
	l.mu.Unlock()

	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l.users--; l.users == 0 {
		delete(ls.inUse, l.id)
		if l.head.Version > 0 {
			ls.recent.Add(l.id, l)
		}
	}
}

func (l *lock) remember(record storedRecord) {
	record.ID, record.Data = l.id, nil
	if slices.Equal(record.Tags, l.head.Tags) {
		record.Tags = l.head.Tags
	} else {
		record.Tags = slices.Clone(record.Tags) // the caller may change its own
	}
	l.head = record
}
