package workers

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// busyFor is work that takes d, unless it is cancelled.
func busyFor(d time.Duration) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		select {
		case <-time.After(d):
			return "whole", nil
		case <-ctx.Done():
			return "cut short", nil
		}
	}
}

// withFlood runs test while a thousand jobs of a second each want the pool's one worker.
func withFlood(t *testing.T, test func(t *testing.T, p *Pool)) {
	synctest.Test(t, func(t *testing.T) {
		p := New(1)
		ctx, cancel := context.WithCancel(t.Context())
		var flood sync.WaitGroup
		for range 1000 {
			flood.Go(func() {
				_, _ = Do(ctx, p, Job{Kind: "costly", Owner: "greedy", MaxRun: time.Minute}, busyFor(time.Second))
			})
		}
		time.Sleep(time.Second / 2)
		test(t, p)
		cancel()
		flood.Wait()
		demandIdle(t, p.quick)
		demandIdle(t, p.slow)
	})
}

func TestCheapJobWaitsForOneTrialAtMost(t *testing.T) {
	withFlood(t, func(t *testing.T, p *Pool) {
		start := time.Now()
		got, err := Do(t.Context(), p, Job{Kind: "cheap", Owner: "greedy"}, busyFor(time.Millisecond))
		if took := time.Since(start); got != "whole" || err != nil || took > trial+time.Millisecond {
			t.Errorf("got %q, %v after %v", got, err, took)
		}
	})
}

func TestCheapJobOfTheFloodsKindWaitsForTwoTrialsAtMost(t *testing.T) {
	withFlood(t, func(t *testing.T, p *Pool) {
		start := time.Now()
		got, err := Do(t.Context(), p, Job{Kind: "costly", Owner: "modest"}, busyFor(time.Millisecond))
		if took := time.Since(start); got != "whole" || err != nil || took > 2*trial+time.Millisecond {
			t.Errorf("got %q, %v after %v", got, err, took)
		}
	})
}

func TestCostlyJobOfAnotherOwnerWaitsForOneJobAndIsRunWhole(t *testing.T) {
	withFlood(t, func(t *testing.T, p *Pool) {
		start := time.Now()
		got, err := Do(t.Context(), p, Job{Kind: "other", Owner: "modest", MaxRun: time.Minute}, busyFor(time.Second))
		if took := time.Since(start); got != "whole" || err != nil || took > 2*time.Second {
			t.Errorf("got %q, %v after %v", got, err, took)
		}
	})
}

func TestJobThatWaitsTooLongIsToldBusy(t *testing.T) {
	withFlood(t, func(t *testing.T, p *Pool) {
		_, err := Do(t.Context(), p, Job{Kind: "other", Owner: "greedy", MaxWait: 3 * time.Second}, busyFor(time.Second))
		if !errors.Is(err, ErrBusy) {
			t.Errorf("got %v", err)
		}
	})
}

func TestStuckOrPanickingJobFreesItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, job, never := New(1), Job{MaxRun: time.Minute}, make(chan string)
		defer close(never)
		if _, err := Do(t.Context(), p, job, func(context.Context) (string, error) { return <-never, nil }); !errors.Is(err, ErrStuck) {
			t.Errorf("stuck work gave %v", err)
		}
		if _, err := Do(t.Context(), p, job, func(context.Context) (string, error) { panic("oh no") }); err == nil || !strings.Contains(err.Error(), "oh no") {
			t.Errorf("a panic gave %v", err)
		}
		start := time.Now()
		if got, _ := Do(t.Context(), p, job, busyFor(time.Second)); got != "whole" || time.Since(start) != time.Second {
			t.Errorf("the next job gave %q after %v, want it run once and at once", got, time.Since(start))
		}
	})
}
