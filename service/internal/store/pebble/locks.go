package pebble

import "sync"

// locks holds a lock for each session that is in use, and nothing for the others.
// Unlike a fixed set of stripes, it never makes one session wait for another's sync.
type locks struct {
	mu    sync.Mutex
	inUse map[string]*lock
	spare sync.Pool
}

// lock is the right to read and write one session.
type lock struct {
	mu    sync.Mutex
	id    string
	users int // the holder and those who wait; guarded by locks.mu

	// The holder builds keys and values here, so that a commit allocates none.
	key, value []byte
}

func (ls *locks) acquire(id string) *lock {
	ls.mu.Lock()
	l := ls.inUse[id]
	if l == nil {
		if l, _ = ls.spare.Get().(*lock); l == nil {
			l = &lock{key: make([]byte, 0, 160)}
		}
		if ls.inUse == nil {
			ls.inUse = map[string]*lock{}
		}
		l.id, ls.inUse[id] = id, l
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
		ls.spare.Put(l)
	}
}
