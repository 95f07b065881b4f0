package env

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOwnerOfManyRunsHoldsUpAnotherForOneChunk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, start := NewHost(nil, 2), time.Now()
		work := func(context.Context, int, int) error {
			time.Sleep(time.Second)
			return nil
		}
		var greedy sync.WaitGroup
		for range 100 {
			greedy.Go(func() { _ = h.runChunks(t.Context(), "greedy", 4, 1, work) })
		}
		synctest.Wait()
		if err := h.runChunks(t.Context(), "modest", 1, 1, work); err != nil || time.Since(start) != 2*time.Second {
			t.Errorf("the other owner's run took %v, want the wait for one chunk and its own; %v", time.Since(start), err)
		}
		greedy.Wait()
	})
}

func TestLargeRunUsesEveryWorkerAndLetsASmallOneIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, start := NewHost(nil, 3), time.Now()
		var done atomic.Int64
		work := func(ctx context.Context, from, to int) error {
			time.Sleep(time.Second)
			done.Add(int64(to - from))
			return ctx.Err()
		}
		var large sync.WaitGroup
		large.Go(func() { _ = h.runChunks(t.Context(), "someone", 285, 10, work) })
		synctest.Wait()
		if err := h.runChunks(t.Context(), "someone", 1, 10, work); err != nil || time.Since(start) != 2*time.Second {
			t.Errorf("the small run took %v, want the wait for one chunk and its own; %v", time.Since(start), err)
		}
		large.Wait()
		if done.Load() != 286 || time.Since(start) != 10*time.Second {
			t.Errorf("%d games in 30 chunks took %v on 3 workers", done.Load(), time.Since(start))
		}
	})
}

func TestPanicFailsOneRunAndFreesItsWorker(t *testing.T) {
	h := NewHost(nil, 1)
	for _, count := range []int{1, 100} {
		err := h.runChunks(t.Context(), "someone", count, 10, func(context.Context, int, int) error { panic("a faulty game") })
		if err == nil || !strings.Contains(err.Error(), "a faulty game") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOwnerBesideSlowBotsKeepsHalfItsSpeed(t *testing.T) {
	const roundTrip, quick = 10 * time.Millisecond, time.Millisecond
	taking := func(d time.Duration) func(context.Context, int, int) error {
		return func(context.Context, int, int) error {
			time.Sleep(d)
			return nil
		}
	}
	for _, slow := range []time.Duration{longChunk, time.Second} {
		synctest.Test(t, func(t *testing.T) {
			h := NewHost(nil, 1)
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			defer cancel()
			var greedy sync.WaitGroup
			greedy.Go(func() { _ = h.runChunks(ctx, "greedy", 1e6, 1, taking(slow)) })
			steps := 0
			for ; h.runChunks(ctx, "modest", 10, 1, taking(quick)) == nil; steps++ {
				time.Sleep(roundTrip)
			}
			greedy.Wait()
			if steps < 450 {
				t.Errorf("beside chunks of %v it made %d steps, and alone it makes 1,000", slow, steps)
			}
		})
	}
}
