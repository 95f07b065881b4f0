package session

import (
	"maps"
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

// audience has the signals of one session's watchers.
type audience struct {
	mu                sync.Mutex
	seats, spectators map[*signal]struct{}
}

// place adds a signal, or moves it between the seats and the spectators.
func (a *audience) place(s *signal, seated bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	from, to := &a.seats, &a.spectators
	if seated {
		from, to = to, from
	}
	if *to == nil {
		*to = make(map[*signal]struct{})
	}
	delete(*from, s)
	(*to)[s] = struct{}{}
}

// remove takes a signal out, and reports whether it was the last.
func (a *audience) remove(s *signal) (empty bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.seats, s)
	delete(a.spectators, s)
	return len(a.seats)+len(a.spectators) == 0
}

// wake raises every signal, and never waits for a watcher.
func (a *audience) wake() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for s := range a.seats {
		s.raiseUnlessMuted()
	}
	if len(a.spectators) > crowd {
		time.AfterFunc(headStart, a.wakeCrowd)
		return
	}
	for s := range a.spectators {
		s.raiseUnlessMuted()
	}
}

// wakeCrowd works on a copy, so that the next move does not wait for the lock.
func (a *audience) wakeCrowd() {
	a.mu.Lock()
	spectators := slices.Collect(maps.Keys(a.spectators))
	a.mu.Unlock()
	for _, s := range spectators {
		s.raiseUnlessMuted()
	}
}
