package env

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parlor-games/parlor/service/internal/refusal"
)

func shareOf(t *testing.T, h *Host, owner string) *share {
	t.Helper()
	s, err := h.reserve(owner, minMemory)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOwnerOfManyRunsHoldsUpAnotherForOneChunk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, start := NewHost(nil, 2), time.Now()
		work := func(context.Context, int, int) error {
			time.Sleep(time.Second)
			return nil
		}
		var greedy sync.WaitGroup
		for range 100 {
			s := shareOf(t, h, "greedy")
			greedy.Go(func() { _ = s.runChunks(t.Context(), 4, 1, work) })
		}
		synctest.Wait()
		if err := shareOf(t, h, "modest").runChunks(t.Context(), 1, 1, work); err != nil || time.Since(start) != 2*time.Second {
			t.Errorf("the other owner's run took %v, want the wait for one chunk and its own; %v", time.Since(start), err)
		}
		greedy.Wait()
	})
}

func TestLargeRunUsesEveryWorkerAndLetsASmallOneIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := shareOf(t, NewHost(nil, 3), "someone"), time.Now()
		var done atomic.Int64
		work := func(ctx context.Context, from, to int) error {
			time.Sleep(time.Second)
			done.Add(int64(to - from))
			return ctx.Err()
		}
		var large sync.WaitGroup
		large.Go(func() { _ = s.runChunks(t.Context(), 285, 10, work) })
		synctest.Wait()
		if err := s.runChunks(t.Context(), 1, 10, work); err != nil || time.Since(start) != 2*time.Second {
			t.Errorf("the small run took %v, want the wait for one chunk and its own; %v", time.Since(start), err)
		}
		large.Wait()
		if done.Load() != 286 || time.Since(start) != 10*time.Second {
			t.Errorf("%d games in 30 chunks took %v on 3 workers", done.Load(), time.Since(start))
		}
	})
}

func TestPanicFailsOneRunAndFreesItsWorker(t *testing.T) {
	s := shareOf(t, NewHost(nil, 1), "someone")
	for _, count := range []int{1, 100} {
		err := s.runChunks(t.Context(), count, 10, func(context.Context, int, int) error { panic("a faulty game") })
		if err == nil || !strings.Contains(err.Error(), "a faulty game") {
			t.Errorf("got %v", err)
		}
	}
}

func TestMemoryIsLimitedForAllOwnersTogether(t *testing.T) {
	h := NewHost(nil, 1)
	all, err := h.reserve("", maxMemory)
	if err != nil {
		t.Fatal(err)
	}
	_, err = h.reserve("someone", 1)
	if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Reason != "BUSY" {
		t.Errorf("on a full server: got %v", err)
	}
	all.release(maxMemory)
	if _, err := h.reserve("someone", 1); err != nil {
		t.Errorf("once there is room: got %v", err)
	}
}
