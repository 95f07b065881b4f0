package workers

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"
)

// Queue shares workers among groups of jobs by the time that they use. A free worker goes to
// the waiting group that is furthest behind an equal share, and there to the oldest job.
// Groups may be nested, and then divide their parent's share. It is safe for concurrent use.
type Queue struct {
	size int
	// longJob is 0 unless the queue is paced.
	longJob time.Duration

	mu   sync.Mutex
	root group
	// charged is the moment up to which the groups have been charged.
	charged time.Time
	// wake hands out workers when a group's rest is over.
	wake *time.Timer
}

// NewQueue returns a queue that leaves no worker idle while a job waits.
func NewQueue(workers int) *Queue { return &Queue{size: workers} }

// NewPacedQueue returns a queue for callers that pause between their jobs. A running job
// cannot be interrupted, so a caller with long jobs would take the workers in every pause of the
// others. Here a group whose job ran for over longJob rests until it is back within its share.
// Its groups must not be nested.
func NewPacedQueue(workers int, longJob time.Duration) *Queue {
	return &Queue{size: workers, longJob: longJob}
}

// Enter waits for a worker, to hold until leave is called. It names the job's groups from
// the outermost inwards; all jobs of a queue must name equally many, and at least one.
func (q *Queue) Enter(ctx context.Context, groups ...string) (leave func(), err error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	var t *ticket
	q.update(func() { t = q.root.join(groups) })
	select {
	case <-t.admitted:
		return func() { q.leave(t) }, nil
	case <-ctx.Done():
		q.leave(t)
		return nil, context.Cause(ctx)
	}
}

// tryEnter takes a worker only if it can have one at once.
func (q *Queue) tryEnter(groups ...string) (leave func(), ok bool) {
	var t *ticket
	q.update(func() { t = q.root.join(groups) })
	select {
	case <-t.admitted:
		return func() { q.leave(t) }, true
	default:
		q.leave(t)
		return nil, false
	}
}

// waiting counts the jobs that wait for a worker.
func (q *Queue) waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.root.waiting
}

// leave gives up a ticket's worker, or its place in the queue.
func (q *Queue) leave(t *ticket) {
	q.update(func() {
		if t.started.IsZero() {
			t.group.tickets = slices.DeleteFunc(t.group.tickets, func(other *ticket) bool { return other == t })
			t.group.count(-1, 0)
			return
		}
		t.group.count(0, -1)
		if q.longJob > 0 && q.charged.Sub(t.started) > q.longJob {
			t.group.resting = true
		}
	})
}

// update charges the groups for the time since the last update, makes a change, and hands
// out the free workers.
func (q *Queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	q.root.charge(now.Sub(q.charged), q.size)
	q.charged = now
	change()

	for q.root.running < q.size && q.root.waiting > 0 {
		g := q.root.next()
		if g == nil {
			q.wakeAfterRest()
			return
		}
		t := g.admit()
		t.started = now
		close(t.admitted)
	}
}

// wakeAfterRest updates the queue again at the earliest moment that a rest can be over.
func (q *Queue) wakeAfterRest() {
	least := time.Duration(math.MaxInt64)
	for _, g := range q.root.children {
		if g.waiting > 0 {
			least = min(least, g.excess)
		}
	}
	if q.wake != nil {
		q.wake.Stop()
	}
	q.wake = time.AfterFunc(max(least/time.Duration(q.size), q.longJob), func() { q.update(func() {}) })
}
