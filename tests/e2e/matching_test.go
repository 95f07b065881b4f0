package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/internal/verify"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

func (s *server) match(playerID, request string) *pb.Session {
	return must(s.MatchSession(s.asPlayer(playerID), parse[pb.MatchSessionRequest](request))).Session
}

func TestPlayersMeetOnlyOnTheSameTerms(t *testing.T) {
	s := start(t, withKey)
	const request = `{"game": "connect_four", "requestId": "first"}`
	waiting := s.match("ann", request)
	wantEqual(t, "the terms", []any{waiting.Labels, waiting.WaitLimit.Seconds, waiting.Seats[1].Open}, []any{map[string]string{"pool": "default"}, int64(120), false})
	wantEqual(t, "asking again while waiting", s.match("ann", `{"game": "connect_four"}`), waiting)
	wantReason(t, errOf(s.JoinSession(s.asPlayer("eve"), &pb.JoinSessionRequest{Id: waiting.Id})), "SEAT_TAKEN")
	for _, other := range []string{`"pool": "club"`, `"turnLimit": "60s"`, `"config": {"connectFour": {"rows": 7}}`} {
		wantEqual(t, other, s.match("eve", `{"game": "connect_four", `+other+`}`).Status, pb.Session_WAITING)
	}

	full := s.match("bob", `{"config": {"connectFour": {"rows": 6}}, "pool": "default", "seats": 2}`)
	wantEqual(t, "Bob's session", []any{full.Id, full.Status}, []any{waiting.Id, pb.Session_ACTIVE})
	wantEqual(t, "a repeat, once the game runs", s.match("ann", request).Id, waiting.Id)
	wantEqual(t, "a new request", s.match("ann", `{"game": "connect_four"}`).Status, pb.Session_WAITING)
	wantReason(t, errOf(s.MatchSession(s.asPlayer("ann"), &pb.MatchSessionRequest{Game: "memory", RequestId: "first"})), "REQUEST_ID_REUSED")
}

func TestWhoeverStopsWaitingLeavesTheOthersWaiting(t *testing.T) {
	s := start(t, withKey)
	const request = `{"game": "memory", "seats": 3}`
	id := s.match("ann", request).Id
	s.match("bob", request)
	for range 2 {
		must(s.ResignSession(s.asPlayer("ann"), &pb.ResignSessionRequest{Id: id}))
	}
	s.match("cy", request)
	full := s.match("di", request)
	wantEqual(t, "the session", []any{full.Id, full.Status}, []any{id, pb.Session_ACTIVE})

	deleted := s.match("ann", request).Id
	must(s.AbortSession(s.asPlayer("ann"), &pb.AbortSessionRequest{Id: deleted}))
	wantEqual(t, "after an abort", s.match("bob", request).Version, int32(1))
}

func TestBadRequestsToMatchAreRefusedByName(t *testing.T) {
	s := start(t, withKey)
	for request, want := range map[string]string{
		`{"game": "blackjack"}`:                                                             "played alone",
		`{"game": "memory", "seats": 1}`:                                                    "seats: must be from 2 to 6",
		`{"game": "memory", "seats": 2000000000}`:                                           "seats: must be from 2 to 6",
		`{"game": "memory", "pool": "a\nb"}`:                                                "pool: ",
		`{"game": "connect_four", "ranked": true}`:                                          "turnLimit: ",
		`{"config": {"connectFour": {"opening": "44"}}, "ranked": true, "turnLimit": "9s"}`: "config: ",
	} {
		if _, err := s.MatchSession(s.asPlayer("ann"), parse[pb.MatchSessionRequest](request)); reason(err) != "INVALID_REQUEST" || !strings.Contains(err.Error(), want) {
			t.Errorf("%s got %v, want %q", request, err, want)
		}
	}
}

func TestCrowdOnTwoReplicasIsPairedOffAndSeatedByLot(t *testing.T) {
	database := withStore(pgtest.Start(t).URL)
	replicas := []*server{start(t, withKey, database), start(t, withKey, database)}
	const players = 100
	got := make([]string, 2*players)
	var crowd errgroup.Group
	for i := range got {
		crowd.Go(func() error {
			s := replicas[i%2] // each request goes to both at once
			answer, err := s.MatchSession(s.asPlayer(fmt.Sprint(i/2)), &pb.MatchSessionRequest{Game: "connect_four", RequestId: "once"})
			got[i] = answer.GetSession().GetId()
			return err
		})
	}
	if err := crowd.Wait(); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(got); i += 2 {
		wantEqual(t, "the two answers to one request", got[i], got[i+1])
	}

	s := replicas[0]
	sessions, lastCameFirst := must(s.ListSessions(s.asOperator(), new(pb.ListSessionsRequest))).Sessions, 0
	for _, session := range sessions {
		wantEqual(t, "the status", session.Status, pb.Session_ACTIVE)
		if must(s.ListSteps(t.Context(), &pb.ListStepsRequest{Id: session.Id})).Steps[1].Seat == 1 {
			lastCameFirst++
		}
	}
	if len(sessions) != players/2 || lastCameFirst == 0 || lastCameFirst == len(sessions) {
		t.Errorf("%d players made %d games, in %d of which the later player starts", players, len(sessions), lastCameFirst)
	}
}

func TestSecondRequestOfAWaitingPlayerCanBeRepeatedOnceTheGameRuns(t *testing.T) {
	onBothStoresWithKey(t, func(t *testing.T, s *server) {
		ask := func(id string) string { return s.match("ann", `{"game": "connect_four", "requestId": "`+id+`"}`).Id }
		id := ask("a")
		ask("b")
		s.match("bob", `{"game": "connect_four"}`)
		wantEqual(t, "the repeats", []string{ask("b"), ask("a")}, []string{id, id})

		s.resignAs("ann", id)
		g := &table{server: s, id: id}
		if err := verify.With()(g.get(spectator), g.history(spectator)); err != nil {
			t.Error(err)
		}
	})
}

func TestAbortInAMatchInWhichOthersWaitGivesOneSeatBack(t *testing.T) {
	s := start(t, withKey)
	const request = `{"game": "memory", "seats": 3}`
	id := s.match("ann", request).Id
	s.match("eve", request)
	for range 2 {
		left, err := s.AbortSession(s.asPlayer("eve"), &pb.AbortSessionRequest{Id: id})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "the status", left.Session.Status, pb.Session_WAITING)
		wantEqual(t, "the seat of whoever left", left.Session.You, int32(0))
	}
	s.match("bob", request)
	wantEqual(t, "the table of the third to stay", s.match("cy", request).Id, id)
}

// crowd is a game in which seat 1 scores at once, and nothing else happens.
type crowd struct{ Seats int }

func (c *crowd) ToAct() int     { return 1 }
func (c *crowd) Actions() []int { return []int{1} }
func (c *crowd) Apply(int)      {}
func (c *crowd) Scores() []int  { return append([]int{7}, make([]int, c.Seats-1)...) }

var crowdGame = custom.Define(custom.Info{ID: "crowd", Rules: "Wait.", MaxSeats: 16}, func(_ struct{}, seats int) *crowd { return &crowd{seats} })

func TestLargestSessionIsMatchedWithEveryRequestRemembered(t *testing.T) {
	s := start(t, withKey, withGames(crowdGame))
	var last *pb.Session
	for i := range 15*5 + 1 {
		last = s.match(fmt.Sprint("p", i/5), fmt.Sprintf(`{"game": "crowd", "seats": 16, "requestId": "%d"}`, i))
	}
	wantEqual(t, "the status", last.Status, pb.Session_ACTIVE)
}

func TestServerDeletesThePointersOfSessionsThatNoLongerWait(t *testing.T) {
	url := pgtest.Start(t).URL
	first := start(t, withKey, withStore(url))
	const club = `{"game": "connect_four", "pool": "club", "requestId": "once"}`
	waiting := first.match("ann", `{"game": "connect_four"}`).Id
	first.match("bob", club)
	full := first.match("cy", club).Id

	conn := must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	const pointers = ` WHERE name LIKE 'match/%'`
	must(conn.Exec(t.Context(), `UPDATE parlor_values SET value = (split_part(encode(value, 'escape'), ' ', 1) || ' 1')::bytea`+pointers))
	second := start(t, withKey, withStore(url))
	for deadline := time.Now().Add(time.Minute); must(conn.Exec(t.Context(), `SELECT FROM parlor_values`+pointers)).RowsAffected() > 1; {
		if time.Now().After(deadline) {
			t.Fatal("the full session's pointer is still stored")
		}
		time.Sleep(10 * time.Millisecond)
	}
	wantEqual(t, "a repeat", second.match("bob", club).Id, full)
	wantEqual(t, "the session that waited", second.match("di", `{"game": "connect_four"}`).Id, waiting)
	wantEqual(t, "the club's next session", second.match("eve", club).Id, first.match("fay", club).Id)
}
