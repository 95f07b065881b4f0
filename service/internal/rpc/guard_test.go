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
