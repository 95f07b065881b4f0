package e2e

import (
	"context"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func TestFeedEndsWhenItsStoreIsAwayAndResumesWhenItIsBack(t *testing.T) {
	database := pgtest.Start(t)
	s := start(t, withKey, withStore(database.URL))
	ctx, cancel := context.WithTimeout(s.asOperator(), 30*time.Second)
	defer cancel()
	feed := s.follow(ctx, new(pb.WatchSessionsRequest))

	database.Stop()
	var err error
	for err == nil {
		_, err = feed.stream.Recv()
	}
	wantReason(t, err, "STORE_UNAVAILABLE")

	database.Restart()
	other := start(t, withKey, withStore(database.URL))
	missed := other.createAs(other.asOperator(), annAndBob(""))
	s.follow(s.asOperator(), &pb.WatchSessionsRequest{Cursor: feed.cursor}).wantSeen("resumed", missed)
}

type object = *structpb.Struct

// waitingGame is a game that is only created and looked at. Its other methods are never called.
type waitingGame struct {
	engines.Rules[object, object, object, object, object]
	version    int
	viewPanics bool
}

func (g waitingGame) define() *engines.Game { return engines.Define(g) }

func (g waitingGame) Info() engines.Info {
	return engines.Info{ID: "waiting", Title: "Waiting", RulesVersion: g.version, MinSeats: 2, MaxSeats: 2, DefaultSeats: 2}
}
func (waitingGame) Configure(object, engines.Table) error                     { return nil }
func (waitingGame) Start(object, int, engines.Chance) object                  { return new(structpb.Struct) }
func (waitingGame) ToAct(_, _ object) []engines.Seat                          { return []engines.Seat{1} }
func (waitingGame) Standings(_, _ object) []engines.Standing                  { return make([]engines.Standing, 2) }
func (waitingGame) Bots(object) []engines.Bot[object, object, object, object] { return nil }

func (g waitingGame) View(_, _ object, _ engines.Viewer) object {
	if g.viewPanics {
		panic("no view")
	}
	return new(structpb.Struct)
}

func TestSessionThatAServerCannotViewComesWithoutItsView(t *testing.T) {
	for name, games := range map[string][]*engines.Game{
		"no game":       nil,
		"older rules":   {waitingGame{version: 1}.define()},
		"a view panics": {waitingGame{version: 2, viewPanics: true}.define()},
	} {
		t.Run(name, func(t *testing.T) {
			store := withStore(t.TempDir())
			s := start(t, withKey, store, withGames(waitingGame{version: 2}.define()))
			cursor := s.follow(s.asOperator(), new(pb.WatchSessionsRequest)).cursor
			want := s.createAs(s.asOperator(), `{"game": "waiting", "seats": [{"playerId": "ann"}, {"playerId": "bob"}]}`)
			want.View = nil
			anns := proto.CloneOf(want)
			anns.You = 1
			s.Stop()

			h := startHook(t)
			s = start(t, withKey, store, withGames(games...), h.configure)
			wantEqual(t, "the list", must(s.ListSessions(s.asOperator(), new(pb.ListSessionsRequest))).Sessions, []*pb.Session{want})
			wantEqual(t, "Ann's turns", must(s.ListSessions(s.asPlayer("ann"), &pb.ListSessionsRequest{ToAct: true})).Sessions, []*pb.Session{anns})
			wantEqual(t, "a new feed", s.follow(s.asPlayer("ann"), &pb.WatchSessionsRequest{Views: true}).seen[want.Id], anns)
			wantEqual(t, "a resumed feed", s.follow(s.asOperator(), &pb.WatchSessionsRequest{Views: true, Cursor: cursor}).seen[want.Id], want)
			wantEqual(t, "the webhook", h.await(want)[0], want)
		})
	}
}

func TestOnlyTheKeyListsTheSessionsThatAreFailing(t *testing.T) {
	s := start(t, withKey, withGames(testgames.Trap(nil)))
	const againstABot = `{"game": "trap", "seats": [{"playerId": "ann"}, {"bot": "random"}]}`
	stuck := s.createAs(s.asOperator(), againstABot).Id
	s.createAs(s.asOperator(), againstABot)
	must(s.Act(s.asPlayer("ann"), &pb.ActRequest{Id: stuck, Text: "panic in actions"}))

	failing := &pb.ListSessionsRequest{Failing: true}
	for _, ctx := range []context.Context{t.Context(), s.asPlayer("ann")} {
		wantReason(t, errOf(s.ListSessions(ctx, failing)), "API_KEY_INVALID")
	}
	var listed []*pb.Session
	for deadline := time.Now().Add(30 * time.Second); len(listed) == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		listed = must(s.ListSessions(s.asOperator(), failing)).Sessions
	}
	if len(listed) != 1 || listed[0].Id != stuck {
		t.Errorf("the failing sessions are %v", listed)
	}
	failing.PlayerId = "bob"
	wantEqual(t, "Bob's failing sessions", len(must(s.ListSessions(s.asOperator(), failing)).Sessions), 0)
}
