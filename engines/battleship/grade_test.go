package battleship

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

func (g *table) grade(action proto.Message) engines.Grade[proto.Message] {
	g.t.Helper()
	var history engines.History
	history.Add(g.history...)
	grade, err := g.Grade(g.t.Context(), 1, action, &history)
	if err != nil {
		g.t.Fatal(err)
	}
	return grade
}

// everyFleet returns a game for each way in which seat 2 can place its two ships.
func everyFleet(t *testing.T, config *pb.Config) (games []*table) {
	placed := start(t, config, "")
	placed.play(1, autoPlaceAction())
	board := boardOf(config)
	berth := func(name string, i int) *pb.Placement {
		return &pb.Placement{Name: name, Cell: board.Address(grid.Cell(i / 2)), Vertical: i%2 == 1}
	}
	for a := range 2 * board.Cells() {
		for b := range 2 * board.Cells() {
			if match, _, err := placed.Act(2, placing(berth("a", a), berth("b", b))); err == nil {
				games = append(games, &table{Match: match, t: t})
			}
		}
	}
	return games
}

// The odds are counted by firing at every fleet that has so far answered alike.
func TestGradesAgreeWithBruteForce(t *testing.T) {
	random := engines.NewChance("grades").Stream("shots")
	for _, announce := range []bool{true, false} {
		config := custom(5, 5, 3, 2)
		config.AnnounceSunk = &announce
		games := everyFleet(t, config)
		truth := games[random.IntN(len(games))]
		for !truth.Over() {
			seat := truth.ToAct()[0]
			actions := truth.Actions(seat)
			action, fitting, hits := actions[random.IntN(len(actions))], len(games), 0
			var got engines.Grade[proto.Message]
			if seat == 1 {
				got = truth.grade(action)
			}
			for _, game := range games {
				if game.play(seat, action).Events[0].Payload.(*pb.Event).GetFired().GetHit() {
					hits++
				}
			}
			if want := float64(hits) / float64(fitting); seat == 1 && (math.Abs(got.Value-want) > 1e-9 || !got.Exact) {
				t.Fatalf("{%v}: got %+v; it hits %d of %d fleets", action, got, hits, fitting)
			}
			view := truth.View(1)
			games = slices.DeleteFunc(games, func(game *table) bool { return !proto.Equal(game.View(1), view) })
		}
	}
}

func TestLeavingAWoundedShipIsABlunderAndPlacingIsNotGraded(t *testing.T) {
	same(t, "placing", start(t, &pb.Config{}, "").grade(autoPlaceAction()).Verdict, engines.NotGraded)

	game := duel(t, nil)
	game.fire(1, "A1", "B1")
	g := game.grade(shot("A5"))
	same(t, "verdict", g.Verdict, engines.Blunder)
	same(t, "best action", g.BestAction, shot("C1"))
}

func TestSearchOfBestIsNoMistakeThoughAnotherCellIsLikelier(t *testing.T) {
	for seed := range 5 {
		game := start(t, &pb.Config{}, fmt.Sprint(seed))
		for !game.Over() {
			seat := game.ToAct()[0]
			action, _, err := game.Think(t.Context(), engines.BotSeat{Seat: seat, Bot: "best", Unread: game.history})
			if err != nil {
				t.Fatal(err)
			}
			if seat == 1 && action.(*pb.Action).GetFire() != nil {
				g := game.grade(action)
				if values, first, _ := game.hint(t.Context()); values[first] > g.Value+0.02 {
					same(t, "verdict", g.Verdict, engines.Best)
					return
				}
			}
			game.play(seat, action)
		}
	}
	t.Error("best always fired at the likeliest cell, so nothing was checked")
}
