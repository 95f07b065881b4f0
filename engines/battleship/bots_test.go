package battleship

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

func TestBotsUseEveryCell(t *testing.T) {
	for _, name := range []string{engines.RandomBot, "hunter", "best"} {
		placed, fired := map[int]bool{}, map[int]bool{}
		for seed := range 40 {
			end, err := start(t, custom(6, 5, 3, 2), fmt.Sprint(seed)).PlayOut(t.Context(), []string{name, name}, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, board := range end.View(engines.Spectator).(*pb.View).Boards {
				for _, cell := range slices.Concat(cellsShowing(board, markShip), cellsShowing(board, markHit)) {
					placed[int(cell)] = true
				}
				for _, cell := range slices.Concat(cellsShowing(board, markMiss), cellsShowing(board, markHit)) {
					fired[int(cell)] = true
				}
			}
		}
		if len(placed) != 30 || len(fired) != 30 {
			t.Errorf("of 30 cells, %s placed on %d and fired at %d", name, len(placed), len(fired))
		}
	}
}

func TestHunterFollowsAShip(t *testing.T) {
	for _, c := range []struct {
		name  string
		ships []*pb.Placement
		shots []string // after a first hit at D4
	}{
		{"up, right, down, left", []*pb.Placement{across("a", "B4"), across("b", "A7")}, []string{"D3", "E4", "D5", "C4", "B4"}},
		{"back to the first hit", []*pb.Placement{down("a", "D3"), across("b", "A7")}, []string{"D3", "D2", "D5"}},
		{"on to a ship that it grazed", []*pb.Placement{across("a", "D4"), across("b", "D3")}, []string{"D3", "D2", "D5", "E4", "F4", "E3"}},
	} {
		game := start(t, custom(7, 7, 3, 2), "")
		game.play(1, placing(across("a", "A7"), across("b", "F7")))
		game.play(2, placing(c.ships...))
		game.fire(1, "D4")
		var shots []string
		for i := range c.shots {
			if game.CheckTurn(2) == nil {
				game.fire(2, fmt.Sprint("A", i+1))
			}
			action, _, err := game.Think(t.Context(), engines.BotSeat{Seat: 1, Bot: "hunter", Unread: game.history})
			if err != nil {
				t.Fatal(err)
			}
			game.play(1, action)
			shots = append(shots, action.(*pb.Action).GetFire().Cell)
		}
		same(t, c.name, shots, c.shots)
	}
}

func TestStrongerBotWinsMoreOften(t *testing.T) {
	if testing.Short() {
		t.Skip("plays many games")
	}
	for _, bots := range [][]string{{"hunter", "best"}, {engines.RandomBot, "hunter"}} {
		const games = 30
		wins := 0
		for seed := range games {
			end, err := start(t, &pb.Config{}, fmt.Sprint(seed)).PlayOut(t.Context(), bots, nil)
			if err != nil {
				t.Fatal(err)
			}
			if end.Standings()[1].Result == engines.Win {
				wins++
			}
		}
		if 3*wins < 2*games {
			t.Errorf("%s beats %s in %d of %d games", bots[1], bots[0], wins, games)
		}
	}
}

func (g *table) hint(ctx context.Context) (values map[string]float64, first string, exact bool) {
	g.t.Helper()
	hint, err := g.Hint(ctx, 1, g.history)
	if err != nil {
		g.t.Fatal(err)
	}
	values = map[string]float64{}
	for _, option := range hint.Options {
		values[option.Action.(*pb.Action).GetFire().Cell] = option.Value
	}
	return values, hint.Options[0].Action.(*pb.Action).GetFire().Cell, hint.Exact
}

func TestHintUsesWhichShotSankAShip(t *testing.T) {
	game := start(t, custom(5, 5, 3, 2), "")
	for _, seat := range seats {
		game.play(seat, placing(down("a", "C1"), across("b", "A1")))
	}
	game.fire(1, "A1", "B1", "C1") // b sank before C1 was hit, so a runs right or down from there
	values, _, exact := game.hint(t.Context())
	same(t, "exact", exact, true)
	same(t, "options", len(values), 22)
	for cell, value := range values {
		want := 0.0
		if slices.Contains([]string{"D1", "E1", "C2", "C3"}, cell) {
			want = 0.5
		}
		same(t, cell, value, want)
	}
}

func classicOpening(t testing.TB) *table {
	game := start(t, &pb.Config{}, "")
	game.play(1, autoPlaceAction())
	game.play(2, autoPlaceAction())
	return game
}

func TestOpeningHintEstimatesThatTheCentreIsBest(t *testing.T) {
	values, first, exact := classicOpening(t).hint(t.Context())
	cells := 0.0
	for _, value := range values {
		cells += value
	}
	if exact || cells < 16.999 || cells > 17.001 || values["A1"] > 0.09 || !slices.Contains([]string{"E5", "F5", "E6", "F6"}, first) {
		t.Errorf("exact is %v, %s is first, A1 is worth %v and all together %v", exact, first, values["A1"], cells)
	}
}

func TestCancelledHintFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := classicOpening(t).Hint(ctx, 1, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkOpeningHint(b *testing.B) {
	game := classicOpening(b)
	for b.Loop() {
		game.hint(b.Context())
	}
}

func BenchmarkShot(b *testing.B) {
	game, action := classicOpening(b), shot("E5")
	for b.Loop() {
		after, _, err := game.Act(1, action)
		if err != nil {
			b.Fatal(err)
		}
		after.View(1)
	}
}
