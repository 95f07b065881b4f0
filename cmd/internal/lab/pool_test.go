package lab

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestPoolCollectsInOrderWhileWorkingInParallel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var got []int
		err := runInOrder(t.Context(), 3, 6, func(_ context.Context, i int) (int, error) {
			time.Sleep(time.Duration(6-i) * time.Second) // later jobs end sooner
			return i, nil
		}, func(i int) { got = append(got, i) })
		if err != nil || !slices.Equal(got, []int{0, 1, 2, 3, 4, 5}) {
			t.Errorf("collected %v, %v", got, err)
		}
		if took := time.Since(start); took != 7*time.Second {
			t.Errorf("3 workers took %v over 21s of work, want 7s", took)
		}
	})
}

func TestPoolStopsOtherJobsAtTheFirstError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := errors.New("broken")
		err := runInOrder(t.Context(), 2, 1000, func(ctx context.Context, i int) (int, error) {
			if i == 1 {
				return 0, broken
			}
			<-ctx.Done()
			return 0, ctx.Err()
		}, func(int) { t.Error("a failed job was collected") })
		if !errors.Is(err, broken) {
			t.Errorf("got %v, want %v", err, broken)
		}
	})
}

func TestCancelledPoolKeepsTheFirstJobsNotTheQuickest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		time.AfterFunc(time.Second, func() { cancel(errors.New("interrupt signal received")) })
		var got []int
		err := runInOrder(ctx, 2, 10, func(ctx context.Context, i int) (int, error) {
			if i == 3 {
				<-ctx.Done()
			}
			return i, ctx.Err()
		}, func(i int) { got = append(got, i) })
		if !errors.Is(err, context.Canceled) || !slices.Equal(got, []int{0, 1, 2}) {
			t.Errorf("collected %v, %v; want jobs 0 to 2, and cancellation", got, err)
		}
	})
}
