package rpc

import (
	"maps"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/health"

	"github.com/parlor-games/parlor/service/internal/referee/library"
)

func TestServerDoesNotStartWithAMethodThatHasNoPolicy(t *testing.T) {
	start := func() error {
		api, err := New(Options{Library: library.New(nil, nil, nil), Metrics: prometheus.NewRegistry()})
		if err != nil {
			t.Fatal(err)
		}
		server, err := api.NewServer(health.NewServer())
		server.Stop()
		return err
	}
	if err := start(); err != nil {
		t.Fatal(err)
	}
	for method, policy := range maps.Clone(policies) {
		delete(policies, method)
		if err := start(); err == nil || !strings.Contains(err.Error(), method) {
			t.Errorf("without a policy for %s: got %v", method, err)
		}
		policies[method] = policy
	}
}
