package postgres

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parlor-games/parlor/service/internal/store"
)

// outcome is what became of calls that arrived together during a first statement.
type outcome struct {
	batches []int // their sizes
	failed  int
	waited  time.Duration
}

func runBatches(t *testing.T, statement time.Duration, result error, calls ...*call) (o outcome) {
	synctest.Test(t, func(t *testing.T) {
		b := startBatcher(func(batch []*call) error {
			o.batches = append(o.batches, len(batch))
			time.Sleep(statement)
			return result
		})
		var wg sync.WaitGroup
		var mu sync.Mutex
		start := time.Now()
		for _, c := range append([]*call{{}}, calls...) {
			wg.Go(func() {
				if err := b.do(t.Context(), c); errors.Is(err, store.ErrUnavailable) {
					mu.Lock()
					defer mu.Unlock()
					o.failed++
				}
			})
			synctest.Wait()
		}
		wg.Wait()
		b.stop()
		o.waited = time.Since(start)
	})
	return o
}

func distinctCalls(n, size int) (calls []*call) {
	for i := range n {
		calls = append(calls, &call{record: store.Record{ID: fmt.Sprint(i)}, steps: []store.Step{{}}, size: size})
	}
	return calls
}

func TestCallsShareStatementsAndNoneWaitsLong(t *testing.T) {
	const quick, slow = time.Millisecond, timeout * 3 / 4
	for name, test := range map[string]struct{ got, want outcome }{
		"many": {
			runBatches(t, quick, nil, distinctCalls(maxBatch+5, 1)...),
			outcome{[]int{1, maxBatch, 5}, 0, 3 * quick},
		},
		"loads of one session": {
			runBatches(t, quick, nil, &call{}, &call{}, &call{}),
			outcome{[]int{1, 3}, 0, 2 * quick},
		},
		"two for each session": {
			runBatches(t, quick, nil, append(distinctCalls(3, 1), distinctCalls(3, 1)...)...),
			outcome{[]int{1, 3, 3}, 0, 3 * quick},
		},
		"too large to share": {
			runBatches(t, quick, nil, distinctCalls(2, maxBatchBytes+1)...),
			outcome{[]int{1, 1, 1}, 0, 3 * quick},
		},
		"behind a failure": {
			runBatches(t, timeout, store.ErrUnavailable, distinctCalls(3*maxBatch, 1)...),
			outcome{[]int{1}, 1 + 3*maxBatch, timeout},
		},
		"behind slow statements": {
			runBatches(t, slow, nil, distinctCalls(3*maxBatch, 1)...),
			outcome{[]int{1, maxBatch}, 2 * maxBatch, 2 * slow},
		},
	} {
		if got, want := test.got, test.want; !slices.Equal(got.batches, want.batches) || got.failed != want.failed || got.waited != want.waited {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
