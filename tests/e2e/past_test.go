package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/internal/verify"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

var smallGames = map[string]string{
	"blackjack":    `{"blackjack": {"rules": "CASINO", "maxRounds": 9, "decks": 1, "penetration": 30}}, "seats": [{}]`,
	"connect four": `{"connectFour": {"columns": 5, "rows": 4}}, "seats": [{}, {}]`,
	"memory":       `{"memory": {"pairs": 3, "delays": {"secondCard": "0s", "reveal": "0s"}}}, "seats": [{}, {}]`,
	"minesweeper":  `{"minesweeper": {"mode": "EXPERT", "noGuess": true}}, "seats": [{}]`,
	"battleship":   `{"battleship": {"columns": 5, "rows": 5, "fleet": [{"name": "raft", "length": 3}]}}, "seats": [{}, {}]`,
}

// playRecorded makes so many moves: the first that is legal, or in Minesweeper the hint. It
// returns what each viewer was shown at each version.
func (g *table) playRecorded(moves int) (shown [][]*pb.Session) {
	for i := 0; ; i++ {
		var views []*pb.Session
		for viewer := range int32(len(g.tokens) + 1) {
			views = append(views, g.get(viewer))
		}
		if shown = append(shown, views); len(views[0].ToAct) == 0 || i == moves {
			return shown
		}
		seat := g.as(views[0].ToAct[0])
		action := must(g.ListActions(seat, &pb.ListActionsRequest{Id: g.id})).Actions[0]
		if i > 0 && views[0].Game == "minesweeper" {
			action = must(g.GetHint(seat, &pb.GetHintRequest{Id: g.id})).Action
		}
		must(g.Act(seat, &pb.ActRequest{Id: g.id, Action: action}))
	}
}

func (g *table) review(ctx context.Context, seat int32) (grades []*pb.Grade, err error) {
	for request := (&pb.ReviewSessionRequest{Id: g.id, Seat: seat}); ; {
		page, err := g.ReviewSession(ctx, request)
		if grades = append(grades, page.GetGrades()...); page.GetNextPageToken() == "" {
			return grades, err
		}
		request.PageToken = page.NextPageToken
	}
}

var withoutClocks = cmp.Options{protocmp.IgnoreFields(&pb.Session{}, "deadline", "expire_time"), protocmp.IgnoreFields(new(pb.Seat), "deadline")}

func TestPastIsExactlyWhatWasShownThen(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *server) {
		for name, game := range smallGames {
			g := s.create(`{"config": ` + game + `, "seed": "past", "hints": "ALLOWED", "turnLimit": "600s"}`)
			shown := g.playRecorded(6)
			compare := func(ctx context.Context, viewer int32, seat *int32) {
				steps := must(g.ListSteps(ctx, &pb.ListStepsRequest{Id: g.id, Views: true, Seat: seat})).Steps
				for i, then := range shown {
					what := fmt.Sprintf("%s, viewer %d, version %d", name, viewer, i+1)
					past := must(g.GetSession(ctx, &pb.GetSessionRequest{Id: g.id, Version: new(int32(i + 1)), Seat: seat})).Session
					wantEqual(t, what, past, then[viewer], withoutClocks)
					wantEqual(t, what, []any{steps[i].View, past.Deadline == nil && past.ExpireTime == nil}, []any{then[viewer].View, true})
				}
			}

			// While it runs, and then for anyone who names the seat.
			told := make([][]*pb.Step, len(shown[0]))
			for viewer := range int32(len(shown[0])) {
				compare(g.as(viewer), viewer, nil)
				told[viewer] = g.history(viewer)
			}
			if _, err := g.resign(1); err != nil {
				t.Fatalf("%s ended too soon for this test: %v", name, err)
			}
			for viewer := range int32(len(shown[0])) {
				compare(t.Context(), viewer, &viewer)
				wantEqual(t, name+": the steps", must(g.ListSteps(t.Context(), &pb.ListStepsRequest{Id: g.id, Seat: &viewer})).Steps[:len(shown)], told[viewer])
			}
			final := g.get(spectator)
			wantEqual(t, name+": the end", must(g.GetSession(t.Context(), &pb.GetSessionRequest{Id: g.id, Version: &final.Version})).Session, final, withoutClocks)
		}
	})
}

func TestPastOfAWaitingSessionHasItsSeatsAsTheyWere(t *testing.T) {
	s := start(t, withKey)
	for _, steps := range [][]func(id string) string{{
		func(string) string {
			return s.createAs(s.asOperator(), `{"game": "memory", "seats": [{"open": true}, {"playerId": "bob", "invited": true}, {"open": true}]}`).Id
		},
		func(id string) string {
			must(s.JoinSession(s.asPlayer("eve"), &pb.JoinSessionRequest{Id: id}))
			return id
		},
		func(id string) string {
			must(s.JoinSession(s.asPlayer("bob"), &pb.JoinSessionRequest{Id: id}))
			return id
		},
		func(id string) string { s.resignAs("eve", id); return id },
		func(id string) string { must(s.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: id})); return id },
		func(id string) string {
			must(s.JoinSession(s.asPlayer("ann"), &pb.JoinSessionRequest{Id: id}))
			return id
		},
	}, {
		func(string) string { return s.match("ann", `{"game": "memory", "seats": 3}`).Id },
		func(string) string { return s.match("bob", `{"game": "memory", "seats": 3}`).Id },
		func(string) string { return s.match("eve", `{"game": "memory", "seats": 3}`).Id },
	}} {
		var id string
		var shown []*pb.Session
		for _, step := range steps {
			id = step(id)
			shown = append(shown, must(s.GetSession(s.asPlayer("ann"), &pb.GetSessionRequest{Id: id})).Session)
		}
		for _, then := range shown {
			wantEqual(t, "the past", must(s.GetSession(s.asPlayer("ann"), &pb.GetSessionRequest{Id: id, Version: &then.Version})).Session, then, withoutClocks)
		}
	}
}

func TestForkGoesOnFromAVersionAndVerifies(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *server) {
		for name, game := range smallGames {
			g := s.create(`{"config": ` + game + `, "seed": "past", "hints": "ALLOWED", "listed": true, "turnLimit": "600s"}`)
			then := g.playRecorded(6)[4][1]
			must(g.resign(1))

			request := &pb.ForkSessionRequest{Id: g.id, Version: &then.Version, RequestId: fmt.Sprintf("%.28s%08x", someUUID, len(name)+int(name[1])<<8)}
			forked := must(g.ForkSession(g.as(1), request))
			wantEqual(t, name+": a repeat's tokens", must(g.ForkSession(g.as(1), request)).Tokens, forked.Tokens)
			got := forked.Session
			wantEqual(t, name, []any{got.View, got.Config, got.Version, got.SeedChosen, got.Listed, got.TurnLimit == nil}, []any{then.View, then.Config, then.Version, true, false, true})

			fork := s.tableOf(&pb.CreateSessionResponse{Session: got, Tokens: forked.Tokens})
			if must(fork.WaitTurn(fork.as(1), &pb.WaitTurnRequest{Id: fork.id})).Session.Status != pb.Session_FINISHED {
				must(fork.resign(1))
			}
			if err := verify.Session(fork.get(1), fork.history(1)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			request.Version = new(int32(1))
			wantReason(t, errOf(g.ForkSession(g.as(1), request)), "REQUEST_ID_REUSED")
		}
	})
}

func TestReviewGradesEachGameOnBothStores(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *server) {
		for name, game := range smallGames {
			g := s.create(`{"config": ` + game + `, "seed": "past", "hints": "ALLOWED"}`)
			g.playRecorded(6)
			own := must(g.review(g.as(1), 0))
			must(g.resign(1))
			wantEqual(t, name+": a seat's grades, before and after the end", must(g.review(t.Context(), 1)), own)

			all, steps := must(g.review(t.Context(), 0)), g.history(spectator)
			if len(own) == 0 || len(all) < len(own) {
				t.Errorf("%s has %d grades, %d of them for seat 1", name, len(all), len(own))
			}
			for _, grade := range all {
				wantEqual(t, name+": the move", []any{grade.Seat, grade.Action}, []any{steps[grade.Version-1].Seat, steps[grade.Version-1].Action})
			}
		}
	})
}

func TestReviewFindsTheMoveThatThrewTheGameAway(t *testing.T) {
	g := start(t).create(`{"config": {"connectFour": {"opening": "4455"}}, "seats": [{}, {}]}`)
	g.act(1, drop("1"))
	must(g.resign(1))
	grade := must(g.review(t.Context(), 0))[0]
	if best := grade.BestAction.GetConnectFour().Column; best != 3 && best != 6 || grade.BestValue != 18 || grade.Value > 0 || grade.Regret != 18-grade.Value || grade.Verdict != pb.Grade_BLUNDER || !grade.Exact {
		t.Errorf("got %v", grade)
	}
}

func TestNothingOfThePastTellsWhatTheCallerMayNotKnow(t *testing.T) {
	s := start(t)
	for name, game := range smallGames {
		for _, hints := range []string{"ALLOWED", "FORBIDDEN"} {
			g := s.create(`{"config": ` + game + `, "hints": "` + hints + `"}`)
			g.playRecorded(1)
			fork := map[bool]string{true: "OK", false: "HINTS_FORBIDDEN"}[hints == "ALLOWED"]
			wantReason(t, errOf(g.review(g.as(1), 0)), fork)
			if name != "connect four" {
				fork = "GAME_RUNNING"
			}
			wantReason(t, errOf(g.ForkSession(g.as(1), &pb.ForkSessionRequest{Id: g.id})), fork)

			// The other seat of a game for two, and a spectator.
			for _, nosy := range []context.Context{g.as(int32(len(g.tokens)-1) * 2), t.Context()} {
				wantReason(t, errOf(g.GetSession(nosy, &pb.GetSessionRequest{Id: g.id, Version: new(int32(2)), Seat: new(int32(1))})), "GAME_RUNNING")
				wantReason(t, errOf(g.ListSteps(nosy, &pb.ListStepsRequest{Id: g.id, Views: true, Seat: new(int32(1))})), "GAME_RUNNING")
				wantReason(t, errOf(g.review(nosy, 1)), "GAME_RUNNING")
			}
		}
	}
}

func TestForkNeedsTheRightToCreateAndGoodSeats(t *testing.T) {
	s := start(t, withKey)
	g := s.tableOf(must(s.CreateSession(s.asOperator(), &pb.CreateSessionRequest{Game: "connect_four"})))
	for request, want := range map[string]string{
		`{}`:                                 "OK",
		`{"seats": [{"bot": "best"}, {}]}`:   "OK",
		`{"seats": [{}, {}]}`:                "OK",
		`{"seats": [{}, {"playerId": "a"}]}`: "API_KEY_INVALID",
		`{"seats": [{}, {"open": true}]}`:    "INVALID_REQUEST",
		`{"seats": [{}]}`:                    "INVALID_REQUEST",
		`{"version": 0}`:                     "OUT_OF_RANGE",
		`{"version": 2}`:                     "OUT_OF_RANGE",
	} {
		wantReason(t, s.rest("POST "+g.path(":fork"), request, g.bearer(1), "X-Api-Key: sesame").err(), want)
	}
	wantReason(t, s.rest("POST "+g.path(":fork"), "", g.bearer(1)).err(), "API_KEY_INVALID")
	ranked := s.createAs(s.asOperator(), annAndBob(`, "ranked": true`))
	wantReason(t, errOf(s.ForkSession(s.asOperator(), &pb.ForkSessionRequest{Id: ranked.Id})), "RANKED")
}

func TestBadRequestsForThePastAreRefusedByName(t *testing.T) {
	s := start(t)
	g := s.create(`{"config": {"connectFour": {"opening": "112233"}}, "seats": [{}, {}]}`)
	g.act(1, drop("4"))
	for suffix, want := range map[string]string{
		"?version=3": "OUT_OF_RANGE", "?version=-1": "OUT_OF_RANGE", "?seat=3": "INVALID_REQUEST", "/steps?seat=-1": "INVALID_REQUEST",
		"/review?seat=3": "INVALID_REQUEST", "/review?pageToken=cmV2aWV3IGEgMCAxCg": "INVALID_REQUEST",
	} {
		wantReason(t, s.rest("GET "+g.path(suffix), "").err(), want)
	}
	wantReason(t, s.rest("POST "+g.path(":fork"), "").err(), "GAME_OVER")
}

func TestSessionsOfFormat1HaveAPast(t *testing.T) {
	store := t.TempDir()
	must(service.Import(t.Context(), service.Config{Store: store}, bytes.NewReader(must(os.ReadFile(format1+"sessions.archive")))))
	var sessions []storedSession
	if err := json.Unmarshal(must(os.ReadFile(format1+"sessions.json")), &sessions); err != nil {
		t.Fatal(err)
	}
	s, graded := start(t, withStore(store)), map[string]bool{}
	for _, stored := range sessions {
		want := parse[pb.Session](string(stored.Session))
		g := &table{server: s, id: want.Id, tokens: map[int32]string{1: stored.Token}}
		past := must(s.GetSession(g.as(1), &pb.GetSessionRequest{Id: g.id, Version: &want.Version})).Session
		wantEqual(t, want.Game, past, want, withoutClocks, protocmp.IgnoreFields(past, "update_time"))
		if want.Status == pb.Session_FINISHED {
			graded[want.Game] = len(must(s.ReviewSession(t.Context(), &pb.ReviewSessionRequest{Id: g.id})).Grades) > 0
			must(s.ForkSession(g.as(1), &pb.ForkSessionRequest{Id: g.id, Version: new(int32(2))}))
		}
	}
	wantEqual(t, "games graded", graded, map[string]bool{"blackjack": true, "connect_four": true, "memory": true, "minesweeper": true, "battleship": true})
}

func TestForkOfAHugeHistoryIsRefusedAndNamesAVersionThatFits(t *testing.T) {
	g := start(t).create(loneSweeper)
	for range 20 {
		g.act(1, selectOf(60_000))
	}
	must(g.resign(1))
	_, err := g.ForkSession(t.Context(), &pb.ForkSessionRequest{Id: g.id})
	if reason(err) != "TOO_LARGE" || !strings.Contains(err.Error(), "before 19") {
		t.Errorf("got %v", err)
	}
	must(g.ForkSession(t.Context(), &pb.ForkSessionRequest{Id: g.id, Version: new(int32(18))}))
}
