package lab

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"
)

// addWorkersFlag gives cmd the flag that sizes the pool of [runInOrder].
func addWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVar(workers, "workers", runtime.GOMAXPROCS(0), "how many cores to use")
}

// runInOrder runs the jobs 0 to jobs-1 on a pool of workers, and hands their
// results to collect one at a time, in the order of the jobs. What is collected
// therefore does not depend on the number of workers, and a run that ends early
// has collected its first jobs rather than its quickest.
//
// It stops at the first error of a job, or when ctx ends, and returns that error.
func runInOrder[T any](ctx context.Context, workers, jobs int, job func(ctx context.Context, i int) (T, error), collect func(T)) error {
	if workers < 1 {
		return fmt.Errorf("--workers is %d; it must be at least 1", workers)
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	var (
		started   atomic.Int64
		mu        sync.Mutex    // guards what follows, and calls of collect
		early     = map[int]T{} // results that wait for those of earlier jobs
		collected int
	)
	deliver := func(i int, result T) {
		mu.Lock()
		defer mu.Unlock()
		early[i] = result
		for next, ok := early[collected]; ok; next, ok = early[collected] {
			delete(early, collected)
			collected++
			collect(next)
		}
	}

	var pool sync.WaitGroup
	for range min(workers, jobs) {
		pool.Go(func() {
			// With a thread to itself, a job can be timed by cputime.Thread.
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			for running.Err() == nil {
				i := int(started.Add(1) - 1)
				if i >= jobs {
					return
				}
				result, err := job(running, i)
				if err != nil {
					stop(err)
					return
				}
				deliver(i, result)
			}
		})
	}
	pool.Wait()

	switch {
	case collected == jobs:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return context.Cause(running)
	}
}
