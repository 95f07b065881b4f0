// Package env runs games for training. They are never stored, and have workers and
// memory of their own, so that they take neither from sessions.
package env

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/parlor-games/parlor/engines"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

const (
	// maxMemory is for all runs together, and maxOwnerMemory for those of one owner.
	maxMemory      = 1 << 30
	maxOwnerMemory = 128 << 20
)

// Host shares workers and memory among runs. It is safe for concurrent use.
type Host struct {
	games []*engines.Game
	size  int
	// workers serves those that wait in order, so runs take turns.
	workers *semaphore.Weighted

	mu       sync.Mutex
	reserved int
	byOwner  map[string]int
}

// NewHost returns a host that keeps at most the given number of cores busy.
func NewHost(games []*engines.Game, workers int) *Host {
	return &Host{games: games, size: workers, workers: semaphore.NewWeighted(int64(workers)), byOwner: make(map[string]int)}
}

// reserve takes memory for a run, until release is called. The empty owner has no
// limit of its own.
func (h *Host) reserve(owner string, bytes int) (release func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case owner != "" && h.byOwner[owner]+bytes > maxOwnerMemory:
		return nil, refusal.Later(parlorv1.Error_RATE_LIMITED, time.Second,
			"your address has as many environments as it may; close some, put them in fewer runs, or use the API key")
	case h.reserved+bytes > maxMemory:
		return nil, refusal.Later(parlorv1.Error_BUSY, time.Second, "the server has as many environments as it can; ask for fewer, or retry later")
	}
	h.reserved += bytes
	h.byOwner[owner] += bytes
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.reserved -= bytes
		if h.byOwner[owner] -= bytes; h.byOwner[owner] == 0 {
			delete(h.byOwner, owner)
		}
	}, nil
}

// runChunks runs work on the workers for the indexes below count, a chunk at a time. Each
// chunk queues anew, so that a large run does not hold up a small one.
func (h *Host) runChunks(ctx context.Context, count, chunk int, work func(ctx context.Context, from, to int) error) error {
	if count <= chunk {
		return h.onWorker(ctx, func() error { return work(ctx, 0, count) })
	}
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range h.size {
		group.Go(func() error {
			for {
				from := int(taken.Add(int64(chunk))) - chunk
				if from >= count {
					return nil
				}
				if err := h.onWorker(ctx, func() error { return work(ctx, from, min(from+chunk, count)) }); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}

// onWorker waits for a worker, and turns a panic in a game into an error.
func (h *Host) onWorker(ctx context.Context, work func() error) (err error) {
	if err := h.workers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer func() {
		h.workers.Release(1)
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
