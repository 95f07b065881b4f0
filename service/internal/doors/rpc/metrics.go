package rpc

import (
	"path"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// These are the method names under which the actions of a Play stream and of a batch are counted.
const (
	playActionMethod  = "/parlor.v1.SessionService/PlayAction"
	batchActionMethod = "/parlor.v1.SessionService/BatchAction"
)

type metrics struct {
	calls   *prometheus.CounterVec
	seconds *prometheus.HistogramVec
	// labels has the methods that we serve. Clients can make up any other, and
	// each would be a time series for ever.
	labels map[string]string
}

func newMetrics(registry prometheus.Registerer, services map[*grpc.ServiceDesc]any, limits *limits.Limits, referee *session.Referee) metrics {
	labels := map[string]string{playActionMethod: path.Base(playActionMethod), batchActionMethod: path.Base(batchActionMethod)}
	for service := range services {
		for _, method := range service.Methods {
			labels[fullName(service, method.MethodName)] = method.MethodName
		}
		for _, stream := range service.Streams {
			labels[fullName(service, stream.StreamName)] = stream.StreamName
		}
	}

	factory := promauto.With(registry)
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "parlor_open_streams", Help: "Streams and long polls that are open."},
		func() float64 { return float64(limits.OpenStreams()) })
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "parlor_queued_bots", Help: "Sessions whose bot is waiting for a worker."},
		func() float64 { return float64(referee.BotsQueued()) })
	factory.NewCounterFunc(prometheus.CounterOpts{Name: "parlor_steps_total", Help: "Steps that this server has stored."},
		func() float64 { return float64(referee.StepsCommitted()) })
	factory.NewCounterFunc(prometheus.CounterOpts{Name: "parlor_refused_connections_total", Help: "Connections closed at once, because their address had too many."},
		func() float64 { return float64(limits.RefusedConnections()) })
	m := metrics{
		calls: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "parlor_calls_total", Help: "Calls that have ended, over gRPC and REST, by method and reason.",
		}, []string{"method", "reason"}),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "parlor_call_duration_seconds", Help: "How long calls took, by method.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
		}, []string{"method"}),
		labels: labels,
	}
	// Prometheus sees no increase in a series that appears at 1, so an alert would miss
	// the first failure.
	for _, method := range labels {
		for _, reason := range []string{"OK", errInternal.Reason, errStoreAway.Reason, parlorv1.Error_BUSY.String()} {
			m.calls.WithLabelValues(method, reason)
		}
	}
	return m
}

func (m metrics) observe(method, reason string, took time.Duration) {
	label, ok := m.labels[method]
	if !ok {
		label = "other"
	}
	m.calls.WithLabelValues(label, reason).Inc()
	m.seconds.WithLabelValues(label).Observe(took.Seconds())
}
