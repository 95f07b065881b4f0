package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

// race makes n calls at once, and counts their reasons.
func race(n int, call func(i int) error) map[string]int {
	var (
		racers  sync.WaitGroup
		mu      sync.Mutex
		gun     = make(chan struct{})
		reasons = make(map[string]int)
	)
	for i := range n {
		racers.Go(func() {
			<-gun
			got := reason(call(i))
			mu.Lock()
			defer mu.Unlock()
			reasons[got]++
		})
	}
	close(gun)
	racers.Wait()
	return reasons
}

func TestRacesAndRetries(t *testing.T) {
	onBothStores(t, func(t *testing.T, shared *server) {
		for name, test := range map[string]func(*testing.T, *server){
			"BothFleetsAtOnceAreAccepted":         testBothFleets,
			"OneOfRacingMovesWins":                testRacingMoves,
			"OneOfTwentyGetsTheLastSeat":          testLastSeat,
			"RetriedHitDealsOneCard":              testRetriedHit,
			"RacingRepeatsPlayOnce":               testRacingRepeats,
			"RepeatedCreateGivesOnlyOwnTokens":    testRepeatedCreate,
			"RepeatedJoinNeverGivesAnothersToken": testRepeatedJoin,
			"RacingRestartsMakeOneSuccessor":      testRacingRestarts,
		} {
			t.Run(name, func(t *testing.T) {
				s := *shared
				s.t = t
				test(t, &s)
			})
		}
	})
}

func testBothFleets(t *testing.T, s *server) {
	for range 10 {
		g := s.create(twoAdmirals)
		got := race(2, func(i int) error { return errOf(g.try(int32(i+1), autoPlace)) })
		wantEqual(t, "reasons", got, map[string]int{"OK": 2})
		wantEqual(t, "to act", g.get(1).ToAct, []int32{1})
	}
}

func testRacingMoves(t *testing.T, s *server) {
	for i := range 10 {
		g := s.create(twoPeople)
		if i%2 == 0 {
			must(g.watch(spectator, 0).Recv()) // moves then start from memory
		}
		got := race(7, func(i int) error { return errOf(g.try(1, drop(fmt.Sprint(i+1)))) })
		wantEqual(t, "reasons", got, map[string]int{"OK": 1, "NOT_YOUR_TURN": 6})
		got = race(7, func(int) error {
			return errOf(g.Act(g.as(2), &pb.ActRequest{Id: g.id, Action: parse[pb.Action](drop("1")), IfVersion: new(int32(2))}))
		})
		wantEqual(t, "reasons with ifVersion", got, map[string]int{"OK": 1, "VERSION_MISMATCH": 6})
		wantEqual(t, "the version", g.get(1).Version, int32(3))
	}
}

func testLastSeat(t *testing.T, s *server) {
	g := s.create(oneOpenSeat)
	got := race(20, func(int) error { return errOf(s.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: g.id})) })
	wantEqual(t, "reasons", got, map[string]int{"OK": 1, "SEAT_TAKEN": 19})
	wantEqual(t, "events", kinds(g.history(1)...), "created joined started")
}

func testRetriedHit(t *testing.T, s *server) {
	g := s.create(`{"config": {"blackjack": {}}, "seed": "retry"}`)
	must(g.watch(spectator, 0).Recv())
	g.act(1, dealBlackjack)
	hit := &pb.ActRequest{Id: g.id, Action: parse[pb.Action](`{"blackjack": {"move": "HIT"}}`), RequestId: "hit", IfVersion: new(int32(2))}
	first := must(g.Act(g.as(1), hit))
	wantEqual(t, "an immediate repeat", must(g.Act(g.as(1), hit)), first)

	// On to the seat's next turn, where a hit would be legal, and through a restart.
	if first.Session.View.GetBlackjack().LastRound == nil {
		g.act(1, `{"blackjack": {"move": "STAND"}}`)
	}
	present := g.act(1, dealBlackjack).Session
	wantEqual(t, "the phase", present.View.GetBlackjack().Phase.String(), "PLAYING")
	hit.IfVersion = nil
	for range 2 {
		wantEqual(t, "a late repeat", must(g.Act(g.as(1), hit)), &pb.ActResponse{Session: present, Steps: g.history(1)[2:]})
		s.Restart()
	}

	hit.Action = parse[pb.Action](`{"blackjack": {"move": "STAND"}}`)
	wantReason(t, errOf(g.Act(g.as(1), hit)), "REQUEST_ID_REUSED")
	wantEqual(t, "the session", g.get(1), present)
}

func testRacingRepeats(t *testing.T, s *server) {
	g := s.create(loneSweeper)
	request := &pb.ActRequest{Id: g.id, Action: parse[pb.Action](selectA1), RequestId: "once"}
	wantEqual(t, "reasons", race(20, func(int) error { return errOf(g.Act(g.as(1), request)) }), map[string]int{"OK": 20})
	wantEqual(t, "the version", g.get(1).Version, int32(2))

	g = s.create(twoPeople)
	for seat := range int32(2) {
		must(g.Act(g.as(seat+1), &pb.ActRequest{Id: g.id, Action: parse[pb.Action](drop("4")), RequestId: "1"}))
	}
	wantEqual(t, "the version, after two seats used one id", g.get(1).Version, int32(3))
}

func testRepeatedCreate(t *testing.T, s *server) {
	request := parse[pb.CreateSessionRequest](oneOpenSeat)
	request.RequestId = someUUID
	first := must(s.CreateSession(t.Context(), request))
	must(s.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: first.Session.Id}))

	request.RequestId = strings.ToUpper(someUUID)
	again := must(s.CreateSession(t.Context(), request))
	wantEqual(t, "the repeat", []any{again.Session.Id, again.Session.Version, again.Tokens}, []any{first.Session.Id, int32(2), first.Tokens})
	request.Listed = true
	wantReason(t, errOf(s.CreateSession(t.Context(), request)), "REQUEST_ID_REUSED")
}

func testRepeatedJoin(t *testing.T, s *server) {
	g := s.create(`{"config": {"memory": {}}, "seats": [{}, {"open": true}, {"open": true}]}`)
	join := func(name, requestID string) (*pb.JoinSessionResponse, error) {
		return s.JoinSession(t.Context(), &pb.JoinSessionRequest{Id: g.id, Name: name, RequestId: requestID})
	}
	first := must(join("Cy", someUUID))
	wantEqual(t, "the repeat", must(join("Cy", someUUID)), first)
	wantReason(t, errOf(join("Di", someUUID)), "REQUEST_ID_REUSED")

	g.tokens[2] = first.Token
	wantEqual(t, "the repeat, with its token", must(s.JoinSession(g.as(2), &pb.JoinSessionRequest{Id: g.id, Name: "Cy", RequestId: someUUID})), first)
	must(g.resign(2))
	wantEqual(t, "the next to join", must(join("Cy", "")).Session.You, int32(2))
	wantReason(t, errOf(join("Cy", someUUID)), "REQUEST_ID_REUSED")
}

func testRacingRestarts(t *testing.T, s *server) {
	g := s.create(twoPeople)
	must(g.resign(1))
	wantEqual(t, "reasons", race(10, func(i int) error { return errOf(g.restart(int32(1 + i%2))) }), map[string]int{"OK": 10})
	wantEqual(t, "the old session", kinds(g.history(1)...), "created started resigned finished restarted")
	next := &table{server: s, id: g.get(1).NextSessionId}
	wantEqual(t, "the successor", kinds(next.history(spectator)...), "created joined started")
}
