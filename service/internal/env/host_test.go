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
		large.Go(func() { _ = h.runChunks(t.Context(), 285, 10, work) })
		synctest.Wait()
		if err := h.runChunks(t.Context(), 1, 10, work); err != nil || time.Since(start) != 2*time.Second {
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
		err := h.runChunks(t.Context(), count, 10, func(context.Context, int, int) error { panic("a faulty game") })
		if err == nil || !strings.Contains(err.Error(), "a faulty game") {
			t.Errorf("got %v", err)
		}
	}
}

func TestMemoryIsLimitedForAllOwnersTogether(t *testing.T) {
	h := NewHost(nil, 1)
	release, err := h.reserve("", maxMemory)
	if err != nil {
		t.Fatal(err)
	}
	_, err = h.reserve("someone", 1)
	if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Reason != "BUSY" {
		t.Errorf("on a full server: got %v", err)
	}
	release()
	if _, err := h.reserve("someone", 1); err != nil {
		t.Errorf("once there is room: got %v", err)
	}
}
