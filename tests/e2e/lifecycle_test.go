package e2e

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

func ending(session *pb.Session) string {
	words := []string{session.GetOutcome().GetReason().String()}
	for _, result := range session.GetOutcome().GetResults() {
		words = append(words, result.Result.String())
	}
	return strings.Join(words, " ")
}

func TestResigningEndsAGameOfTwoOnce(t *testing.T) {
	g := start(t).create(twoPeople)
	wantReason(t, errOf(g.resign(spectator)), "TOKEN_MISSING")
	first := must(g.resign(2))
	wantEqual(t, "the outcome", ending(first.Session), "RESIGNED WIN LOSS")
	wantEqual(t, "resigning again", must(g.resign(2)), first)
	wantReason(t, errOf(g.resign(1)), "GAME_OVER")
	wantReason(t, errOf(g.try(1, drop("1"))), "GAME_OVER")
}

func TestRandomPlaysOnForAResignedSeatAndTheLastSeatWins(t *testing.T) {
	g := start(t).create(`{"config": {"memory": {"delays": {"secondCard": "0s", "reveal": "0s"}}}, "seats": [{}, {}, {}]}`)
	wantEqual(t, "the status", must(g.resign(1)).Session.Status, pb.Session_ACTIVE)
	waited := must(g.WaitTurn(g.as(2), &pb.WaitTurnRequest{Id: g.id, After: new(int32(2))}))
	if step := waited.Steps[0]; step.Seat != 1 || !step.Autoplayed {
		t.Errorf("the step after the resignation is %v, want a move made for seat 1", step)
	}
	wantReason(t, errOf(g.try(1, `{"memory": {"card": 1}}`)), "GAME_OVER")
	wantEqual(t, "the outcome", ending(must(g.resign(3)).Session), "RESIGNED LOSS WIN LOSS")
}

func TestResigningBeforeTheStart(t *testing.T) {
	g := start(t).create(`{"config": {"memory": {}}, "seats": [{}, {"open": true}, {"open": true}]}`)
	wantReason(t, errOf(g.try(1, `{"memory": {"card": 1}}`)), "NOT_STARTED")
	g.tokens[3] = must(g.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: g.id, Seat: 3, Name: " Cy "})).Token
	wantEqual(t, "the seat", g.get(3).Seats[2], &pb.Seat{Number: 3, Name: "Cy", Ready: true})

	left := must(g.resign(3))
	wantEqual(t, "the seat given back", left.Session.Seats[2], &pb.Seat{Number: 3, Open: true})
	wantEqual(t, "resigning again", must(g.resign(3)), left)
	wantReason(t, errOf(g.GetSession(g.as(3), &pb.GetSessionRequest{Id: g.id})), "TOKEN_INVALID")

	wantEqual(t, "the creator resigning", ending(must(g.resign(1)).Session), "ABANDONED LOSS NONE NONE")
	wantReason(t, errOf(g.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: g.id})), "GAME_OVER")
	wantReason(t, errOf(g.restart(1)), "NOT_STARTED")
}

func TestRestartReservesEverySeatForItsPerson(t *testing.T) {
	g := start(t).create(`{"config": {"connectFour": {"rows": 5}}, "seats": [{"name": "Ann"}, {"name": "Bob"}], "seed": "old", "turnLimit": "600s"}`)
	follower := must(g.WatchSession(t.Context(), &pb.WatchSessionRequest{Id: g.id, Follow: true}))
	wantReason(t, errOf(g.restart(1)), "GAME_RUNNING")
	old := must(g.resign(1)).Session
	wantReason(t, errOf(g.restart(spectator)), "TOKEN_MISSING")

	ann := must(g.restart(1))
	next := ann.Session
	wantEqual(t, "the successor",
		[]any{next.Status, next.Config, next.TurnLimit, next.SeedChosen, next.Seats[1]},
		[]any{pb.Session_WAITING, old.Config, old.TurnLimit, false, &pb.Seat{Number: 2, Name: "Bob"}})
	wantEqual(t, "restarting again", must(g.restart(1)), ann)
	for must(follower.Recv()).GetSession().GetNextSessionId() != next.Id {
		t.Log("a frame from before the restart")
	}

	for _, seat := range []int32{0, 2} {
		wantReason(t, errOf(g.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: next.Id, Seat: seat})), "SEAT_TAKEN")
	}
	wantReason(t, errOf(g.GetSession(g.as(2), &pb.GetSessionRequest{Id: next.Id})), "TOKEN_INVALID")
	bob := must(g.restart(2))
	wantEqual(t, "once both are back", []any{bob.Session.Id, bob.Session.Status, bob.Session.You}, []any{next.Id, pb.Session_ACTIVE, int32(2)})
}

func TestLonePersonMayRestartAtAnyTime(t *testing.T) {
	g := start(t).create(`{"config": {"connectFour": {}}}`)
	wantEqual(t, "the successor", must(g.restart(1)).Session.Status, pb.Session_ACTIVE)
	wantEqual(t, "the old session", ending(g.get(1)), "RESIGNED LOSS WIN")
}

func withKey(c *service.Config) { c.APIKey = "sesame" }

func TestLobbyListsNewestFirstAndHidesTheUnlisted(t *testing.T) {
	s := start(t, withKey)
	operator := withHeader(t.Context(), "x-api-key", "sesame")
	var ids []string
	for i, table := range []string{oneOpenSeat, loneSweeper, twoPeople, twoPeople} {
		request := parse[pb.CreateSessionRequest](table)
		request.Listed = i < 3
		ids = append(ids, must(s.CreateSession(operator, request)).Session.Id)
	}
	list := func(query string, headers ...string) (found []string) {
		for token := ""; ; {
			page := parse[pb.ListSessionsResponse](s.rest(fmt.Sprintf("GET /v1/sessions?pageSize=2&pageToken=%s&%s", token, query), "", headers...).body)
			for _, session := range page.Sessions {
				if found = append(found, session.Id); session.View != nil {
					t.Error("the lobby shows a view")
				}
			}
			if token = page.NextPageToken; token == "" {
				return found
			}
		}
	}
	wantEqual(t, "all", list(""), []string{ids[2], ids[1], ids[0]})
	wantEqual(t, "by game", list("game=Connect-Four"), []string{ids[2], ids[0]})
	wantEqual(t, "by both", list("game=connect_four&status=waiting"), ids[:1])
	wantEqual(t, "with the key", list("", "X-Api-Key: sesame"), []string{ids[3], ids[2], ids[1], ids[0]})
}

func TestDeletingNeedsTheKeyAndEndsStreams(t *testing.T) {
	keyless := start(t).create(twoPeople)
	wantReason(t, keyless.rest("DELETE "+keyless.path(""), "", "X-Api-Key: anything").err(), "API_KEY_INVALID")

	s := start(t, withKey)
	g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", twoPeople, "X-Api-Key: sesame").body))
	stream := g.watch(1, 0)
	must(stream.Recv())
	wantReason(t, s.rest("DELETE "+g.path(""), "", g.bearer(1)).err(), "API_KEY_INVALID")
	wantReason(t, s.rest("DELETE "+g.path(""), "", "X-Api-Key: sesame").err(), "OK")
	wantReason(t, errOf(stream.Recv()), "SESSION_NOT_FOUND")
	wantReason(t, errOf(g.try(1, drop("1"))), "SESSION_NOT_FOUND")
	wantReason(t, s.rest("DELETE "+g.path(""), "", "X-Api-Key: sesame").err(), "SESSION_NOT_FOUND")
}
