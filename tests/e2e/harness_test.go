package e2e

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	spb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// Tables that the tests share, as requests to create them.
const (
	twoPeople     = `{"config": {"connectFour": {}}, "seats": [{"name": "Ann"}, {"name": "Bob"}]}`
	oneOpenSeat   = `{"config": {"connectFour": {}}, "seats": [{"name": "Ann"}, {"open": true}]}`
	twoAdmirals   = `{"config": {"battleship": {}}, "seats": [{}, {}], "hints": "ALLOWED"}`
	loneSweeper   = `{"config": {"minesweeper": {}}}`
	autoPlace     = `{"battleship": {"autoPlace": {}}}`
	someUUID      = "7b0e6f0c-3a57-4d1e-9c52-6f1d2a8b4e90"
	unknownID     = "aaaaaaaaaaaaaaaaaaaaaaaaaa"
	spectator     = 0
	selectA1      = `{"minesweeper": {"select": {"cell": "A1"}}}`
	dealBlackjack = `{"blackjack": {"move": "DEAL"}}`
)

type server struct {
	*parlortest.Server
	pb.SessionServiceClient
	pb.AnalysisServiceClient
	t *testing.T
}

func start(t *testing.T, options ...func(*service.Config)) *server {
	t.Helper()
	s := parlortest.Start(t, options...)
	return &server{s, pb.NewSessionServiceClient(s.Conn), pb.NewAnalysisServiceClient(s.Conn), t}
}

func withStore(store string) func(*service.Config) {
	return func(c *service.Config) { c.Store = store }
}

func onBothStores(t *testing.T, test func(t *testing.T, s *server)) {
	t.Run("Pebble", func(t *testing.T) { test(t, start(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, start(t, withStore(pgtest.Start(t).URL))) })
}

// table is a session and the tokens that the test holds, by seat.
type table struct {
	*server
	id     string
	tokens map[int32]string
}

func (s *server) create(request string) *table {
	s.t.Helper()
	return s.tableOf(must(s.CreateSession(s.t.Context(), parse[pb.CreateSessionRequest](request))))
}

func (s *server) tableOf(created *pb.CreateSessionResponse) *table {
	g := &table{server: s, id: created.Session.Id, tokens: make(map[int32]string)}
	for _, token := range created.Tokens {
		g.tokens[token.Seat] = token.Token
	}
	return g
}

func (g *table) as(seat int32) context.Context {
	if seat == spectator {
		return g.t.Context()
	}
	return withHeader(g.t.Context(), "authorization", "Bearer "+g.tokens[seat])
}

func withHeader(ctx context.Context, name, value string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, name, value)
}

func (g *table) get(seat int32) *pb.Session {
	return must(g.GetSession(g.as(seat), &pb.GetSessionRequest{Id: g.id})).Session
}

func (g *table) try(seat int32, action string) (*pb.ActResponse, error) {
	return g.Act(g.as(seat), &pb.ActRequest{Id: g.id, Action: parse[pb.Action](action)})
}

func (g *table) act(seat int32, action string) *pb.ActResponse { return must(g.try(seat, action)) }

func (g *table) resign(seat int32) (*pb.ResignSessionResponse, error) {
	return g.ResignSession(g.as(seat), &pb.ResignSessionRequest{Id: g.id})
}

func (g *table) restart(seat int32) (*pb.RestartSessionResponse, error) {
	return g.RestartSession(g.as(seat), &pb.RestartSessionRequest{Id: g.id})
}

func (g *table) history(seat int32) []*pb.Step {
	var steps []*pb.Step
	for request := (&pb.ListStepsRequest{Id: g.id}); ; {
		page := must(g.ListSteps(g.as(seat), request))
		if steps = append(steps, page.Steps...); page.NextPageToken == "" {
			return steps
		}
		request.PageToken = page.NextPageToken
	}
}

func (g *table) watch(seat, after int32) pb.SessionService_WatchSessionClient {
	return must(g.WatchSession(g.as(seat), &pb.WatchSessionRequest{Id: g.id, After: &after}))
}

// playOn plays the first listed action of seat 1 until the game is over.
func (g *table) playOn() *pb.Session {
	session := must(g.WaitTurn(g.as(1), &pb.WaitTurnRequest{Id: g.id})).Session
	for session.Status != pb.Session_FINISHED {
		action := must(g.ListActions(g.as(1), &pb.ListActionsRequest{Id: g.id})).Actions[0]
		session = must(g.Act(g.as(1), &pb.ActRequest{Id: g.id, Action: action, Wait: true})).Session
	}
	return session
}

func drop(column string) string { return `{"connectFour": {"column": ` + column + `}}` }

// reply is a whole HTTP response.
type reply struct {
	code   int
	header http.Header
	body   string
}

// open sends "METHOD /path", with headers as "Name: value".
func (s *server) open(route, body string, headers ...string) *http.Response {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body)))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		request.Header.Add(name, strings.TrimSpace(value))
	}
	response := must(http.DefaultClient.Do(request))
	s.t.Cleanup(func() { response.Body.Close() })
	return response
}

func (s *server) rest(route, body string, headers ...string) reply {
	response := s.open(route, body, headers...)
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

func (g *table) path(suffix string) string { return "/v1/sessions/" + g.id + suffix }
func (g *table) bearer(seat int32) string  { return "Authorization: Bearer " + g.tokens[seat] }

func (r reply) err() error {
	if r.code == http.StatusOK {
		return nil
	}
	return status.ErrorProto(parse[spb.Status](r.body))
}

func reason(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.Domain == "parlor" {
			return info.Reason
		}
	}
	if err != nil {
		return "no reason: " + err.Error()
	}
	return "OK"
}

func wantReason(t *testing.T, err error, want string) {
	t.Helper()
	if got := reason(err); got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func errOf[T any](_ T, err error) error { return err }

func wantEqual(t *testing.T, what string, got, want any, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, protocmp.Transform())...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// kinds names the events of steps: a game's by the game, the others by themselves.
func kinds(steps ...*pb.Step) string {
	var names []string
	for _, step := range steps {
		for _, event := range step.Events {
			message := event.ProtoReflect()
			names = append(names, message.WhichOneof(message.Descriptor().Oneofs().Get(0)).JSONName())
		}
	}
	return strings.Join(names, " ")
}

func parse[T any, P interface {
	*T
	proto.Message
}](json string) P {
	message := P(new(T))
	if err := protojson.Unmarshal([]byte(json), message); err != nil {
		panic(err.Error() + " in " + json)
	}
	return message
}

// must is for calls that are not what a test is about.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
