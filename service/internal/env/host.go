// Package env runs games for training. They are never stored, and have workers and
// memory of their own, so that they take neither from sessions.
package env

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/service/internal/base/workers"
)

// longChunk is more than a chunk usually takes, unless a bot searches in it.
const longChunk = 2 * time.Millisecond

// Host shares workers and memory among the owners of runs. It is safe for concurrent use.
type Host struct {
	games  func() []*engines.Game
	size   int
	queue  *workers.Queue
	memory allowance
}

// NewHost returns a host that keeps at most the given number of cores busy.
func NewHost(games func() []*engines.Game, cores int) *Host {
	return &Host{games: games, size: cores, queue: workers.NewPacedQueue(cores, longChunk)}
}

// runChunks runs work on the workers for the indexes below count, a chunk at a time. Each
// chunk queues anew, so that a large run does not hold up a small one.
func (h *Host) runChunks(ctx context.Context, owner string, count, chunk int, work func(ctx context.Context, from, to int) error) error {
	if count == 0 {
		return nil
	}
	if count <= chunk {
		return h.onWorker(ctx, owner, func() error { return work(ctx, 0, count) })
	}
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	// With one chunk more than there are workers, the run is in the queue whenever a worker
	// comes free. Otherwise it would lose its turn after every chunk.
	for range h.size + 1 {
		group.Go(func() error {
			for {
				from := int(taken.Add(int64(chunk))) - chunk
				if from >= count {
					return nil
				}
				if err := h.onWorker(ctx, owner, func() error { return work(ctx, from, min(from+chunk, count)) }); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}

// onWorker waits for a worker, and turns a panic in a game into an error.
func (h *Host) onWorker(ctx context.Context, owner string, work func() error) error {
	leave, err := h.queue.Enter(ctx, owner)
	if err != nil {
		return err
	}
	defer leave()
	return panics.Catch(work)
}
