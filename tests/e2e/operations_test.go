package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// An address may then hold four connections.
func withTwoStreamsEach(c *service.Config) { c.RateLimit, c.MaxStreamsPerClient = 1e6, 2 }

func TestBackEndDoesNotLockItselfOutByItsConnections(t *testing.T) {
	s := start(t, withKey, withTwoStreamsEach)
	g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", twoPeople, "X-Api-Key: sesame").body))
	for range 20 {
		wantEqual(t, "a watch", s.open("GET "+g.path(":watch"), "", "X-Api-Key: sesame").StatusCode, http.StatusOK) //nolint:bodyclose // It stays open until the test ends.
	}
	wantEqual(t, "/healthz", s.rest("GET /healthz", "").code, http.StatusOK)
	s.awaitMetric("parlor_refused_connections_total 0")
}

func TestRefusedConnectionsAreCountedAndLoggedSparingly(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	s := start(t, withKey, withTwoStreamsEach, func(c *service.Config) { c.Logger = zap.New(core) })
	began := time.Now()
	for range 4 + 50 {
		defer must(net.Dial("tcp", s.GRPCAddr)).Close()
	}
	s.awaitMetric("parlor_refused_connections_total 50")
	lines := logs.FilterMessageSnippet("refusing connections").All()
	if most := 1 + int(time.Since(began)/(10*time.Second)); len(lines) == 0 || len(lines) > most || lines[0].ContextMap()["address"] != "127.0.0.1" {
		t.Errorf("the log has %v, want one line that names the address", lines)
	}
}

func TestGuesserIsSlowedAndBackEndsAreNot(t *testing.T) {
	guess := func(t *testing.T, s *server, headers ...string) {
		for n := 0; reason(s.rest("GET /v1/games", "", append(headers, fmt.Sprint("X-Api-Key: ", n))...).err()) != "RATE_LIMITED"; n++ {
			if n == 100 {
				t.Fatal("a hundred wrong keys were answered")
			}
		}
	}
	t.Run("at the same address", func(t *testing.T) {
		s := start(t, withKey, func(c *service.Config) { c.RateLimit = 1e6 })
		operator := withHeader(t.Context(), "x-api-key", "sesame")
		must(s.ListSessions(operator, new(pb.ListSessionsRequest)))
		guess(t, s)
		wantReason(t, errOf(s.CreateSession(operator, parse[pb.CreateSessionRequest](twoPeople))), "OK")
		wantReason(t, s.rest("GET /v1/games", "").err(), "OK")
	})
	t.Run("behind one proxy", func(t *testing.T) {
		s := start(t, withKey, func(c *service.Config) { c.RateLimit, c.TrustedProxies = 1e6, []string{"127.0.0.1"} })
		guess(t, s, "X-Forwarded-For: 192.0.2.1")
		for range 30 {
			wantReason(t, s.rest("GET /v1/games", "", "X-Forwarded-For: 192.0.2.2", "X-Api-Key: last year's").err(), "API_KEY_INVALID")
		}
		wantReason(t, s.rest("POST /v1/sessions", twoPeople, "X-Forwarded-For: 192.0.2.2", "X-Api-Key: sesame").err(), "OK")
	})
}

func TestGzipRequestsAreLimitedByTheirDecompressedSize(t *testing.T) {
	s, compressed := start(t), grpc.UseCompressor(gzip.Name)
	g := s.tableOf(must(s.CreateSession(t.Context(), parse[pb.CreateSessionRequest](twoPeople), compressed)))
	for id, want := range map[string]string{g.id: "OK", strings.Repeat("a", 65<<10): "TOO_LARGE", strings.Repeat("a", 3<<19): "TOO_LARGE"} {
		wantReason(t, errOf(s.GetSession(t.Context(), &pb.GetSessionRequest{Id: id}, compressed)), want)
		play := must(s.Play(g.as(1), compressed))
		if err := play.Send(&pb.PlayRequest{Kind: &pb.PlayRequest_Start{Start: &pb.WatchSessionRequest{Id: id}}}); err != nil {
			t.Fatal(err)
		}
		wantReason(t, errOf(play.Recv()), want)
	}
}

func TestAnswersToGzipRequestsDoNotPassForUnread(t *testing.T) {
	s := start(t, func(c *service.Config) { c.RateLimit = 1e6 })
	g := s.create(`{"config": {"minesweeper": {}}}`)
	for range 3 {
		g.act(1, `{"minesweeper": {"select": {"cell": "`+strings.Repeat("x", 60_000)+`"}}}`)
	}
	for read := 0; read < 40<<20; { // which gzip would make a thousandth of that
		page, err := s.ListSteps(g.as(1), &pb.ListStepsRequest{Id: g.id}, grpc.UseCompressor(gzip.Name))
		if err != nil || proto.Size(page) < 60_000 {
			t.Fatalf("after %d bytes: got %d more, and %v", read, proto.Size(page), err)
		}
		read += proto.Size(page)
	}
}

func TestAlertingSeriesStartAtZero(t *testing.T) {
	s := start(t)
	for _, method := range []string{"Act", "PlayAction", "WatchSession"} {
		for _, reason := range []string{"OK", "INTERNAL", "STORE_UNAVAILABLE"} {
			s.awaitMetric(fmt.Sprintf(`parlor_calls_total{method=%q,reason=%q} 0`, method, reason))
		}
	}
}

// startBare starts a server that the test stops by itself.
func startBare(t *testing.T, drainDelay time.Duration) (*service.Server, *server) {
	config := service.DefaultConfig()
	config.GRPCAddr, config.HTTPAddr, config.Store, config.DrainDelay = "127.0.0.1:0", "127.0.0.1:0", t.TempDir(), drainDelay
	running := must(service.Start(t.Context(), config))
	t.Cleanup(func() { _ = running.Shutdown(t.Context()) })
	conn := parlortest.Dial(t, running.GRPCAddr())
	return running, &server{&parlortest.Server{URL: "http://" + running.HTTPAddr(), Conn: conn}, pb.NewSessionServiceClient(conn), nil, t}
}

func TestOnlyReadinessFailsDuringTheDrainDelay(t *testing.T) {
	running, s := startBare(t, time.Hour)
	health := must(grpc_health_v1.NewHealthClient(s.Conn).Watch(t.Context(), new(grpc_health_v1.HealthCheckRequest)))
	wantEqual(t, "health before", must(health.Recv()).Status, grpc_health_v1.HealthCheckResponse_SERVING)
	open := s.create(twoPeople)
	stream := open.watch(1, 0)
	must(stream.Recv())

	delay, endDelay := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- running.Shutdown(delay) }()
	wantEqual(t, "health", must(health.Recv()).Status, grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	wantEqual(t, "/readyz and /healthz", []int{s.rest("GET /readyz", "").code, s.rest("GET /healthz", "").code}, []int{503, 200})

	open.act(1, drop("1"))
	wantEqual(t, "steps on the open stream", len(must(stream.Recv()).Steps), 1)
	bot := s.create(`{"config": {"connectFour": {}}}`)
	answered := must(s.Act(bot.as(1), &pb.ActRequest{Id: bot.id, Action: parse[pb.Action](drop("1")), Wait: true}))
	wantEqual(t, "a move and the bot's answer", len(answered.Steps), 2)
	clock := s.create(`{"config": {"connectFour": {}}, "seats": [{}, {}], "turnLimit": "0.1s"}`)
	wantEqual(t, "the clock", ending(must(s.WaitTurn(clock.as(2), &pb.WaitTurnRequest{Id: clock.id})).Session), "TIMED_OUT LOSS WIN")

	endDelay()
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestHealthAndReflectionStreamsDoNotHoldUpTheStop(t *testing.T) {
	running, s := startBare(t, 0)
	health := must(grpc_health_v1.NewHealthClient(s.Conn).Watch(t.Context(), new(grpc_health_v1.HealthCheckRequest)))
	must(health.Recv())
	reflection := must(grpc_reflection_v1.NewServerReflectionClient(s.Conn).ServerReflectionInfo(t.Context()))
	if err := reflection.Send(parse[grpc_reflection_v1.ServerReflectionRequest](`{"listServices": ""}`)); err != nil {
		t.Fatal(err)
	}
	must(reflection.Recv())

	grace, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := running.Shutdown(grace); err != nil || grace.Err() != nil {
		t.Errorf("the stop returned %v, and its grace is %v", err, grace.Err())
	}
	_, err := health.Recv()
	if err == nil { // NOT_SERVING may come first
		_, err = health.Recv()
	}
	wantReason(t, err, "SHUTTING_DOWN")
}
