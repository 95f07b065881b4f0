package rpc

import (
	"errors"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/service/internal/referee/library"
)

func TestPanicFailsItsCallAloneAndIsToldOnlyToTheLog(t *testing.T) {
	core, logs := observer.New(zap.ErrorLevel)
	api, err := New(Options{Library: library.New(nil, nil, nil), Log: zap.New(core), Metrics: prometheus.NewRegistry()})
	if err != nil {
		t.Fatal(err)
	}
	if err := api.run(t.Context(), &call{method: "/any"}, func() error { panic("the hole card") }); !errors.Is(err, errInternal) {
		t.Errorf("the caller got %v", err)
	}
	if logs.Len() != 1 || !strings.Contains(logs.All()[0].ContextMap()["error"].(string), "the hole card") {
		t.Errorf("the log has %v", logs.All())
	}
	api.Close() // would hang if the call still counted as running
}
