package workers

import (
	"context"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// caller keeps some jobs of one length in a queue, with a pause after each.
type caller struct {
	groups      []string
	jobs        int
	each, pause time.Duration
	// from is when it begins.
	from time.Duration
	// want is its part of the workers' time in the second of two minutes.
	want float64
}

func demandShares(t *testing.T, q *Queue, callers ...caller) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		var all sync.WaitGroup
		var mu sync.Mutex
		start, used := time.Now(), make([]time.Duration, len(callers))
		for i, c := range callers {
			for range c.jobs {
				all.Go(func() {
					for time.Sleep(c.from); ; time.Sleep(c.pause) {
						leave, err := q.Enter(ctx, c.groups...)
						if err != nil {
							return
						}
						mu.Lock()
						if time.Since(start) >= time.Minute {
							used[i] += c.each
						}
						mu.Unlock()
						time.Sleep(c.each)
						leave()
					}
				})
			}
		}
		all.Wait()
		for i, c := range callers {
			if got := used[i].Minutes() / float64(q.size); math.Abs(got-c.want) > 0.04 {
				t.Errorf("%v had %.3f of the time, want %.3f", c.groups, got, c.want)
			}
		}
		demandIdle(t, q)
	})
}

func demandIdle(t *testing.T, q *Queue) {
	t.Helper()
	time.Sleep(time.Minute)
	q.update(func() {
		if q.root.hasJobs() || len(q.root.children) > 0 {
			t.Errorf("the idle queue still has %+v", q.root)
		}
	})
}

const short = 10 * time.Millisecond

func TestGroupsGetEqualTimeWhateverTheirJobs(t *testing.T) {
	for _, workers := range []int{1, 3} {
		demandShares(t, NewQueue(workers),
			caller{groups: []string{"long and many"}, jobs: 50, each: time.Second, want: 0.5},
			caller{groups: []string{"short"}, jobs: 4, each: short, want: 0.5})
	}
}

func TestNestedGroupsDivideTheirParentsTime(t *testing.T) {
	demandShares(t, NewQueue(1),
		caller{groups: []string{"a", "long"}, jobs: 9, each: 10 * short, want: 0.25},
		caller{groups: []string{"a", "late"}, jobs: 2, each: short, from: time.Minute, want: 0.25},
		caller{groups: []string{"b", "long"}, jobs: 2, each: 30 * short, want: 0.5})
}

func TestSpareTimeIsNeitherOwedNorSavedUp(t *testing.T) {
	demandShares(t, NewQueue(1),
		caller{groups: []string{"used spare time"}, jobs: 2, each: 10 * short, want: 0.5},
		caller{groups: []string{"left it"}, jobs: 1, each: time.Microsecond, pause: short, want: 0},
		caller{groups: []string{"late"}, jobs: 2, each: 10 * short, from: time.Minute, want: 0.5})
}

// Alone, the caller that pauses would use half of one worker.
func TestPacedQueueLeavesACallerThatPausesItsPartOfTheTime(t *testing.T) {
	greedy := func(name string, want float64) caller {
		return caller{groups: []string{name}, jobs: 9, each: time.Second, want: want}
	}
	pausing := func(want float64) caller {
		return caller{groups: []string{"pausing"}, jobs: 1, each: short, pause: short, want: want}
	}
	demandShares(t, NewPacedQueue(1, short), greedy("a", 1.0/2), pausing(0.5/2))
	demandShares(t, NewPacedQueue(1, short), greedy("a", 1.0/3), greedy("b", 1.0/3), pausing(0.5/3))
}

func TestPacedQueueKeepsItsWorkersBusyWithLongJobsAlone(t *testing.T) {
	demandShares(t, NewPacedQueue(2, short), caller{groups: []string{"a"}, jobs: 3, each: time.Second, want: 1})
	demandShares(t, NewPacedQueue(2, short),
		caller{groups: []string{"a"}, jobs: 3, each: time.Second, want: 0.5},
		caller{groups: []string{"b"}, jobs: 3, each: time.Second / 3, want: 0.5})
}
