// Package workers shares a few cores among jobs whose cost is not known in advance,
// so that a cheap job never waits behind a costly one.
//
// A [Queue] shares workers by the time used. A [Pool] has two of them, called lanes.
// Every job of a pool starts with a short trial in the quick lane.
// One that needs longer moves to the slow lane: at once if that has room,
// and otherwise by being cancelled and run again when its turn comes.
package workers

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/parlor-games/parlor/internal/panics"
)

// trial is long enough for every game's default bot.
const trial = 20 * time.Millisecond

var (
	// ErrBusy says that a job waited for longer than its MaxWait.
	ErrBusy = errors.New("every worker is busy")
	// ErrStuck says that a job ran for longer than its MaxRun.
	ErrStuck = errors.New("the job did not end")
)

// Pool runs jobs. It is safe for concurrent use.
type Pool struct{ quick, slow *Queue }

// New returns a pool with the given number of workers in each lane.
func New(workers int) *Pool { return &Pool{NewQueue(workers), NewQueue(workers)} }

// Waiting counts the jobs that wait for a worker.
func (p *Pool) Waiting() int { return p.quick.waiting() + p.slow.waiting() }

// Job says how a piece of work is to be scheduled.
type Job struct {
	// The quick lane's time is shared among Kinds, and each Kind's share among its Owners.
	// The slow lane's time is shared among Owners.
	Kind, Owner string
	// MaxWait bounds the wait for each lane; 0 is no bound.
	MaxWait time.Duration
	// MaxRun bounds the time in the slow lane. After it the worker is free again,
	// even if the work ignores its context.
	MaxRun time.Duration
	// Budget, unless nil, pays for the time in the slow lane.
	Budget Budget
}

// Budget is someone's allowance of time in the slow lane.
type Budget interface {
	// Check refuses a job that would enter the slow lane, if the allowance is used up.
	Check() error
	// Spend charges the time that a job spent in the slow lane.
	Spend(time.Duration)
}

// Do runs work on the pool. The work may run twice, so it must have no effect but
// its result. A panic in it becomes an error.
func Do[T any](ctx context.Context, p *Pool, job Job, work func(context.Context) (T, error)) (result T, err error) {
	leaveQuick, err := enter(ctx, p.quick, job.MaxWait, job.Kind, job.Owner)
	if err != nil {
		return result, err
	}
	first := start(ctx, work)
	defer first.cancel()
	ended := first.wait(ctx, trial)
	leaveQuick()
	if ended {
		return first.result, first.err
	} else if ctx.Err() != nil {
		return result, ctx.Err()
	}

	if job.Budget != nil {
		if err := job.Budget.Check(); err != nil {
			return result, err
		}
	}
	leaveSlow, atOnce := p.slow.tryEnter(job.Owner)
	if !atOnce {
		first.cancel()
		if leaveSlow, err = enter(ctx, p.slow, job.MaxWait, job.Owner); err != nil {
			return result, err
		}
	}
	defer leaveSlow()
	if job.Budget != nil {
		defer func(entered time.Time) { job.Budget.Spend(time.Since(entered)) }(time.Now())
	}

	// A cancelled trial must end before the rerun starts, so that work that hangs leaks only
	// one goroutine.
	last := first
	if ended = first.wait(ctx, job.MaxRun); ended && !atOnce {
		last = start(ctx, work)
		defer last.cancel()
		ended = last.wait(ctx, job.MaxRun)
	}
	switch {
	case ended:
		return last.result, last.err
	case ctx.Err() != nil:
		return result, ctx.Err()
	default:
		return result, fmt.Errorf("%w within %v", ErrStuck, job.MaxRun)
	}
}

// enter waits for a worker of a lane, for at most maxWait unless that is 0.
func enter(ctx context.Context, lane *Queue, maxWait time.Duration, groups ...string) (leave func(), err error) {
	if maxWait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, maxWait, ErrBusy)
		defer cancel()
	}
	return lane.Enter(ctx, groups...)
}

// run is one run of some work, on a goroutine of its own.
type run[T any] struct {
	cancel context.CancelFunc
	// done is closed once result and err are set.
	done   chan struct{}
	result T
	err    error
}

func start[T any](ctx context.Context, work func(context.Context) (T, error)) *run[T] {
	r := &run[T]{done: make(chan struct{})}
	ctx, r.cancel = context.WithCancel(ctx)
	go func() {
		defer close(r.done)
		r.err = panics.Catch(func() (err error) {
			r.result, err = work(ctx)
			return err
		})
	}()
	return r
}

// wait reports whether the run has ended, after waiting for at most limit or until ctx ends.
func (r *run[T]) wait(ctx context.Context, limit time.Duration) bool {
	select {
	case <-r.done:
	case <-time.After(limit):
	case <-ctx.Done():
	}
	// On a busy machine the timer may have fired too by the time that we look.
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}
