package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

func (s *server) asOperator() context.Context {
	return withHeader(s.t.Context(), "x-api-key", "sesame")
}

// asPlayer is the API key, acting as a player.
func (s *server) asPlayer(id string) context.Context {
	return withHeader(s.asOperator(), "x-parlor-player", id)
}

func (s *server) withToken(token string) context.Context {
	return withHeader(s.t.Context(), "authorization", "Bearer "+token)
}

func (s *server) issue(ctx context.Context, request string) (*pb.IssueTokenResponse, error) {
	return pb.NewPlayerServiceClient(s.Conn).IssueToken(ctx, parse[pb.IssueTokenRequest](request))
}

func (s *server) createAs(ctx context.Context, request string) *pb.Session {
	return must(s.CreateSession(ctx, parse[pb.CreateSessionRequest](request))).Session
}

func (s *server) move(playerID, id, action string) *pb.Session {
	return must(s.Act(s.asPlayer(playerID), &pb.ActRequest{Id: id, Action: parse[pb.Action](action)})).Session
}

// annAndBob is a request for a game between two players, with more fields.
func annAndBob(more string) string {
	return `{"game": "connect_four", "seats": [{"playerId": "ann"}, {"playerId": "bob"}]` + more + `}`
}

func TestPlayersTokenSpeaksForTheirSeatAcrossARestart(t *testing.T) {
	s := start(t, withKey)
	ann := s.withToken(must(s.issue(s.asOperator(), `{"playerId": "ann", "name": "Ann"}`)).Token)
	created := must(s.CreateSession(s.asOperator(), parse[pb.CreateSessionRequest](`{"game": "Connect Four", "seats": [{"open": true}, {"playerId": "bob"}]}`)))
	id := created.Session.Id
	wantEqual(t, "tokens", len(created.Tokens), 0)
	wantReason(t, errOf(s.Act(ann, &pb.ActRequest{Id: id, Action: parse[pb.Action](drop("1")), IfVersion: new(int32(9))})), "TOKEN_MISSING")

	s.Restart()
	for range 2 {
		joined := must(s.JoinSession(ann, &pb.JoinSessionRequest{Id: id}))
		wantEqual(t, "the seat", []any{joined.Token, joined.Session.You, joined.Session.Version}, []any{"", int32(1), int32(2)})
	}
	acted := must(s.Act(ann, &pb.ActRequest{Id: id, Action: parse[pb.Action](drop("1"))}))
	wantEqual(t, "seats", acted.Session.Seats, []*pb.Seat{
		{Number: 1, Name: "Ann", PlayerId: "ann", Ready: true}, {Number: 2, Name: "bob", PlayerId: "bob", Ready: true},
	})
	wantEqual(t, "the time", acted.Session.UpdateTime, acted.Steps[0].Time)
	wantEqual(t, "the event", must(s.ListSteps(ann, &pb.ListStepsRequest{Id: id})).Steps[1].Events[0].GetJoined().PlayerId, "ann")
}

func TestOnlyAGuestTradesItsTokenForAFreshOne(t *testing.T) {
	open := start(t)
	guest := must(open.issue(t.Context(), `{"name": "Gus", "ttl": "60s"}`))
	fresh := must(open.issue(open.withToken(guest.Token), `{}`))
	if !strings.HasPrefix(guest.PlayerId, "guest-") || fresh.PlayerId != guest.PlayerId || time.Until(fresh.ExpireTime.AsTime()) < 29*24*time.Hour {
		t.Errorf("got %v, and then %v", guest, fresh)
	}
	wantEqual(t, "the creator's seat", open.createAs(open.withToken(fresh.Token), loneSweeper).Seats[0], &pb.Seat{Number: 1, Name: "Gus", PlayerId: guest.PlayerId, Ready: true})
	wantReason(t, errOf(open.issue(t.Context(), `{"playerId": "ann"}`)), "API_KEY_INVALID")

	keyed := start(t, withKey)
	ann := must(keyed.issue(keyed.asOperator(), `{"playerId": "ann"}`))
	wantReason(t, errOf(keyed.issue(keyed.withToken(ann.Token), `{}`)), "API_KEY_INVALID")
	wantReason(t, errOf(keyed.issue(keyed.asPlayer(guest.PlayerId), `{}`)), "OK")
	for _, bad := range []string{`{"playerId": "guest-ann"}`, `{"playerId": "a b"}`, `{"playerId": "é"}`, `{"ttl": "31536001s"}`, `{"name": "a\nb"}`} {
		wantReason(t, errOf(keyed.issue(keyed.asOperator(), bad)), "INVALID_REQUEST")
	}
}

func TestBackEndSignsItsOwnTokens(t *testing.T) {
	const secret = "thirty-two bytes or more of secret"
	s := start(t, func(c *service.Config) { c.PlayerSecret = secret })
	soon := time.Now().Add(time.Hour)
	for want, claims := range map[string]jwt.MapClaims{
		"":             {"sub": "ann", "exp": soon.Unix()},
		"needs an exp": {"sub": "ann"},
		"365 days":     {"sub": "ann", "exp": soon.UnixMilli()},
		"has expired":  {"sub": "ann", "exp": 1},
		"bad sub":      {"exp": soon.Unix()},
		"bad name":     {"sub": "ann", "exp": soon.Unix(), "name": "\x1b[2J"},
		"are strings":  {"sub": 42, "exp": soon.Unix()},
	} {
		token := must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)))
		_, err := s.ListSessions(s.withToken(token), new(pb.ListSessionsRequest))
		if want == "" && err != nil || want != "" && (reason(err) != "TOKEN_INVALID" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%v got %v, want %q", claims, err, want)
		}
	}
}

func TestBadTermsAreRefusedByName(t *testing.T) {
	s := start(t, withKey)
	for request, field := range map[string]string{
		annAndBob(`, "config": {"memory": {}}`):                               "game",
		annAndBob(`, "labels": {"a:b": "c"}`):                                 "labels",
		annAndBob(`, "labels": {"pool": "c"}`):                                "labels",
		annAndBob(`, "labels": {"a": "\u0000"}`):                              "labels",
		annAndBob(`, "waitLimit": "0s"`):                                      "waitLimit",
		annAndBob(`, "ranked": true, "hints": "ALLOWED"`):                     "hints",
		`{"game": "chess"}`:                                                   "game",
		`{"game": "memory", "seats": [{"invited": true}]}`:                    "seats[0].invited",
		`{"game": "memory", "seats": [{"playerId": "a"}, {"playerId": "a"}]}`: "seats[1].playerId",
	} {
		if err := s.rest("POST /v1/sessions", request, "X-Api-Key: sesame").err(); reason(err) != "INVALID_REQUEST" || !strings.Contains(err.Error(), field+": ") {
			t.Errorf("%s got %v, want a refusal of %s", request, err, field)
		}
	}
	for _, request := range []string{annAndBob(""), `{"game": "memory", "ranked": true}`, `{"game": "memory", "labels": {"a": "b"}}`} {
		wantReason(t, errOf(s.CreateSession(s.asPlayer("ann"), parse[pb.CreateSessionRequest](request))), "API_KEY_INVALID")
	}
}

func TestInvitedSeatWaitsForItsPlayerAlone(t *testing.T) {
	s := start(t, withKey)
	const invitation = `{"game": "connect_four", "seats": [{"playerId": "ann"}, {"playerId": "bob", "invited": true}], "turnLimit": "60s", "waitLimit": "600s"}`
	waiting := s.createAs(s.asOperator(), invitation)
	if waiting.Status != pb.Session_WAITING || waiting.Deadline != nil || waiting.ExpireTime.AsTime().Sub(waiting.CreateTime.AsTime()).Round(time.Minute) != 10*time.Minute {
		t.Errorf("got %v", waiting)
	}
	wantReason(t, errOf(s.JoinSession(s.asPlayer("eve"), &pb.JoinSessionRequest{Id: waiting.Id})), "SEAT_TAKEN")
	if joined := must(s.JoinSession(s.asPlayer("bob"), &pb.JoinSessionRequest{Id: waiting.Id})).Session; joined.Deadline == nil || joined.You != 2 {
		t.Errorf("got %v", joined)
	}
}

func TestSeatMayAbortUntilEveryoneHasMoved(t *testing.T) {
	s := start(t, withKey)
	abort := func(ctx context.Context, id string) error {
		return errOf(s.AbortSession(ctx, &pb.AbortSessionRequest{Id: id}))
	}

	early := s.createAs(s.asOperator(), annAndBob("")).Id
	s.move("ann", early, drop("1"))
	for range 2 {
		aborted := must(s.AbortSession(s.asPlayer("ann"), &pb.AbortSessionRequest{Id: early})).Session
		wantEqual(t, "the outcome", aborted.Outcome, parse[pb.Outcome](`{"reason": "ABANDONED", "results": [{"seat": 1, "result": "NONE"}, {"seat": 2, "result": "NONE"}]}`))
	}

	late := s.createAs(s.asOperator(), annAndBob("")).Id
	s.move("ann", late, drop("1"))
	s.move("bob", late, drop("1"))
	wantReason(t, abort(s.asPlayer("ann"), late), "GAME_RUNNING")
	wantReason(t, abort(s.asOperator(), late), "OK")
	wantReason(t, abort(s.asPlayer("ann"), s.createAs(s.asPlayer("ann"), `{"game": "connect_four"}`).Id), "GAME_RUNNING")

	ranked := s.createAs(s.asOperator(), annAndBob(`, "ranked": true`)).Id
	wantReason(t, abort(s.asPlayer("ann"), ranked), "RANKED")
	wantReason(t, errOf(s.GetHint(s.asPlayer("ann"), &pb.GetHintRequest{Id: ranked})), "HINTS_FORBIDDEN")
	must(s.ResignSession(s.asPlayer("ann"), &pb.ResignSessionRequest{Id: ranked}))
	wantReason(t, errOf(s.RestartSession(s.asPlayer("ann"), &pb.RestartSessionRequest{Id: ranked})), "RANKED")
	wantReason(t, abort(s.asOperator(), ranked), "GAME_OVER")
}

func TestRematchRotatesTheSeatsAndCanBeDeclined(t *testing.T) {
	s := start(t, withKey)
	restart := func(playerID, id string, decline bool) *pb.Session {
		return must(s.RestartSession(s.asPlayer(playerID), &pb.RestartSessionRequest{Id: id, Decline: decline})).Session
	}
	first := s.createAs(s.asOperator(), annAndBob(`, "rotateSeats": true, "labels": {"room": "7"}`)).Id
	wantReason(t, errOf(s.RestartSession(s.asPlayer("ann"), &pb.RestartSessionRequest{Id: first, Decline: true})), "GAME_RUNNING")
	must(s.ResignSession(s.asPlayer("ann"), &pb.ResignSessionRequest{Id: first}))
	wantEqual(t, "Ann's new seat", restart("ann", first, false).You, int32(2))
	second := restart("bob", first, false)
	wantEqual(t, "the rematch", []any{second.You, second.Status, second.Labels}, []any{int32(1), pb.Session_ACTIVE, map[string]string{"room": "7"}})

	must(s.ResignSession(s.asPlayer("ann"), &pb.ResignSessionRequest{Id: second.Id}))
	wantEqual(t, "declined before it was asked for", restart("bob", second.Id, true).Outcome.GetReason(), pb.Outcome_ABANDONED)
	wantEqual(t, "the event", must(s.ListSteps(t.Context(), &pb.ListStepsRequest{Id: second.Id, After: 3})).Steps[0].Events[0].GetRestarted().GetDeclined(), true)
	wantEqual(t, "what Ann gets", restart("ann", second.Id, false).Outcome.GetReason(), pb.Outcome_ABANDONED)
}
