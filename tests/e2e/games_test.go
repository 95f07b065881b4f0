package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/internal/verify"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func withGames(games ...*engines.Game) func(*service.Config) {
	return func(c *service.Config) { c.Games = games }
}

func auctionNamed(id string) *engines.Game {
	return custom.DefineWithSecrets(custom.Info{ID: id, Rules: "Bid."}, testgames.StartAuction)
}

func TestAddedGameNeedsAnIDOfItsOwn(t *testing.T) {
	for id, want := range map[string]string{
		"Tic-Tac": "snake case", "a__b": "snake case", strings.Repeat("a", 33): "at most 32",
		"memory": "that of Memory", "connect4": "that of Connect Four", "auc_tion": "that of Auction",
		"custom": "names a field", "timed_out": "names a field",
	} {
		config := service.DefaultConfig()
		config.GRPCAddr, config.HTTPAddr, config.Store = "127.0.0.1:0", "127.0.0.1:0", ":memory:"
		config.Games = []*engines.Game{testgames.Auction, auctionNamed(id)}
		if _, err := service.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s got %v, want %q", id, err, want)
		}
	}
}

func valueOf(view *pb.View) map[string]any { return view.GetCustom().GetValue().AsMap() }

func TestAddedGameGetsAllThatTheFiveDo(t *testing.T) {
	t.Run("Pebble", func(t *testing.T) { playAuction(t, t.TempDir()) })
	t.Run("PostgreSQL", func(t *testing.T) { playAuction(t, pgtest.Start(t).URL) })
}

func playAuction(t *testing.T, store string) {
	s := start(t, withKey, withStore(store), withGames(testgames.Auction))
	s.match("ann", `{"game": "auction"}`)
	id := s.match("bob", `{"config": {"custom": {"game": "auction", "value": {"rounds": 3}}}}`).Id
	ann, bob := s.asPlayer("ann"), s.asPlayer("bob")
	first := must(s.GetSession(ann, &pb.GetSessionRequest{Id: id})).Session
	watch := must(s.WatchSession(bob, &pb.WatchSessionRequest{Id: id, After: &first.Version}))

	// Ann bids by text, and only she learns which card.
	card := must(s.GetText(ann, &pb.GetTextRequest{Id: id})).Moves[0]
	bid := &pb.ActRequest{Id: id, Text: "**" + card + "**.", RequestId: "bid"}
	version := must(s.Act(ann, bid)).Session.Version
	var seen []*pb.Step
	for len(seen) == 0 {
		seen = must(watch.Recv()).Steps
	}
	told := fmt.Sprintf("Seat %d bids.", first.You)
	wantEqual(t, "Bob's step", []any{seen[0].Action == nil, len(seen[0].Events), seen[0].Events[0].GetCustom().Value.AsMap()["text"]}, []any{true, 1, told})
	wantEqual(t, "Ann's story", must(s.GetText(ann, &pb.GetTextRequest{Id: id})).Story, []string{told + " The card is " + card + "."})
	public := valueOf(must(s.GetSession(t.Context(), &pb.GetSessionRequest{Id: id})).Session.View)
	wantEqual(t, "the hands that a spectator sees", []any{public["hand"], public["hands"]}, []any{nil, nil})
	wantReason(t, errOf(s.Act(bob, &pb.ActRequest{Id: id, Text: "100"})), "INVALID_ACTION")
	wantReason(t, errOf(s.ForkSession(s.asOperator(), &pb.ForkSessionRequest{Id: id})), "GAME_RUNNING")

	s.Restart()
	wantEqual(t, "a repeat", must(s.Act(ann, bid)).Steps[0].Version, version)
	for _, player := range []string{"bob", "ann", "bob", "bob", "ann"} {
		action := must(s.ListActions(s.asPlayer(player), &pb.ListActionsRequest{Id: id})).Actions[0]
		must(s.Act(s.asPlayer(player), &pb.ActRequest{Id: id, Action: action}))
	}
	g := &table{server: s, id: id}
	end := g.get(spectator)
	if err := verify.With(testgames.Auction)(end, g.history(spectator)); err != nil {
		t.Error(err)
	}
	standings := must(s.standings(ann, `{"game": "auction", "label": ["pool:default"]}`))
	wantEqual(t, "the standings", []int{int(standings.SessionCount), len(standings.Rows)}, []int{1, 2})
	wantEqual(t, "Ann's first view, replayed", must(s.GetSession(ann, &pb.GetSessionRequest{Id: id, Version: &first.Version})).Session.View, first.View)

	forked := must(s.ForkSession(s.asOperator(), parse[pb.ForkSessionRequest](
		fmt.Sprintf(`{"id": %q, "version": %d, "seats": [{"bot": "best"}, {"bot": "random"}]}`, id, version))))
	fork := &table{server: s, id: forked.Session.Id}
	s.awaitEnd(fork.id)
	if err := verify.With(testgames.Auction)(fork.get(spectator), fork.history(spectator)); err != nil {
		t.Errorf("the fork: %v", err)
	}

	clocked := s.createAs(s.asOperator(), `{"game": "auction", "seats": [{}, {}, {"bot": "best"}], "turnLimit": "0.1s", "onTimeout": "AUTOPLAY"}`).Id
	s.awaitEnd(clocked)
	wantEqual(t, "a game on autoplay", (&table{server: s, id: clocked}).get(spectator).Outcome.Reason, pb.Outcome_COMPLETED)

	resigned := s.createAs(s.asOperator(), `{"game": "auction", "seats": [{"playerId": "ann"}, {}]}`).Id
	s.resignAs("ann", resigned)
	wantEqual(t, "hands shown after resigning", len(valueOf((&table{server: s, id: resigned}).get(spectator).View)["hands"].([]any)), 2)
}

func TestAddedGameIsPlayedFromItsBoard(t *testing.T) {
	game := testgames.Cards()
	g := start(t, withGames(game)).create(`{"game": "cards", "seats": [{}, {}]}`)
	for turn, picks := range []int{3, 2, 1, 0, 3, 2} {
		seat := int32(1 + turn%2)
		board := must(g.GetBoard(g.as(seat), &pb.GetBoardRequest{Id: g.id}))
		for _, card := range board.Areas[0].Pieces {
			wantEqual(t, "a card of the other hand", []any{card.FaceDown, card.Label, card.Description}, []any{true, "", "face-down card"})
		}
		move := board.Moves[slices.IndexFunc(board.Moves, func(m *pb.Move) bool { return len(m.Picks) == picks })]
		wantEqual(t, move.Text+" is in any order", move.AnyOrder, picks == 3)
		must(g.Act(g.as(seat), &pb.ActRequest{Id: g.id, Text: move.Text}))

		table := must(g.GetBoard(t.Context(), &pb.GetBoardRequest{Id: g.id})).Areas[2].Pieces
		for _, id := range move.Picks {
			wantEqual(t, id+" is on the table", slices.ContainsFunc(table, func(p *pb.Piece) bool { return p.Id == id }), true)
		}
	}
	steps := must(g.ListSteps(t.Context(), &pb.ListStepsRequest{Id: g.id, After: 1, Story: true})).Steps
	wantEqual(t, "the seat that the story names", steps[1].Story[0].Parts[0].Seat, int32(2))
	if err := verify.With(game)(g.get(spectator), g.history(spectator)); err != nil {
		t.Error(err)
	}
}

func TestSessionOfAnAddedGameMovesThroughAServerWithoutIt(t *testing.T) {
	from, to := service.Config{Store: t.TempDir()}, service.Config{Store: t.TempDir()}
	s := start(t, withStore(from.Store), withGames(testgames.Auction))
	g := s.create(`{"game": "auction", "seats": [{}, {}]}`)
	want := g.get(1)
	s.Stop()

	s = start(t, withStore(from.Store))
	_, err := s.GetSession(t.Context(), &pb.GetSessionRequest{Id: g.id})
	if reason(err) != "GAME_UNAVAILABLE" || !strings.Contains(err.Error(), `"auction"`) {
		t.Errorf("got %v", err)
	}
	s.Stop()
	var archive bytes.Buffer
	must(service.Export(t.Context(), from, &archive))
	must(service.Import(t.Context(), to, bytes.NewReader(archive.Bytes())))

	g.server = start(t, withStore(to.Store), withGames(testgames.Auction))
	wantEqual(t, "the session", g.get(1), want)
}

func TestSessionThatExpiredWithoutItsGameStillVerifies(t *testing.T) {
	store := withStore(t.TempDir())
	s := start(t, store, withGames(crowdGame), func(c *service.Config) { c.ActiveExpiry = 2 * time.Second })
	g := s.create(`{"game": "crowd", "seats": [{}, {}]}`)
	s.Stop()

	s = start(t, store, func(c *service.Config) { c.ActiveExpiry = 2 * time.Second })
	s.awaitMetric("parlor_steps_total 2") // the restart renews the expiry once
	s.Stop()

	g.server = start(t, store, withGames(crowdGame))
	wantEqual(t, "the score", g.get(spectator).Outcome.Results[0].Score, int32(0))
	if err := verify.With(crowdGame)(g.get(spectator), g.history(spectator)); err != nil {
		t.Error(err)
	}
}

func TestFaultyGameFailsOnlyItsOwnSession(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	s := start(t, withGames(testgames.Trap(release)), func(c *service.Config) { c.Logger = zap.NewNop() })
	const twoSeats = `{"game": "trap", "seats": [{}, {}], "listed": true}`

	var failing errgroup.Group
	fail := func(call func() error) {
		failing.Go(func() error { wantReason(t, call(), "INTERNAL"); return nil })
	}
	tables := 0
	for _, fault := range []string{"panic", "hang"} {
		fail(func() error {
			return errOf(s.CreateSession(t.Context(), parse[pb.CreateSessionRequest](`{"config": {"custom": {"game": "trap", "value": {"fault": "`+fault+` in start"}}}}`)))
		})
		for _, place := range []string{"apply", "toact", "scores", "actions", "string", "board"} {
			g := s.create(twoSeats)
			tables++

			play := func() error { return errOf(s.Act(g.as(1), &pb.ActRequest{Id: g.id, Text: fault + " in " + place})) }
			if place == "apply" || place == "toact" || place == "scores" {
				fail(play)
				continue
			}
			wantReason(t, play(), "OK")
			if fault == "panic" {
				wantReason(t, errOf(s.GetBoard(g.as(2), &pb.GetBoardRequest{Id: g.id})), "INTERNAL")
			}
			if place == "board" {
				fail(func() error {
					frame, err := must(s.WatchSession(g.as(2), &pb.WatchSessionRequest{Id: g.id, Board: true})).Recv()
					if err != nil || frame.Board != nil {
						t.Errorf("got %v, %v; want a frame without a board", frame, err)
					}
					return errOf(s.GetBoard(g.as(2), &pb.GetBoardRequest{Id: g.id}))
				})
				continue
			}
			fail(func() error { return errOf(s.GetText(g.as(2), &pb.GetTextRequest{Id: g.id})) })
		}
	}
	_ = failing.Wait()

	// The calls that hang are still there.
	wantEqual(t, "the list", len(must(s.ListSessions(t.Context(), &pb.ListSessionsRequest{})).Sessions), tables)
	feed, views := must(s.WatchSessions(t.Context(), &pb.WatchSessionsRequest{Views: true})), 0
	for caughtUp := false; !caughtUp; {
		frame := must(feed.Recv())
		for _, session := range frame.Sessions {
			if len(valueOf(session.View)) > 0 {
				views++
			}
		}
		caughtUp = frame.CaughtUp
	}
	wantEqual(t, "views in the feed", views, tables)
	g := s.create(twoSeats)
	wantEqual(t, "another session", must(s.Act(g.as(1), &pb.ActRequest{Id: g.id, Text: "end"})).Session.Status, pb.Session_FINISHED)
	s.awaitEnd(s.create(`{"game": "trap", "seats": [{}, {}], "turnLimit": "0.1s"}`).id)
}
