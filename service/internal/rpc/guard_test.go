package rpc

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/service/internal/refusal"
)

func TestPanicFailsItsCallAloneAndIsToldOnlyToTheLog(t *testing.T) {
	core, logs := observer.New(zap.ErrorLevel)
	api, err := New(Options{Log: zap.New(core), Metrics: prometheus.NewRegistry()})
	if err != nil {
		t.Fatal(err)
	}
	if err := api.run(t.Context(), "/any", func() error { panic("the hole card") }); !errors.Is(err, errInternal) {
		t.Errorf("the caller got %v", err)
	}
	if logs.Len() != 1 || !strings.Contains(logs.All()[0].ContextMap()["error"].(string), "the hole card") {
		t.Errorf("the log has %v", logs.All())
	}
	api.Close() // would hang if the call still counted as running
}

func callerAt(n int) *caller {
	return &caller{address: netip.AddrFrom4([4]byte{127, byte(n >> 16), byte(n >> 8), byte(n)})}
}

func TestIdleAddressesAreForgottenAndBusyOnesAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits(Options{RateLimit: 100, MaxStreams: 10, MaxStreamsPerClient: 1})
		if _, err := l.openStream(callerAt(0)); err != nil {
			t.Fatal(err)
		}
		for n := range 10 * minSweep {
			if err := l.spend(callerAt(n), 1); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Millisecond)
		}
		if len(l.clients) > minSweep {
			t.Errorf("%d addresses are remembered", len(l.clients))
		}
		if _, err := l.openStream(callerAt(0)); err == nil {
			t.Error("the address with an open stream was forgotten")
		}
	})
}

func TestAddressesTakeTurnsAtAnalysis(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits(Options{AnalysisWorkers: 1})
		analyse := func(c *caller) error {
			release, err := l.takeAnalysisWorker(t.Context(), c)
			if err == nil {
				time.Sleep(time.Second)
				release()
			}
			return err
		}
		const greedy = 20
		results := make(chan error, greedy)
		for range greedy {
			go func() { results <- analyse(callerAt(1)) }()
		}
		synctest.Wait()

		start := time.Now()
		if err := analyse(callerAt(2)); err != nil || time.Since(start) != 2*time.Second {
			t.Errorf("another address got %v after %v; want its answer after one of theirs and its own", err, time.Since(start))
		}
		busy := 0
		for range greedy {
			if refused, ok := errors.AsType[*refusal.Error](<-results); ok && refused.Reason == "BUSY" {
				busy++
			}
		}
		if busy < greedy-3 {
			t.Errorf("only %d of %d calls were told BUSY", busy, greedy)
		}
	})
}

func TestChargedCallsAreADebtThatLaterCallsWaitOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, debtor, operator := newLimits(Options{RateLimit: 100}), callerAt(1), callerAt(2)
		operator.operator = true
		l.charge(debtor, 1300) // the burst, and ten seconds more
		l.charge(operator, 1300)
		refused, ok := errors.AsType[*refusal.Error](l.spend(debtor, 1))
		if !ok || refused.RetryDelay.Round(time.Second) != 10*time.Second {
			t.Fatalf("the debtor got %#v, want a wait of 10 s", refused)
		}
		if err := l.spend(callerAt(2), 1); err != nil {
			t.Errorf("the operator's address paid: %v", err)
		}
		time.Sleep(refused.RetryDelay)
		if err := l.spend(debtor, 1); err != nil {
			t.Errorf("after the wait: %v", err)
		}
	})
}
