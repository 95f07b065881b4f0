// Package service is the Parlor server, for parlord, for tests, and for any Go
// program that wants to embed it.
package service

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"

	"github.com/parlor-games/parlor/engines/script"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/doors/gateway"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
	"github.com/parlor-games/parlor/service/internal/doors/rpc"
	"github.com/parlor-games/parlor/service/internal/doors/socket"
	"github.com/parlor-games/parlor/service/internal/queries/query"
	"github.com/parlor-games/parlor/service/internal/queries/reader"
	"github.com/parlor-games/parlor/service/internal/queries/standings"
	"github.com/parlor-games/parlor/service/internal/queries/webhook"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/matching"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

const maxSteps = 100_000

// Server is a running Parlor server.
type Server struct {
	log     *zap.Logger
	ports   ports
	store   store.Store
	referee *session.Referee
	queries *query.Queries
	scripts *script.Pool
	// folder is nil unless scripts are served from one.
	folder *library.Folder
	// webhook is nil unless one is configured.
	webhook *webhook.Sender
	// storedTokens is nil if a player secret is configured.
	storedTokens *player.Tokens
	limits       *limits.Limits
	api          *rpc.API
	health       *health.Server

	grpc          *grpc.Server
	http, metrics *http.Server
	sockets       *socket.Server
	// certificate is nil without TLS.
	certificate *certificate
	drainDelay  time.Duration

	stopBackground context.CancelFunc
	background     sync.WaitGroup
	shutdown       sync.Once
}

// Start opens the store and the ports, and serves until [Server.Shutdown]. The
// context bounds only the start.
//
// If a write to the embedded store's disk fails, the process ends through the
// logger's Fatal, since only a restart can tell what is stored.
func Start(ctx context.Context, config Config) (*Server, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	s := &Server{log: cmp.Or(config.Logger, zap.NewNop()), health: health.NewServer(), drainDelay: config.DrainDelay}

	// The ports come first, so that a start that fails on one creates no store.
	var err error
	if s.ports, err = listen(config); err != nil {
		return nil, err
	}
	if s.store, err = openStore(ctx, config.Store, s.log); err != nil {
		s.ports.close()
		return nil, err
	}
	s.scripts = script.NewPool(scriptMemory)
	if err := s.wire(ctx, config); err != nil {
		s.ports.close()
		s.scripts.Close()
		return nil, errors.Join(err, s.store.Close())
	}
	s.serve()
	return s, nil
}

func (s *Server) wire(ctx context.Context, config Config) error {
	proxies, err := config.trustedProxies()
	if err != nil {
		return err
	}
	games, err := s.openLibrary(config)
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	s.referee = session.New(session.Options{
		Library: games, Store: s.store, Log: s.log,
		WaitingExpiry: config.WaitingExpiry, ActiveExpiry: config.ActiveExpiry, Retention: config.Retention,
		BotPace: config.BotPace, BotWorkers: config.BotWorkers, MaxSteps: maxSteps,
		FeedChanged: func() { s.queries.Notify() },
	})
	secret, err := storedSecret(ctx, s.store)
	if err != nil {
		return err
	}
	if s.queries, err = query.New(s.store, s.referee, secret, s.log); err != nil {
		return err
	}
	if config.WebhookURL != "" {
		receiver, _ := webhook.NewReceiver(config.WebhookURL, config.WebhookSecret) // validate has checked them
		if s.webhook, err = webhook.New(ctx, receiver, s.store, s.queries, s.log, registry); err != nil {
			return err
		}
	}
	tokens, err := s.newTokens(ctx, config.PlayerSecret, secret)
	if err != nil {
		return err
	}
	s.limits = limits.New(limits.Options{
		RateLimit: config.RateLimit, MaxStreams: config.MaxStreams, MaxStreamsPerClient: config.MaxStreamsPerClient, TrustedProxies: proxies, Log: s.log,
	})
	results, err := standings.Open(ctx, s.store, s.referee, s.log)
	if err != nil {
		return err
	}
	s.api, err = rpc.New(rpc.Options{
		Referee: s.referee, Readers: reader.New(s.store, s.referee), Queries: s.queries, Tokens: tokens, Library: games, Log: s.log, Metrics: registry,
		Matcher: matching.New(s.store, s.referee), Standings: results,
		APIKey: config.APIKey, PlayersCreate: config.PlayersCreate, Limits: s.limits,
		AnalysisWorkers: config.AnalysisWorkers, EnvWorkers: config.EnvWorkers, PublicTraining: config.PublicTraining,
		Heartbeat: config.Heartbeat, ClientTimeout: config.ClientTimeout,
	})
	if err != nil {
		return err
	}
	s.sockets = &socket.Server{Play: s.api.PlaySocket, WriteTimeout: config.ClientTimeout}
	rest, err := gateway.New(gateway.Options{
		API: s.api, Sockets: s.sockets, Ready: s.ready, Web: config.Web, BasePath: config.BasePath,
		CORSOrigins: config.CORSOrigins, WriteTimeout: config.ClientTimeout,
	})
	if err != nil {
		return err
	}
	allowed, _ := config.allowedHosts() // validate has checked them
	if config.APIKey == "" {
		rest = gateway.Hosts{Allowed: allowed, Loopback: isLoopback(s.ports.http)}.Check(rest)
	}
	s.http = s.newHTTPServer(rest, config.ClientTimeout)
	metrics := gateway.Hosts{Allowed: allowed, Loopback: isLoopback(s.ports.metrics)}.CheckMetrics(metricsHandler(registry))
	s.metrics = s.newHTTPServer(metrics, config.ClientTimeout)

	var options []grpc.ServerOption
	if config.TLSCert != "" {
		s.certificate = &certificate{certFile: config.TLSCert, keyFile: config.TLSKey}
		if err := s.certificate.load(); err != nil {
			return err
		}
		s.http.TLSConfig = s.certificate.tlsConfig()
		options = append(options, grpc.Creds(credentials.NewTLS(s.certificate.tlsConfig())))
	}
	s.grpc, err = s.api.NewServer(s.health, options...)
	return err
}

// newTokens signs with the configured secret if there is one, which revokes all that stored ones have signed.
func (s *Server) newTokens(ctx context.Context, configured string, stored []byte) (*player.Tokens, error) {
	if configured != "" {
		return player.NewTokens([]byte(configured)), nil
	}
	imported, err := importedSecrets(ctx, s.store)
	s.storedTokens = player.NewTokens(stored, imported...)
	return s.storedTokens, err
}

func (s *Server) newHTTPServer(handler http.Handler, clientTimeout time.Duration) *http.Server {
	// net/http logs only clients' problems, such as a failed TLS handshake, so use the debug level.
	errorLog, _ := zap.NewStdLogAt(s.log, zap.DebugLevel)
	return &http.Server{
		Handler:     handler,
		ReadTimeout: clientTimeout,
		// The longest call is a solve of a minute. Streams set their own deadlines.
		WriteTimeout:   90*time.Second + clientTimeout,
		IdleTimeout:    4 * clientTimeout,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       errorLog,
	}
}

func (s *Server) serve() {
	ctx, stop := context.WithCancel(context.Background())
	s.stopBackground = stop
	s.background.Go(func() { s.referee.Run(ctx) })
	s.background.Go(func() { s.queries.Run(ctx) })
	s.background.Go(func() { matching.Sweep(ctx, s.store, s.log) })
	if s.folder != nil {
		s.background.Go(func() { s.folder.Run(ctx) })
	}
	if s.webhook != nil {
		s.background.Go(func() { s.webhook.Run(ctx) })
	}
	if s.storedTokens != nil {
		s.background.Go(func() { followImports(ctx, s.store, s.storedTokens) })
	}
	s.background.Go(func() { s.reportHealth(ctx) })

	serve := func(name string, run func(net.Listener) error, listener net.Listener) {
		s.background.Go(func() {
			err := run(listener)
			if err != nil && !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, grpc.ErrServerStopped) {
				s.log.Error("stopped serving", zap.String("port", name), zap.Error(err))
			}
		})
	}
	serveHTTP := s.http.Serve
	if s.http.TLSConfig != nil {
		serveHTTP = func(listener net.Listener) error { return s.http.ServeTLS(listener, "", "") }
	}
	serve("gRPC", s.grpc.Serve, s.limits.Listener(s.ports.grpc))
	serve("HTTP", serveHTTP, s.limits.Listener(s.ports.http))
	if s.ports.metrics != nil {
		serve("metrics", s.metrics.Serve, s.ports.metrics)
	}
}

// GRPCAddr returns the address that gRPC is served on.
func (s *Server) GRPCAddr() string { return s.ports.grpc.Addr().String() }

// HTTPAddr returns the address that REST is served on.
func (s *Server) HTTPAddr() string { return s.ports.http.Addr().String() }

// MetricsAddr returns the address that metrics are served on, or "" if they are not.
func (s *Server) MetricsAddr() string {
	if s.ports.metrics == nil {
		return ""
	}
	return s.ports.metrics.Addr().String()
}

// Shutdown stops the server. For [Config.DrainDelay] only its readiness checks fail.
// Then streams are told to resume, and calls under way may finish. When ctx ends,
// which also ends the delay, their connections are cut. Either way nothing that was
// acknowledged is lost. Calling it again does nothing.
func (s *Server) Shutdown(ctx context.Context) (err error) {
	s.shutdown.Do(func() {
		s.health.Shutdown()
		select {
		case <-time.After(s.drainDelay):
		case <-ctx.Done():
		}
		s.api.Drain()
		s.stopBackground()
		s.metrics.Close()

		stopCutOff := context.AfterFunc(ctx, s.limits.Disconnect)
		var closing sync.WaitGroup
		closing.Go(s.grpc.GracefulStop)
		closing.Go(func() {
			_ = s.http.Shutdown(ctx) // fails only as ctx ends
			s.sockets.Wait()
		})
		closing.Wait()
		stopCutOff()
		s.limits.Disconnect()

		s.api.Close()
		s.background.Wait()
		s.scripts.Close()
		err = s.store.Close()
	})
	return err
}
