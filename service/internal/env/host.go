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

// Host shares workers and memory among the owners of runs. It is safe for concurrent use.
type Host struct {
	games []*engines.Game
	size  int
	// workers serves those that wait in order.
	workers *semaphore.Weighted

	mu       sync.Mutex
	reserved int
	shares   map[string]*share // by owner
}

// share is what the runs of one owner have of a host.
type share struct {
	host  *Host
	owner string
	bytes int // guarded by host.mu
	// places bounds the owner's chunks that run or wait for a worker, so that owners take
	// turns however many runs each has.
	places *semaphore.Weighted
}

// NewHost returns a host that keeps at most the given number of cores busy.
func NewHost(games []*engines.Game, workers int) *Host {
	return &Host{games: games, size: workers, workers: semaphore.NewWeighted(int64(workers)), shares: make(map[string]*share)}
}

// reserve adds a run's memory to its owner's share. The empty owner has no limit of its own.
func (h *Host) reserve(owner string, bytes int) (*share, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.shares[owner]
	if s == nil {
		s = &share{host: h, owner: owner, places: semaphore.NewWeighted(int64(h.size))}
	}
	switch {
	case owner != "" && s.bytes+bytes > maxOwnerMemory:
		return nil, refusal.Later(parlorv1.Error_RATE_LIMITED, time.Second,
			"your address has as many environments as it may; close some, put them in fewer runs, or use the API key")
	case h.reserved+bytes > maxMemory:
		return nil, refusal.Later(parlorv1.Error_BUSY, time.Second, "the server has as many environments as it can; ask for fewer, or retry later")
	}
	h.reserved += bytes
	s.bytes += bytes
	h.shares[owner] = s
	return s, nil
}

// release gives back the memory that a run reserved.
func (s *share) release(bytes int) {
	h := s.host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reserved -= bytes
	if s.bytes -= bytes; s.bytes == 0 {
		delete(h.shares, s.owner)
	}
}

// runChunks runs work on the workers for the indexes below count, a chunk at a time. Each
// chunk queues anew, so that a large run does not hold up a small one.
func (s *share) runChunks(ctx context.Context, count, chunk int, work func(ctx context.Context, from, to int) error) error {
	if count <= chunk {
		return s.inTurn(ctx, func() error { return work(ctx, 0, count) })
	}
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range s.host.size {
		group.Go(func() error {
			for {
				from := int(taken.Add(int64(chunk))) - chunk
				if from >= count {
					return nil
				}
				if err := s.inTurn(ctx, func() error { return work(ctx, from, min(from+chunk, count)) }); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}

// inTurn waits for one of the owner's places, and then for a worker.
func (s *share) inTurn(ctx context.Context, work func() error) error {
	if err := s.places.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.places.Release(1)
	return s.host.onWorker(ctx, work)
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
