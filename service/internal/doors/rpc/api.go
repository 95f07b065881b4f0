// Package rpc serves the API: thin handlers over the referee, and the one guard
// that every call passes, be it from gRPC (grpc.go), the gateway (local.go) or a WebSocket (socket.go).
package rpc

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/workers"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/env"
	"github.com/parlor-games/parlor/service/internal/queries/query"
	"github.com/parlor-games/parlor/service/internal/queries/reader"
	"github.com/parlor-games/parlor/service/internal/queries/standings"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/matching"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// Options are the API's parts and settings; service.Config explains the settings.
type Options struct {
	Referee   *session.Referee
	Readers   *reader.Readers
	Queries   *query.Queries
	Matcher   *matching.Matcher
	Standings *standings.Standings
	Tokens    *player.Tokens
	Library   *library.Library
	Limits    *limits.Limits
	Log       *zap.Logger
	Metrics   prometheus.Registerer

	APIKey          string
	PlayersCreate   bool
	PublicTraining  bool
	AnalysisWorkers int
	EnvWorkers      int
	Heartbeat       time.Duration
	ClientTimeout   time.Duration
}

// API is Parlor's services.
type API struct {
	options  Options
	limits   *limits.Limits
	analysts *workers.Pool
	metrics  metrics
	sessions *sessionService
	services map[*grpc.ServiceDesc]any
	methods  map[string]*localMethod

	// stopping is closed by Drain.
	stopping chan struct{}
	// running is read-locked by each call, and locked for good by Close.
	running sync.RWMutex
}

// New returns the API.
func New(options Options) (*API, error) {
	catalog := &catalogService{library: options.Library}
	// Listing the games checks their defaults.
	if _, err := catalog.ListGames(context.Background(), nil); err != nil {
		return nil, err
	}
	a := &API{options: options, limits: options.Limits, stopping: make(chan struct{})}
	a.analysts = workers.New(options.AnalysisWorkers)
	a.sessions = &sessionService{api: a, referee: options.Referee, queries: options.Queries}
	analysis := &analysisService{api: a}
	a.services = map[*grpc.ServiceDesc]any{
		&parlorv1.CatalogService_ServiceDesc:   catalog,
		&parlorv1.PlayerService_ServiceDesc:    &playerService{tokens: options.Tokens, hasKey: options.APIKey != ""},
		&parlorv1.SessionService_ServiceDesc:   a.sessions,
		&parlorv1.StandingsService_ServiceDesc: &standingsService{api: a, standings: options.Standings},
		&parlorv1.AnalysisService_ServiceDesc:  analysis,
		&parlorv1.EnvService_ServiceDesc:       &envService{api: a, host: env.NewHost(options.Library.Rules, options.EnvWorkers)},
	}
	a.methods = localMethods(a.services)
	a.metrics = newMetrics(options.Metrics, a.services, a.limits, options.Referee)
	return a, nil
}

// Drain ends streams and long polls, which would otherwise hold up a shutdown for
// ever, and refuses new calls. Call it once.
func (a *API) Drain() { close(a.stopping) }

func (a *API) isStopping() bool {
	select {
	case <-a.stopping:
		return true
	default:
		return false
	}
}

// Close waits for the calls under way; after it, none reaches the referee.
func (a *API) Close() { a.running.Lock() }
