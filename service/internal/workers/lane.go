package workers

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// lane is a set of workers that groups of jobs share fairly. A job first takes one of its
// group's slots, of which there is one for each worker, and only then joins the common
// queue. So no group has more jobs in that queue than there are workers. A job may name
// several nested groups, innermost first, and takes a slot of each in turn.
type lane struct {
	size    int64
	workers *semaphore.Weighted
	waiting atomic.Int64

	mu     sync.Mutex
	groups map[string]*group
}

type group struct {
	places *semaphore.Weighted
	// jobs counts those that wait or run. The group is forgotten at 0.
	jobs int
}

func newLane(size int) *lane {
	return &lane{size: int64(size), workers: semaphore.NewWeighted(int64(size)), groups: make(map[string]*group)}
}

// enter waits for a worker, to hold until leave is called.
func (l *lane) enter(ctx context.Context, maxWait time.Duration, groups ...string) (leave func(), err error) {
	if maxWait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, maxWait, ErrBusy)
		defer cancel()
	}
	l.waiting.Add(1)
	defer l.waiting.Add(-1)
	if leave, ok := l.take(groups, func(s *semaphore.Weighted) bool { return s.Acquire(ctx, 1) == nil }); ok {
		return leave, nil
	}
	return nil, context.Cause(ctx)
}

// tryEnter takes a worker only if one is free and no job waits for it.
func (l *lane) tryEnter(groups ...string) (leave func(), ok bool) {
	return l.take(groups, func(s *semaphore.Weighted) bool { return s.TryAcquire(1) })
}

func (l *lane) take(groups []string, acquire func(*semaphore.Weighted) bool) (leave func(), ok bool) {
	if len(groups) == 0 {
		return func() { l.workers.Release(1) }, acquire(l.workers)
	}
	name := groups[0]
	g := l.count(name, +1)
	if acquire(g.places) {
		if leaveOuter, ok := l.take(groups[1:], acquire); ok {
			return func() {
				leaveOuter()
				g.places.Release(1)
				l.count(name, -1)
			}, true
		}
		g.places.Release(1)
	}
	l.count(name, -1)
	return nil, false
}

// count changes the number of a group's jobs, and returns the group.
func (l *lane) count(name string, change int) *group {
	l.mu.Lock()
	defer l.mu.Unlock()
	g := l.groups[name]
	if g == nil {
		g = &group{places: semaphore.NewWeighted(l.size)}
		l.groups[name] = g
	}
	if g.jobs += change; g.jobs == 0 {
		delete(l.groups, name)
	}
	return g
}
