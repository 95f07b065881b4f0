package service

import (
	"context"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"
	"google.golang.org/grpc/health/grpc_health_v1"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// healthInterval is how far behind the store the health checks may be. They answer
// from memory, so that anyone may poll them without costing the store anything.
const healthInterval = time.Second

// reportHealth keeps gRPC health, and with it /readyz, in step with the store.
func (s *Server) reportHealth(ctx context.Context) {
	for reachable := true; ; {
		err := s.store.Ping(ctx)
		status := grpc_health_v1.HealthCheckResponse_SERVING
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			status = grpc_health_v1.HealthCheckResponse_NOT_SERVING
			if reachable {
				s.log.Error("the store is away", zap.Error(err))
			}
		case !reachable:
			s.log.Info("the store is back")
		}
		reachable = err == nil
		s.health.SetServingStatus("", status)
		for name := range s.grpc.GetServiceInfo() {
			s.health.SetServingStatus(name, status)
		}

		select {
		case <-time.After(healthInterval):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) ready(ctx context.Context) error {
	answer, err := s.health.Check(ctx, new(grpc_health_v1.HealthCheckRequest))
	if err != nil || answer.Status != grpc_health_v1.HealthCheckResponse_SERVING {
		return refusal.New(parlorv1.Error_STORE_UNAVAILABLE, "the store cannot be reached, or the server is stopping")
	}
	return nil
}

// metricsHandler leaves out pprof's cmdline, which would show an API key or a
// database password that was given as a flag.
func metricsHandler(registry *prometheus.Registry) http.Handler {
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
