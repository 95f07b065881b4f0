package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

const inClass = `, "labels": {"class": "7b"}`

func (s *server) standings(ctx context.Context, request string) (*pb.ListStandingsResponse, error) {
	return pb.NewStandingsServiceClient(s.Conn).ListStandings(ctx, parse[pb.ListStandingsRequest](request))
}

// wantStandings checks each row as "WHO wins-draws-losses-unplayed meanScore".
func (s *server) wantStandings(request, want string) {
	s.t.Helper()
	var rows []string
	for _, r := range must(s.standings(s.asOperator(), request)).Rows {
		rows = append(rows, fmt.Sprintf("%s%s %d-%d-%d-%d %g", r.PlayerId, r.Bot, r.Wins, r.Draws, r.Losses, r.Unplayed, r.MeanScore))
	}
	wantEqual(s.t, request, strings.Join(rows, ", "), want)
}

func (s *server) resignAs(playerID, id string) {
	must(s.ResignSession(s.asPlayer(playerID), &pb.ResignSessionRequest{Id: id}))
}

func (s *server) awaitEnd(id string) {
	for must(s.WaitTurn(s.t.Context(), &pb.WaitTurnRequest{Id: id})).Session.Status != pb.Session_FINISHED {
		continue
	}
}

func TestStandingsRankTheResultsOfALabel(t *testing.T) {
	onBothStoresWithKey(t, func(t *testing.T, s *server) {
		for i, loser := range []string{"ann", "bob", "ann", "ann"} {
			s.resignAs(loser, s.createAs(s.asOperator(), annAndBob(fmt.Sprintf(`%s, "ranked": %t`, inClass, i == 1))).Id)
		}
		s.createAs(s.asOperator(), annAndBob(inClass))
		s.resignAs("ann", s.createAs(s.asOperator(), annAndBob(`, "labels": {"class": "8a"}`)).Id)
		s.resignAs("ann", s.createAs(s.asOperator(), `{"game": "battleship", "seats": [{"playerId": "ann"}, {"bot": "best"}]`+inClass+`}`).Id)

		s.wantStandings(`{"game": "connect_four", "label": ["class:7b"]}`, "bob 3-0-1-0 0, ann 1-0-3-0 0")
		s.wantStandings(`{"game": "connect_four", "label": ["class:7b"], "ranked": true}`, "ann 1-0-0-0 0, bob 0-0-1-0 0")
		s.wantStandings(`{"game": "battleship", "label": ["class:7b"]}`, "best 1-0-0-0 0, ann 0-0-1-0 0")

		first := must(s.standings(s.asPlayer("ann"), `{"game": "connect_four", "label": ["class:7b"], "pageSize": 1}`))
		second := must(s.standings(s.asPlayer("ann"), `{"game": "connect_four", "label": ["class:7b"], "pageToken": "`+first.NextPageToken+`"}`))
		// 3 wins in 4 are 191 points, which the prior shrinks to 177.
		wantEqual(t, "the pages", []any{first.SessionCount, first.Rows[0].GetRating(), second.Rows[0].GetRating(), second.NextPageToken}, []any{int32(4), 1588.4, 1411.6, ""})
	})
}

func TestTablesOfFourAreRatedAndEqualResultsShareARank(t *testing.T) {
	s := start(t, withKey)
	const table = `{"game": "memory", "seats": [{"playerId": "ann"}, {"playerId": "bob"}, {"playerId": "cy"}, {"playerId": "di"}]` + inClass + `}`
	for _, winner := range []string{"ann", "bob", "cy"} {
		id := s.createAs(s.asOperator(), table).Id
		for _, player := range []string{"ann", "bob", "cy", "di"} {
			if player != winner {
				s.resignAs(player, id)
			}
		}
	}
	rowsOf := func(playerID string) (rows []string) {
		for _, r := range must(s.standings(s.asPlayer("di"), `{"game": "memory", "label": ["class:7b"], "playerId": "`+playerID+`"}`)).Rows {
			rows = append(rows, fmt.Sprintf("%d %s %.2f %t", r.Rank, r.PlayerId, r.MeanPlace, r.GetRating() > 1500))
		}
		return rows
	}
	wantEqual(t, "everyone", rowsOf(""), []string{"1 ann 1.67 true", "1 bob 1.67 true", "1 cy 1.67 true", "4 di 2.00 false"})
	wantEqual(t, "one player", rowsOf("di"), []string{"4 di 2.00 false"})
	wantEqual(t, "a stranger", len(rowsOf("eve")), 0)
}

func TestStandingsCountTimeouts(t *testing.T) {
	s := start(t, withKey)
	s.awaitEnd(s.createAs(s.asOperator(), annAndBob(inClass+`, "turnLimit": "0.1s"`)).Id)
	s.resignAs("ann", s.createAs(s.asOperator(), annAndBob(inClass)).Id)
	rows := must(s.standings(s.asOperator(), `{"game": "connect_four", "label": ["class:7b"]}`)).Rows
	wantEqual(t, "bob's timeouts, and ann's timeouts and losses", []int32{rows[0].Timeouts, rows[1].Timeouts, rows[1].Losses}, []int32{0, 1, 2})
}

func TestOnlyAPoolsStandingsArePublic(t *testing.T) {
	s := start(t, withKey)
	s.createAs(s.asOperator(), annAndBob(inClass))
	const class = `{"game": "memory", "label": ["class:7b"]}`
	wantReason(t, errOf(s.standings(s.asPlayer("ann"), class)), "OK")
	wantReason(t, errOf(s.standings(s.asPlayer("eve"), class)), "API_KEY_INVALID")
	wantReason(t, errOf(s.standings(t.Context(), class)), "API_KEY_INVALID")
	wantReason(t, errOf(s.standings(t.Context(), `{"game": "memory", "label": ["pool:default", "class:7b"]}`)), "API_KEY_INVALID")
	wantReason(t, errOf(s.standings(t.Context(), `{"game": "memory", "label": ["pool:default"]}`)), "OK")
	for _, bad := range []string{`{"game": "memory"}`, `{"label": ["pool:a"]}`, `{"game": "memory", "label": ["pool"]}`, `{"game": "memory", "label": ["pool:a"], "pageToken": "x"}`,
		`{"game": "memory", "label": ["pool:a"], "playerId": "a b"}`} {
		wantReason(t, errOf(s.standings(t.Context(), bad)), "INVALID_REQUEST")
	}
}

func TestStandingsCannotBeDodged(t *testing.T) {
	s := start(t, withKey, func(c *service.Config) { c.ActiveExpiry = time.Second })
	const alone = `{"config": {"blackjack": {"minRounds": 5, "maxRounds": 5}}, "ranked": true, "seats": [{"playerId": "%s"}]%s}`
	stalled := []string{
		s.createAs(s.asOperator(), annAndBob(inClass)).Id,
		s.createAs(s.asOperator(), fmt.Sprintf(alone, "staller", inClass)).Id,
		s.createAs(s.asOperator(), fmt.Sprintf(alone, "sleeper", inClass+`, "turnLimit": "0.1s"`)).Id,
	}
	quitter := s.createAs(s.asOperator(), fmt.Sprintf(alone, "quitter", inClass)).Id
	if _, err := s.Act(s.asPlayer("quitter"), &pb.ActRequest{Id: quitter, Action: parse[pb.Action](`{"blackjack": {"move": "QUIT"}}`)}); err == nil {
		t.Error("a player quit before the last round")
	}
	wantReason(t, errOf(s.AbortSession(s.asPlayer("quitter"), &pb.AbortSessionRequest{Id: quitter})), "RANKED")
	wantReason(t, errOf(s.RestartSession(s.asPlayer("quitter"), &pb.RestartSessionRequest{Id: quitter})), "RANKED")
	s.resignAs("quitter", quitter)

	const invitation = `{"game": "connect_four", "seats": [{"playerId": "cy"}, {"playerId": "di", "invited": true}]` + inClass + `}`
	s.resignAs("di", s.createAs(s.asOperator(), invitation).Id)
	must(s.AbortSession(s.asPlayer("di"), &pb.AbortSessionRequest{Id: s.createAs(s.asOperator(), invitation).Id}))
	for _, id := range stalled {
		s.awaitEnd(id)
	}
	s.wantStandings(`{"game": "connect_four", "label": ["class:7b"]}`, "bob 1-0-0-0 0, ann 0-0-1-0 0, cy 0-0-0-0 0, di 0-0-0-2 0")
	s.wantStandings(`{"game": "blackjack", "label": ["class:7b"]}`, "quitter 0-0-1-0 0, sleeper 0-0-1-0 0, staller 0-0-1-0 0")
}

func TestStandingsCannotBePadded(t *testing.T) {
	s := start(t, withKey)
	const pool = `{"game": "connect_four", "label": ["pool:default"]}`
	wantReason(t, errOf(s.CreateSession(s.asPlayer("ann"), parse[pb.CreateSessionRequest](`{"game": "connect_four"`+inClass+`}`))), "API_KEY_INVALID")

	// A player cannot be their own opponent, and a rematch with a willing loser leaves the pool.
	s.match("ann", `{"game": "connect_four"}`)
	wantEqual(t, "alone", s.match("ann", `{"game": "connect_four"}`).Status, pb.Session_WAITING)
	id := s.match("bob", `{"game": "connect_four"}`).Id
	s.resignAs("bob", id)
	must(s.RestartSession(s.asPlayer("ann"), &pb.RestartSessionRequest{Id: id}))
	s.resignAs("bob", must(s.RestartSession(s.asPlayer("bob"), &pb.RestartSessionRequest{Id: id})).Session.Id)
	s.wantStandings(pool, "ann 1-0-0-0 0, bob 0-0-1-0 0")

	// Nor does a win count over a seat that is nobody's.
	g := s.tableOf(must(s.CreateSession(s.asOperator(), parse[pb.CreateSessionRequest](`{"game": "connect_four", "seats": [{"playerId": "ann"}, {}]`+inClass+`}`))))
	must(g.resign(2))
	s.wantStandings(`{"game": "connect_four", "label": ["class:7b"]}`, "")
}

func TestStandingsCountWhatFormat2Stored(t *testing.T) {
	onEachForm(t, format2, func(t *testing.T, _, store string) {
		s := start(t, withKey, withStore(store))
		s.wantStandings(`{"game": "connect_four", "label": ["league:winter"]}`, "ann 1-0-0-0 1, bob 0-0-1-0 0")
		s.wantStandings(`{"game": "connect_four", "label": ["round:1", "league:winter"]}`, "ann 1-0-0-0 1, bob 0-0-1-0 0")
	})
}

func TestNoLabelOrPlayerIDPassesForAResult(t *testing.T) {
	s := start(t, withKey)
	const forged = `{"game": "connect_four", "seats": [{"playerId": "ann"}, {"playerId": "failing"}],
		"labels": {"s": "connect_four l:pool:default", "connect_four l": "pool:default"}}`
	s.resignAs("ann", s.createAs(s.asOperator(), forged).Id)
	s.wantStandings(`{"game": "connect_four", "label": ["pool:default"]}`, "")
	s.wantStandings(`{"game": "connect_four", "label": ["s:connect_four l:pool:default"]}`, "failing 1-0-0-0 0, ann 0-0-1-0 0")
}
