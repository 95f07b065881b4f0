package postgres

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// maxBatch keeps a batch's notification, at up to 85 bytes a session, under
	// PostgreSQL's limit of 8,000.
	maxBatch = 90
	// maxBatchBytes keeps a statement quick. A larger call goes alone.
	maxBatchBytes = 4 << 20
)

var errBacklog = fmt.Errorf("%w: the database cannot keep up", store.ErrUnavailable)

// call is one caller's part in a batch.
type call struct {
	record store.Record // a commit's argument; for a load, its ID and then the result
	steps  []store.Step // nil for a load
	size   int

	queued time.Time
	err    error
	done   chan struct{}
}

// batcher collects the calls that arrive while one statement runs, and sends them in the
// next. So a lone call does not wait, and under load one round trip serves many.
type batcher struct {
	// run sets each call's result, or fails them all. It gets at most one commit for a
	// session, since a statement can change a row only once.
	run func([]*call) error

	mu      sync.Mutex
	queue   []*call
	pending chan struct{} // holds a token when the queue may have grown
	stopped chan struct{}
}

func startBatcher(run func([]*call) error) *batcher {
	b := &batcher{run: run, pending: make(chan struct{}, 1), stopped: make(chan struct{})}
	go b.serve()
	return b
}

func (b *batcher) stop() {
	close(b.pending)
	<-b.stopped
}

// do returns when c has been run, or ctx has ended. In that case c may still be run.
func (b *batcher) do(ctx context.Context, c *call) error {
	c.queued, c.done = time.Now(), make(chan struct{})
	b.mu.Lock()
	b.queue = append(b.queue, c)
	b.mu.Unlock()
	select {
	case b.pending <- struct{}{}:
	default:
	}

	select {
	case <-c.done:
		return c.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *batcher) serve() {
	defer close(b.stopped)
	for range b.pending {
		for batch := b.take(); len(batch) > 0; batch = b.take() {
			err := b.run(batch)
			if err != nil {
				// Fail the queued calls too, so that they do not wait through a second failure.
				b.mu.Lock()
				batch, b.queue = append(batch, b.queue...), nil
				b.mu.Unlock()
			}
			for _, c := range batch {
				if err != nil {
					c.err = err
				}
				close(c.done)
			}
		}
	}
}

// take removes the next batch from the queue, and fails what has waited too long.
func (b *batcher) take() []*call {
	b.mu.Lock()
	defer b.mu.Unlock()

	var batch, rest []*call
	taken := make(map[string]bool, min(len(b.queue), maxBatch))
	size, stale := 0, time.Now().Add(-timeout)
	for _, c := range b.queue {
		switch {
		case c.queued.Before(stale):
			c.err = errBacklog
			close(c.done)
		case len(batch) == maxBatch, len(batch) > 0 && size+c.size > maxBatchBytes, c.steps != nil && taken[c.record.ID]:
			rest = append(rest, c)
		default:
			batch, size, taken[c.record.ID] = append(batch, c), size+c.size, true
		}
	}
	b.queue = rest
	return batch
}
