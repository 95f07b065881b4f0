package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// A rate so low that a test spends only the burst, which is then 10 calls.
func withTenCalls(c *service.Config) { c.RateLimit = 0.001 }

func TestAPIKeyGuardsCreatingAndAnalysisButNotPlaying(t *testing.T) {
	s := start(t, withKey)
	for _, route := range []string{"POST /v1/sessions", "POST /v1/connect-four:solve", "POST /v1/memory:diagram"} {
		wantReason(t, s.rest(route, "").err(), "API_KEY_INVALID")
	}
	wantReason(t, errOf(s.CreateSession(t.Context(), parse[pb.CreateSessionRequest](twoPeople))), "API_KEY_INVALID")
	wantReason(t, s.rest("GET /v1/games", "", "X-Api-Key: wrong").err(), "API_KEY_INVALID")
	g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", twoPeople, "X-Api-Key: sesame").body))
	wantReason(t, errOf(g.try(1, drop("1"))), "OK")
}

func TestRateLimitIsSharedByRESTAndGRPCAndPlay(t *testing.T) {
	s := start(t, withKey, withTenCalls)
	g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", loneSweeper, "X-Api-Key: sesame").body))
	play := must(g.Play(g.as(1)))
	send := func(request string) *pb.PlayResponse {
		if err := play.Send(parse[pb.PlayRequest](request)); err != nil {
			t.Fatal(err)
		}
		return must(play.Recv())
	}
	send(`{"start": {"id": "` + g.id + `"}}`)
	for _, want := range []string{"OK", "OK", "OK", "RATE_LIMITED"} {
		wantReason(t, errOf(g.GetSession(g.as(1), &pb.GetSessionRequest{Id: g.id})), want)
		wantReason(t, s.rest("GET "+g.path(""), "").err(), want)
		wantEqual(t, "on Play", send(`{"act": {"action": `+selectA1+`}}`).Result.Error.GetReason(), strings.TrimPrefix(want, "OK"))
	}

	limited := s.rest("GET /v1/games", "", "X-Forwarded-For: 192.0.2.1")
	if limited.code != http.StatusTooManyRequests || limited.header.Get("Retry-After") == "" || !strings.Contains(limited.body, "retryDelay") {
		t.Errorf("with a forged address: got %v, want a 429 that says when to retry", limited)
	}
	if events := s.rest("GET "+g.path(":watch"), "", acceptEvents); events.code != http.StatusOK || !strings.HasPrefix(events.body, "retry: ") {
		t.Errorf("an EventSource gets %v, want a 200 with retry", events)
	}
	wantReason(t, s.rest("GET /v1/games", "", "X-Api-Key: sesame").err(), "OK")
	wantEqual(t, "/readyz", s.rest("GET /readyz", "").code, http.StatusOK)
}

func TestTrustedProxyNamesTheClient(t *testing.T) {
	s := start(t, withTenCalls, func(c *service.Config) { c.TrustedProxies = []string{"127.0.0.1", "10.0.0.0/8"} })
	for _, c := range []struct{ forwardedFor, want string }{
		{"192.0.2.1", "OK"},
		{"192.0.2.1", "RATE_LIMITED"},
		{"192.0.2.2", "OK"},
		{"192.0.2.3, 192.0.2.1, 10.1.1.1", "RATE_LIMITED"}, // the first is the client's own claim
		{"2001:db8::1", "OK"},
		{"[2001:db8::2]:443", "RATE_LIMITED"}, // the same /64
	} {
		ctx := withHeader(t.Context(), "x-forwarded-for", c.forwardedFor)
		wantReason(t, errOf(s.CreateSession(ctx, parse[pb.CreateSessionRequest](twoPeople))), c.want)
		wantReason(t, s.rest("GET /v1/games", "", "X-Forwarded-For: "+c.forwardedFor).err(), "RATE_LIMITED")
	}
}

func TestStreamsAndLongPollsShareOneCap(t *testing.T) {
	for want, limit := range map[string]func(*service.Config){
		"BUSY":         func(c *service.Config) { c.MaxStreams = 3 },
		"RATE_LIMITED": func(c *service.Config) { c.RateLimit, c.MaxStreamsPerClient = 1e6, 3 },
	} {
		g := start(t, limit).create(twoPeople)
		ctx, hangUp := context.WithCancel(t.Context())
		for range 2 {
			must(must(g.WatchSession(ctx, &pb.WatchSessionRequest{Id: g.id})).Recv())
		}
		g.stream("")

		wantReason(t, errOf(g.watch(1, 0).Recv()), want)
		wantReason(t, errOf(must(g.Play(g.as(1))).Recv()), want)
		wantReason(t, g.rest("GET "+g.path(":watch"), "").err(), want)
		wantReason(t, g.rest("GET "+g.path(":wait"), "").err(), want)
		wantReason(t, errOf(g.try(1, drop("1"))), "OK")
		hangUp()
		g.awaitMetric("parlor_open_streams 1")
	}
}

func (s *server) awaitMetric(line string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		response, err := http.Get(s.MetricsURL + "/metrics")
		if err != nil {
			s.t.Fatal(err)
		}
		metrics := string(must(io.ReadAll(response.Body)))
		response.Body.Close()
		if strings.Contains(metrics, "\n"+line+"\n") {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("the metrics never had the line %s:\n%s", line, metrics)
		}
	}
}

func TestMetricsCountRESTAndGRPCAlike(t *testing.T) {
	g := start(t).create(twoPeople)
	for range 2 {
		_, _ = g.try(1, drop("1"))
		g.rest("POST "+g.path(":act"), `{"action": `+drop("1")+`}`, g.bearer(1))
	}
	g.awaitMetric(`parlor_calls_total{method="Act",reason="OK"} 1`)
	g.awaitMetric(`parlor_calls_total{method="Act",reason="NOT_YOUR_TURN"} 3`)
	g.awaitMetric(`parlor_steps_total 2`)
	wantEqual(t, "metrics on the public port", g.rest("GET /metrics", "").code, http.StatusNotFound)
}

func TestSilentClientsAreCutOff(t *testing.T) {
	s := start(t, func(c *service.Config) { c.ClientTimeout = 500 * time.Millisecond })
	for _, address := range []string{s.GRPCAddr, strings.TrimPrefix(s.URL, "http://")} {
		conn := must(net.Dial("tcp", address))
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		if _, err := io.ReadAll(conn); os.IsTimeout(err) {
			t.Errorf("a silent connection to %s stays open", address)
		}
	}
	if _, err := must(s.Play(withHeader(t.Context(), "authorization", "Bearer x"))).Recv(); err == nil {
		t.Error("a Play stream that never starts got a message")
	}
}

func TestStalledGRPCWatcherIsDisconnected(t *testing.T) {
	s := start(t, func(c *service.Config) { c.ClientTimeout = time.Second })
	g := s.create(`{"config": {"minesweeper": {"columns": 99, "rows": 99, "mines": 1}}}`)
	conn := parlortest.Dial(t, s.GRPCAddr, grpc.WithStaticStreamWindowSize(64<<10))
	must(must(pb.NewSessionServiceClient(conn).WatchSession(t.Context(), &pb.WatchSessionRequest{Id: g.id})).Recv())
	for range 200 {
		g.act(1, selectA1) // each makes a frame of 10 kB, and none has to wait for the watcher
	}
	s.awaitMetric("parlor_open_streams 0")
}

func TestUnreadAnswersCountAgainstTheirAddress(t *testing.T) {
	s := start(t, func(c *service.Config) { c.RateLimit, c.MaxStreamsPerClient = 1e6, 1e4 })
	g := s.create(`{"config": {"minesweeper": {"columns": 99, "rows": 99, "mines": 1}}}`)
	for range 3 {
		g.act(1, `{"minesweeper": {"select": {"cell": "`+strings.Repeat("x", 60_000)+`"}}}`)
	}
	must(g.resign(1))

	conn := parlortest.Dial(t, s.GRPCAddr, grpc.WithStaticStreamWindowSize(64<<10))
	for opened := 0; reason(s.rest("GET /v1/games", "").err()) == "OK"; opened++ {
		if opened == 5000 {
			t.Fatal("the server goes on queueing answers that nobody reads")
		}
		must(pb.NewSessionServiceClient(conn).WatchSession(t.Context(), &pb.WatchSessionRequest{Id: g.id, After: new(int32(0))}))
	}
	conn.Close()
	for reason(s.rest("GET /v1/games", "").err()) != "OK" {
		time.Sleep(5 * time.Millisecond)
	}
}

func TestSilentConnectionDoesNotHoldUpAShutdown(t *testing.T) {
	s := start(t, func(c *service.Config) { c.ClientTimeout = 24 * time.Hour })
	conn := must(net.Dial("tcp", s.GRPCAddr))
	defer conn.Close()
	must(conn.Read(make([]byte, 1))) // the server speaks first
	health := must(grpc_health_v1.NewHealthClient(s.Conn).Check(t.Context(), new(grpc_health_v1.HealthCheckRequest)))
	wantEqual(t, "health", health.Status, grpc_health_v1.HealthCheckResponse_SERVING)
	s.Stop()
	if _, err := io.ReadAll(conn); os.IsTimeout(err) {
		t.Error("the connection outlives the server")
	}
}

func TestTLSCoversBothPorts(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	donor.Close()
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "tls.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	s := start(t, func(c *service.Config) {
		c.TLSCert = write("CERTIFICATE", donor.Certificate().Raw)
		c.TLSKey = write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)))
	})
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(donor.Certificate())

	conn := parlortest.Dial(t, s.GRPCAddr, grpc.WithTransportCredentials(credentials.NewTLS(trust)))
	id := must(pb.NewSessionServiceClient(conn).CreateSession(t.Context(), parse[pb.CreateSessionRequest](twoPeople))).Session.Id
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true}}
	response, err := client.Get(fmt.Sprintf("https%s/v1/sessions/%s:watch", strings.TrimPrefix(s.URL, "http"), id))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	wantEqual(t, "a stream over HTTPS", []int{response.StatusCode, response.ProtoMajor}, []int{http.StatusOK, 2})
	wantEqual(t, "plain HTTP", s.rest("GET /v1/games", "").code, http.StatusBadRequest)
}
