package limits

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/workers"
)

func TestCostlyAnalysisIsChargedToItsAddressAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, pool := New(Options{RateLimit: 500}), workers.New(1)
		ask := func(c Client, cost time.Duration) error {
			_, err := workers.Do(t.Context(), pool, workers.Job{MaxRun: time.Minute, Budget: a.AnalysisBudget(c)}, func(ctx context.Context) (int, error) {
				select {
				case <-time.After(cost):
				case <-ctx.Done():
				}
				return 0, nil
			})
			return err
		}
		if err := ask(callerAt(1), 30*time.Second); err != nil {
			t.Fatal(err)
		}
		refused, ok := errors.AsType[*refusal.Error](ask(callerAt(1), time.Second))
		if !ok || refused.Reason != "RATE_LIMITED" || refused.RetryDelay != 40*time.Second {
			t.Fatalf("after 30 s of analysis the next got %+v", refused)
		}
		if err := errors.Join(ask(callerAt(1), time.Millisecond), ask(callerAt(2), time.Second)); err != nil {
			t.Errorf("cheap work, or another address, got %v", err)
		}
		time.Sleep(refused.RetryDelay)
		if err := ask(callerAt(1), time.Second); err != nil {
			t.Errorf("after the delay: %v", err)
		}
		time.Sleep(time.Minute)
		if synctest.Wait(); len(a.paidUp) > 0 {
			t.Errorf("debts that are paid are remembered: %v", a.paidUp)
		}
	})
}
