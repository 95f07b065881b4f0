package battleship

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

// table is a match with its history.
type table struct {
	engines.Match
	t       testing.TB
	history []engines.Event[proto.Message]
}

func start(t testing.TB, config *pb.Config, seed string) *table {
	t.Helper()
	filled, err := Game.Configure(config, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	match, err := Game.Start(engines.Setup{Config: filled, Seats: 2, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return &table{Match: match, t: t}
}

// duel starts a game on 5×5 with both fleets placed: a on A1 to C1, b on E4 and E5.
func duel(t testing.TB, change func(*pb.Config)) *table {
	t.Helper()
	config := custom(5, 5, 3, 2)
	if change != nil {
		change(config)
	}
	game := start(t, config, "duel")
	for _, seat := range seats {
		game.play(seat, placing(across("a", "A1"), down("b", "E4")))
	}
	return game
}

func (g *table) play(seat engines.Seat, action proto.Message) engines.Effect[proto.Message] {
	g.t.Helper()
	match, effect, err := g.Act(seat, action)
	if err != nil {
		g.t.Fatalf("seat %d plays {%v}: %v", seat, action, err)
	}
	g.Match, g.history = match, append(g.history, effect.Events...)
	return effect
}

func (g *table) fire(seat engines.Seat, cells ...string) {
	g.t.Helper()
	for _, cell := range cells {
		g.play(seat, shot(cell))
	}
}

func (g *table) view(viewer engines.Seat) *pb.View { return g.View(viewer).(*pb.View) }

func (g *table) heard(viewer engines.Seat) (events []proto.Message) {
	for _, event := range g.history {
		if event.VisibleTo(engines.Viewer{Seat: viewer, Over: g.Over()}) {
			events = append(events, event.Payload)
		}
	}
	return events
}

func across(name, cell string) *pb.Placement { return &pb.Placement{Name: name, Cell: cell} }

func down(name, cell string) *pb.Placement {
	return &pb.Placement{Name: name, Cell: cell, Vertical: true}
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, err error, reason, field, words string) {
	t.Helper()
	refusal, ok := errors.AsType[*engines.Refusal](err)
	if !ok || refusal.Reason != reason || refusal.Field != field || !strings.Contains(refusal.Message, words) {
		t.Errorf("got %#v, want %s of field %q, saying %q", err, reason, field, words)
	}
}

func TestEmptyConfigIsTheClassicGame(t *testing.T) {
	got, err := Game.Configure(nil, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	want := custom(10, 10, 5, 4, 3, 3, 2)
	want.Turns, want.AnnounceSunk = pb.Config_AGAIN_ON_HIT, new(true)
	for i, name := range []string{"carrier", "battleship", "submarine", "destroyer", "patrol_boat"} {
		want.Fleet[i].Name = name
	}
	same(t, "config", got, want)
}

func TestBadConfigIsRefusedWithItsReason(t *testing.T) {
	named := func(names ...string) *pb.Config {
		config := &pb.Config{}
		for _, name := range names {
			config.Fleet = append(config.Fleet, &pb.Ship{Name: name, Length: 2})
		}
		return config
	}
	for _, c := range []struct {
		config       *pb.Config
		field, words string
	}{
		{custom(0, 10), "columns", "5 to 26, not 0"},
		{custom(27, 10), "columns", "not 27"},
		{custom(10, 4), "rows", "5 to 26, not 4"},
		{custom(10, 27), "rows", "not 27"},
		{&pb.Config{Turns: 7}, "turns", "again on hit or alternate"},
		{custom(10, 10, slices.Repeat([]int32{1}, 11)...), "fleet", "at most 10 ships"},
		{custom(5, 7, 2, 0), "fleet[1].length", "1 to 7"},
		{custom(5, 7, 8), "fleet[0].length", "1 to 7"},
		{custom(5, 5, 5, 5, 5, 5, 5, 1), "fleet", "covers 26 cells and the board has 25"},
		{custom(11, 5, 6, 6, 6, 6, 6, 6), "fleet", "could not be laid"},
		{named(" "), "fleet[0].name", "1 to 32 characters"},
		{named(strings.Repeat("é", 33)), "fleet[0].name", "not 33"},
		{named("a\x1b[2J"), "fleet[0].name", "control character"},
		{named("a\u202eb"), "fleet[0].name", "control character"},
		{named("a\xffb"), "fleet[0].name", "UTF-8"},
		{named("Ægir", "æGIR "), "fleet[1].name", "two ships"},
		{named("tug boat", "Tug-Boat"), "fleet[1].name", "two ships"},
	} {
		_, err := Game.Configure(c.config, engines.Table{})
		refused(t, err, engines.ReasonInvalidConfig, c.field, c.words)
	}
}

func TestIllegalActionIsRefusedWithItsReason(t *testing.T) {
	half := start(t, custom(5, 5, 3, 2), "")
	half.play(1, placing(across("a", "A2")))
	half.play(2, autoPlaceAction())
	firing := duel(t, nil)
	firing.fire(1, "A1")

	const invalid = engines.ReasonInvalidAction
	for _, c := range []struct {
		game                 *table
		seat                 engines.Seat
		action               *pb.Action
		reason, field, words string
	}{
		{half, 1, &pb.Action{}, invalid, "", "placed for you, or fire"},
		{half, 1, placing(), invalid, "place.ships", "at least one"},
		{half, 1, placing(across("b", "A1"), across("c", "A4")), invalid, "place.ships[1].name", "its ships are a, b"},
		{half, 1, placing(across("b", "F1")), invalid, "place.ships[0].cell", "A1 to E5"},
		{half, 1, placing(across("b", "E1")), "SHIP_OFF_BOARD", "", "right edge from E1"},
		{half, 1, placing(down("b", "A5")), "SHIP_OFF_BOARD", "", "bottom edge from A5"},
		{half, 1, placing(down("b", "C1")), "SHIPS_OVERLAP", "", `"a" at C2`},
		{half, 1, placing(across("a", "A4")), "SHIP_PLACED", "", "still to place: b"},
		{half, 1, placing(across("b", "A4"), across("b", "A5")), "SHIP_PLACED", "", "give each ship once"},
		{half, 1, shot("A1"), "FLEET_INCOMPLETE", "", "still to place: b"},
		{half, 2, shot("A1"), engines.ReasonNotYourTurn, "", "seat 1"},
		{firing, 1, shot(" a1"), "ALREADY_FIRED", "", "A1"},
		{firing, 1, shot("A6"), invalid, "fire.cell", "A1 to E5"},
		{firing, 1, shot(""), invalid, "fire.cell", "A1 to E5"},
		{firing, 1, autoPlaceAction(), "SHIP_PLACED", "", "fire"},
		{firing, 1, placing(across("a", "A3")), "SHIP_PLACED", "", "fire"},
		{firing, 2, shot("A1"), engines.ReasonNotYourTurn, "", "seat 1"},
	} {
		_, _, err := c.game.Act(c.seat, c.action)
		refused(t, err, c.reason, c.field, c.words)
	}
}

func TestShipsAreNamedAsPeopleTypeThem(t *testing.T) {
	game := start(t, &pb.Config{}, "")
	game.play(1, placing(down(" Patrol Boat ", " j9 "), across("CARRIER", "e10")))
	same(t, "ships", game.view(1).Boards[0].Ships, []*pb.PlacedShip{
		{Name: "carrier", Cell: "E10", Length: 5},
		{Name: "patrol_boat", Cell: "J9", Vertical: true, Length: 2},
	})
}

func TestOnlyTheLastShipAdvancesTheGame(t *testing.T) {
	game := start(t, custom(5, 5, 3, 2), "")
	if !game.play(2, placing(across("a", "A1"))).Rearranged {
		t.Error("part of a fleet advances the game")
	}
	same(t, "to act", game.ToAct(), []engines.Seat{1, 2})
	if game.play(1, autoPlaceAction()).Rearranged || game.play(2, placing(across("b", "A2"))).Rearranged {
		t.Error("a complete fleet only rearranges")
	}
	same(t, "to act", game.ToAct(), []engines.Seat{1})
	same(t, "phase", game.view(1).Phase, pb.View_FIRING)
}

func TestOthersLearnOfPlacingButNoCellUntilTheEnd(t *testing.T) {
	game := start(t, custom(5, 5, 3, 2), "")
	game.play(1, placing(across("a", "B2")))
	placed := &pb.Event{Kind: &pb.Event_Placed{Placed: &pb.Placed{Seat: 1}}}
	positioned := &pb.Event{Kind: &pb.Event_Positioned{Positioned: &pb.Positioned{
		Seat: 1, Ships: []*pb.PlacedShip{{Name: "a", Cell: "B2", Length: 3}},
	}}}
	open := &pb.Board{
		Rows:  []string{".....", ".SSS.", ".....", ".....", "....."},
		Ships: positioned.GetPositioned().Ships, Unplaced: []*pb.Ship{{Name: "b", Length: 2}},
	}
	same(t, "the owner's events", game.heard(1), []proto.Message{placed, positioned})
	same(t, "the owner's board", game.view(1).Boards[0], open)
	for _, viewer := range []engines.Seat{2, engines.Spectator} {
		same(t, "events", game.heard(viewer), []proto.Message{placed})
		same(t, "board", game.view(viewer).Boards[0], &pb.Board{Rows: slices.Repeat([]string{"....."}, 5)})
	}

	game.Match = game.Resign(2)
	same(t, "events once over", game.heard(2), []proto.Message{placed, positioned})
	same(t, "board once over", game.view(2).Boards[0], open)
	same(t, "phase", game.view(2).Phase, pb.View_OVER)
}

func TestRandomFleetDoesNotDependOnTheOtherSeat(t *testing.T) {
	early, late := start(t, &pb.Config{}, "seed"), start(t, &pb.Config{}, "seed")
	early.play(1, autoPlaceAction())
	early.play(2, autoPlaceAction())
	late.play(2, placing(across("carrier", "A1")))
	late.play(2, autoPlaceAction())
	late.play(1, autoPlaceAction())
	same(t, "seat 1's board", late.view(1).Boards[0], early.view(1).Boards[0])
	if proto.Equal(early.view(1).Boards[0], early.view(2).Boards[1]) {
		t.Error("both seats have the same fleet")
	}
}

func TestAutoPlaceKeepsPlacedShipsWhileTheRestFit(t *testing.T) {
	for seed := range 10 {
		game := start(t, custom(6, 5, 2, 6, 6, 6, 6), fmt.Sprint(seed))
		game.play(1, placing(across("a", "C3")))
		game.play(2, placing(down("a", "C3"))) // which leaves three rows for four ships
		for _, seat := range seats {
			game.play(seat, autoPlaceAction())
			board := game.view(seat).Boards[seat-1]
			same(t, "ship cells", len(cellsShowing(board, markShip)), 26)
			same(t, "a is vertical", board.Ships[0].Vertical, false)
		}
		same(t, "the kept ship", game.view(1).Boards[0].Ships[0].Cell, "C3")
	}
}

func TestHitEarnsAnotherShotUnlessTurnsAlternate(t *testing.T) {
	for turns, afterHit := range map[pb.Config_Turns]engines.Seat{pb.Config_AGAIN_ON_HIT: 1, pb.Config_ALTERNATE: 2} {
		game := duel(t, func(config *pb.Config) { config.Turns = turns })
		game.fire(1, "A1")
		same(t, "after a hit", game.ToAct(), []engines.Seat{afterHit})
		game.fire(afterHit, "C3")
		same(t, "after a miss", game.ToAct(), []engines.Seat{opponent(afterHit)})
	}
}

func TestSinkingNamesTheShipButNotItsCells(t *testing.T) {
	game := duel(t, nil)
	game.history = nil
	game.fire(1, "e5", "e4")
	same(t, "events", game.heard(engines.Spectator)[1:], []proto.Message{
		&pb.Event{Kind: &pb.Event_Fired{Fired: &pb.Fired{Seat: 1, Cell: "E4", Hit: true}}},
		&pb.Event{Kind: &pb.Event_Sank{Sank: &pb.Sank{Seat: 1, Name: "b"}}},
	})
	game.fire(1, "B2")
	same(t, "boards", game.view(1).Boards[1], &pb.Board{
		Rows: []string{".....", ".o...", ".....", "....x", "....x"}, Sunk: []string{"b"}, Ready: true, LastShot: "B2",
	})
	same(t, "score", game.view(2).Boards[0].Hits, int32(2))
}

func TestUnannouncedSinkingIsKnownToItsOwnerAlone(t *testing.T) {
	game := duel(t, func(config *pb.Config) { config.AnnounceSunk = new(false) })
	game.history = nil
	game.fire(1, "E5", "E4")
	for viewer, knows := range map[engines.Seat]int{engines.Spectator: 0, 1: 0, 2: 1} {
		same(t, "sunk ships", len(game.view(viewer).Boards[1].Sunk), knows)
		same(t, "events", len(game.heard(viewer)), 2+knows)
	}
}

func TestHittingEveryCellWins(t *testing.T) {
	game := duel(t, nil)
	game.fire(1, "A1", "A2")
	game.fire(2, "E4", "A1", "E5", "B1")
	if game.Over() {
		t.Fatal("the game is over with a cell left")
	}
	game.fire(2, "C1")
	same(t, "standings", game.Standings(), []engines.Standing{{Result: engines.Loss, Score: 1}, {Result: engines.Win, Score: 5}})
	view := game.view(engines.Spectator)
	same(t, "phase", view.Phase, pb.View_OVER)
	same(t, "sunk", view.Boards[0].Sunk, []string{"b", "a"})
	same(t, "the winner's board", view.Boards[1].Rows, []string{"xSS..", "o....", ".....", "....S", "....S"})
}
