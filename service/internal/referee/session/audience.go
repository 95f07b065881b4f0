package session

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// With more than crowd spectators, the seats hear of a step headStart before them, so that
// the seats' frames do not queue behind a thousand others.
const (
	crowd     = 32
	headStart = 2 * time.Millisecond
)

// signal tells one watcher that it may have news. Signals that it has not taken merge into one.
type signal struct {
	raised chan struct{}
	// muted is set while the watcher is going to look anyway.
	muted atomic.Bool
	// index is its place in its audience, whose lock guards it.
	index int
}

func newSignal() *signal { return &signal{raised: make(chan struct{}, 1)} }

func (s *signal) raise() {
	select {
	case s.raised <- struct{}{}:
	default:
	}
}

func (s *signal) raiseUnlessMuted() {
	if !s.muted.Load() {
		s.raise()
	}
}

// reset must come before the watcher looks, so that it either sees a change or is told of it.
func (s *signal) reset() {
	s.muted.Store(false)
	select {
	case <-s.raised:
	default:
	}
}

// signals is a set from which a member leaves in constant time. Most have one or two members,
// for which a map would take several times the memory.
type signals []*signal

func (set *signals) add(s *signal) { s.index, *set = len(*set), append(*set, s) }

// remove does nothing if s is no member.
func (set *signals) remove(s *signal) {
	if members, last := *set, len(*set)-1; s.index <= last && members[s.index] == s {
		members[last].index, members[s.index] = s.index, members[last]
		*set = slices.Delete(members, last, last+1)
	}
}

// audience has the signals of one session's watchers.
type audience struct {
	mu                sync.Mutex
	seats, spectators signals
}

// place adds a signal, or moves it between the seats and the spectators.
func (a *audience) place(s *signal, seated bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seats.remove(s)
	a.spectators.remove(s)
	if seated {
		a.seats.add(s)
	} else {
		a.spectators.add(s)
	}
}

// remove takes a signal out, and reports whether it was the last.
func (a *audience) remove(s *signal) (empty bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seats.remove(s)
	a.spectators.remove(s)
	return len(a.seats)+len(a.spectators) == 0
}

func (a *audience) size() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.seats) + len(a.spectators)
}

// wake raises every signal, and never waits for a watcher.
func (a *audience) wake() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, s := range a.seats {
		s.raiseUnlessMuted()
	}
	if len(a.spectators) > crowd {
		time.AfterFunc(headStart, a.wakeCrowd)
		return
	}
	for _, s := range a.spectators {
		s.raiseUnlessMuted()
	}
}

// wakeCrowd works on a copy, so that the next move does not wait for the lock.
func (a *audience) wakeCrowd() {
	a.mu.Lock()
	spectators := slices.Clone(a.spectators)
	a.mu.Unlock()
	for _, s := range spectators {
		s.raiseUnlessMuted()
	}
}
