package e2e

import (
	"context"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/errgroup"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// untilFailure reads a stream to its end.
func untilFailure[T any](stream interface{ Recv() (T, error) }) (err error) {
	for err == nil {
		_, err = stream.Recv()
	}
	return err
}

func TestWhatATokenOpenedEndsWhenItExpires(t *testing.T) {
	s := start(t, inMemory, withKey, func(c *service.Config) { c.PlayersCreate = true })
	id, other := s.createAs(s.asOperator(), annAndBob("")).Id, s.createAs(s.asOperator(), annAndBob("")).Id
	s.move("ann", other, drop("1"))
	issued := must(s.issue(s.asOperator(), `{"playerId": "bob", "ttl": "3s"}`))
	bob, cancel := context.WithTimeout(s.withToken(issued.Token), 20*time.Second)
	defer cancel()

	var calls errgroup.Group
	for what, call := range map[string]func() error{
		"WatchSession":  func() error { return untilFailure(must(s.WatchSession(bob, &pb.WatchSessionRequest{Id: id}))) },
		"WatchSessions": func() error { return untilFailure(must(s.WatchSessions(bob, new(pb.WatchSessionsRequest)))) },
		"WaitTurn":      func() error { return errOf(s.WaitTurn(bob, &pb.WaitTurnRequest{Id: id})) },
		"Play": func() error {
			play := must(s.Play(bob))
			_ = play.Send(parse[pb.PlayRequest](`{"start": {"id": "` + id + `"}}`)) // if it fails, the receive says why
			return untilFailure(play)
		},
		"Run": func() error {
			return untilFailure(must(train(bob, s.Conn, `{"config": {"memory": {}}, "count": 1}`)))
		},
	} {
		calls.Go(func() error {
			wantRefusal(t, what, call(), "TOKEN_INVALID", "has expired")
			wantEqual(t, what+" ended early", time.Now().Before(issued.ExpireTime.AsTime()), false)
			return nil
		})
	}
	calls.Go(func() error {
		// The move is made, so only the wait ends.
		wantReason(t, errOf(s.Act(bob, &pb.ActRequest{Id: other, Text: "2", Wait: true})), "OK")
		wantEqual(t, "Act waited on", time.Since(issued.ExpireTime.AsTime()) > 10*time.Second, false)
		return nil
	})
	events := s.rest("GET /v1/sessions/"+id+":watch?access_token="+issued.Token, "", acceptEvents).body
	if _, failure, _ := strings.Cut(events, "event: failure"); !strings.Contains(failure, "has expired") {
		t.Errorf("the events were %q", events)
	}
	_ = calls.Wait()
}

func TestGuestCannotRenewBeyondWhatTheKeyGranted(t *testing.T) {
	s := start(t, inMemory, withKey)
	guest := must(s.issue(s.asOperator(), `{"ttl": "600s"}`))
	alone := s.withToken(guest.Token)
	for what, ctx := range map[string]context.Context{"alone": alone, "passed on with the key": withHeader(alone, "x-api-key", "sesame")} {
		wantEqual(t, what, must(s.issue(ctx, `{"ttl": "31536000s"}`)).ExpireTime, guest.ExpireTime)
	}
	wantEqual(t, "a shorter life", must(s.issue(alone, `{"ttl": "60s"}`)).ExpireTime.Seconds < guest.ExpireTime.Seconds, true)
	wantEqual(t, "renewed by the key", must(s.issue(s.asPlayer(guest.PlayerId), `{}`)).ExpireTime.Seconds > guest.ExpireTime.Seconds, true)
}

func TestSeatsTokenNarrowsTheKey(t *testing.T) {
	s := start(t, inMemory, withKey)
	g := s.tableOf(must(s.CreateSession(s.asOperator(), parse[pb.CreateSessionRequest](twoPeople))))
	players := s.createAs(s.asOperator(), annAndBob("")).Id
	both := withHeader(g.as(1), "x-api-key", "sesame")

	wantReason(t, errOf(s.DeleteSession(both, &pb.DeleteSessionRequest{Id: players})), "API_KEY_INVALID")
	wantReason(t, errOf(s.issue(both, `{"playerId": "ann"}`)), "API_KEY_INVALID")
	results := must(s.BatchAct(both, &pb.BatchActRequest{Requests: []*pb.BatchAction{{Id: players, PlayerId: "ann", Text: "1"}, {Id: g.id, Text: "1"}}})).Results
	wantEqual(t, "the batch", []string{results[0].Error.GetReason(), results[1].Error.GetReason()}, []string{"API_KEY_INVALID", ""})
	wantReason(t, errOf(s.CreateSession(both, parse[pb.CreateSessionRequest](twoPeople))), "OK")
}

func TestTokensAudienceExtensionsAndStartAreChecked(t *testing.T) {
	s := start(t, inMemory, func(c *service.Config) { c.PlayerSecret = rightsSecret })
	for _, c := range []struct {
		header, claims map[string]any
		problem        string
	}{
		{claims: map[string]any{"aud": "parlor"}},
		{claims: map[string]any{"aud": []string{"billing", "parlor"}}},
		{claims: map[string]any{"aud": "billing"}, problem: "another service"},
		{claims: map[string]any{"nbf": time.Now().Add(time.Minute).Unix()}},
		{claims: map[string]any{"nbf": time.Now().Add(time.Hour).Unix()}, problem: "not valid yet"},
		{header: map[string]any{"crit": []string{"b64"}, "b64": true}, problem: "crit"},
		{header: map[string]any{"alg": "none"}, problem: "HS256"},
	} {
		claims := jwt.MapClaims{"sub": "ann", "exp": time.Now().Add(2 * time.Hour).Unix()}
		maps.Copy(claims, c.claims)
		token := jwt.NewWithClaims(jwt.SigningMethodHS256, claims)
		maps.Copy(token.Header, c.header)
		_, err := s.ListSessions(s.withToken(must(token.SignedString([]byte(rightsSecret)))), new(pb.ListSessionsRequest))
		if c.problem == "" {
			wantReason(t, err, "OK")
		} else {
			wantRefusal(t, c.problem, err, "TOKEN_INVALID", c.problem)
		}
	}
}
