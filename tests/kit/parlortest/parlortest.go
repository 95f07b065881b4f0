// Package parlortest starts real Parlor servers for tests.
package parlortest

import (
	"context"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/parlor-games/parlor/service"
)

// Server is a server on loopback that stops when its test ends.
type Server struct {
	// GRPCAddr is its gRPC address.
	GRPCAddr string
	// URL is that of its HTTP port, and MetricsURL that of its metrics port.
	URL, MetricsURL string
	// Conn is a connection to GRPCAddr, whose calls wait out a restart.
	Conn *grpc.ClientConn

	t       testing.TB
	config  service.Config
	running *service.Server
}

// Start starts a server on a new Pebble store, with no rate limit and with bots
// that are not paced, unless the options say otherwise.
func Start(t testing.TB, options ...func(*service.Config)) *Server {
	t.Helper()
	config := service.DefaultConfig()
	config.GRPCAddr, config.HTTPAddr, config.MetricsAddr = "127.0.0.1:0", "127.0.0.1:0", "127.0.0.1:0"
	config.Store, config.RateLimit, config.BotPace = t.TempDir(), 0, 0
	config.Logger = zaptest.NewLogger(t, zaptest.Level(zap.WarnLevel))
	for _, option := range options {
		option(&config)
	}
	running, err := service.Start(t.Context(), config)
	if err != nil {
		t.Fatalf("start the server: %v", err)
	}
	config.GRPCAddr, config.HTTPAddr, config.MetricsAddr = running.GRPCAddr(), running.HTTPAddr(), running.MetricsAddr()
	s := &Server{
		GRPCAddr: config.GRPCAddr, URL: "http://" + config.HTTPAddr, MetricsURL: "http://" + config.MetricsAddr,
		t: t, config: config, running: running,
	}
	t.Cleanup(s.Stop)
	s.Conn = Dial(t, s.GRPCAddr)
	return s
}

// Dial returns a connection that is closed when the test ends.
func Dial(t testing.TB, address string, options ...grpc.DialOption) *grpc.ClientConn {
	t.Helper()
	quick := backoff.Config{BaseDelay: 10 * time.Millisecond, Multiplier: 2, MaxDelay: 200 * time.Millisecond}
	conn, err := grpc.NewClient(address, append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.WaitForReady(true)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: quick, MinConnectTimeout: time.Minute}),
	}, options...)...)
	if err != nil {
		t.Fatalf("dial the server: %v", err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

// Stop shuts the server down, if it is running.
func (s *Server) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if err := s.running.Shutdown(ctx); err != nil {
		s.t.Errorf("stop the server: %v", err)
	}
}

// Restart stops the server if need be, and starts it on the same ports and store.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	// Some other test's outgoing connection may hold one of the ports for a moment.
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		running, err := service.Start(s.t.Context(), s.config)
		if err == nil {
			s.running = running
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("restart the server: %v", err)
		}
	}
}
