package minesweeper

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

func hintOf(t testing.TB, match engines.Match) engines.Hint[proto.Message] {
	t.Helper()
	hint, err := match.Hint(t.Context(), 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	return hint
}

func TestBestWinsItsShare(t *testing.T) {
	// The floors lie three standard errors below the rates in the docs.
	for _, c := range []struct {
		mode         pb.Config_Mode
		games, floor int
	}{{pb.Config_BEGINNER, 1000, 955}, {pb.Config_INTERMEDIATE, 400, 338}, {pb.Config_EXPERT, 200, 87}} {
		if testing.Short() && c.mode != pb.Config_BEGINNER {
			continue
		}
		wins := 0
		for seed := range c.games {
			end, err := start(t, &pb.Config{Mode: c.mode}, fmt.Sprint("share ", seed)).PlayOut(t.Context(), []string{bestBot}, nil)
			if err != nil {
				t.Fatal(err)
			}
			wins += end.Standings()[0].Score
		}
		if wins < c.floor {
			t.Errorf("%v: won %d of %d; want at least %d", c.mode, wins, c.games, c.floor)
		}
	}
}

func TestBestNeverDiesOnACellThatItCalledSafe(t *testing.T) {
	random := engines.NewChance("shapes").Stream("configs")
	for seed := range 150 {
		columns := 1 + random.IntN(12)
		rows := 10/columns + 1 + random.IntN(8)
		config := custom(columns, rows, 1+random.IntN(columns*rows-firstOpening))
		before := start(t, config, fmt.Sprint(seed))
		_, err := before.PlayOut(t.Context(), []string{bestBot}, func(move engines.Move) {
			if viewOf(move.After).State == pb.View_LOST {
				if best := hintOf(t, before).Options[0]; best.Value == 1 || best.Value == 0 || !proto.Equal(best.Action, move.Action) {
					t.Errorf("{%v}, seed %d: lost by {%v}, where the hint was %v", config, seed, move.Action, best)
				}
			}
			before = move.After
		})
		if err != nil {
			t.Fatalf("{%v}, seed %d: %v", config, seed, err)
		}
	}
}

func TestNoGuessBoardsNeedNoGuessFromAnyFirstCell(t *testing.T) {
	for mode := range presets {
		for i, first := range []string{"A1", "E1", "E5", "I9"} {
			match, _ := play(t, start(t, &pb.Config{Mode: mode, NoGuess: true}, fmt.Sprint(i)), "uncover "+first)
			for !match.Over() {
				best := hintOf(t, match).Options[0]
				if best.Value != 1 {
					t.Fatalf("%v from %s needs a guess:\n%s", mode, first, strings.Join(viewOf(match).Rows, "\n"))
				}
				match, _ = play(t, match, "uncover "+best.Action.(*pb.Action).GetUncover().Cell)
			}
			if state := viewOf(match).State; state != pb.View_WON {
				t.Errorf("%v from %s is %v", mode, first, state)
			}
		}
	}
}

// The solver decides which layouts are dealt, so a change to what it can prove
// is a change of rules.
func TestNoGuessDealsStayTheSame(t *testing.T) {
	deals := sha256.New()
	for seed := range 20 {
		match, _ := play(t, start(t, &pb.Config{Mode: pb.Config_EXPERT, NoGuess: true}, fmt.Sprint(seed)), "uncover D4")
		deals.Write(stateOf(t, match).Mines)
	}
	if got, want := fmt.Sprintf("%.8x", deals.Sum(nil)), "203691b5b622409b"; got != want {
		t.Errorf("the deals hash to %s, not %s; if that is meant, raise the rules version", got, want)
	}
}

func TestHintGivesEachCoveredCellItsSafety(t *testing.T) {
	// One mine is among the five cells around B1, and two among the other six.
	hint := hintOf(t, laid(t, "*o..", "...*", "*..."))
	if !hint.Exact || len(hint.Options) != 11 {
		t.Fatalf("got %v", hint)
	}
	for _, option := range hint.Options {
		cell, want := option.Action.(*pb.Action).GetUncover().GetCell(), 2.0/3
		if slices.Contains([]string{"A1", "C1", "A2", "B2", "C2"}, cell) {
			want = 0.8
		}
		if math.Abs(option.Value-want) > 1e-12 {
			t.Errorf("%s is worth %v; want %v", cell, option.Value, want)
		}
	}
}

func TestEveryCellIsSafeAtFirst(t *testing.T) {
	hint := hintOf(t, start(t, &pb.Config{Mode: pb.Config_EXPERT}, ""))
	risky := slices.ContainsFunc(hint.Options, func(o engines.Option[proto.Message]) bool { return o.Value != 1 })
	if !hint.Exact || risky || len(hint.Options) != 480 || !proto.Equal(hint.Options[0].Action, action("uncover D4")) {
		t.Errorf("got %v", hint)
	}
}

func TestHintsAndBestSeeThroughWrongMarks(t *testing.T) {
	// A1 is a mine, so C1 and F1 are safe; the other mine is E1.
	unmarked := laid(t, "*o.o*.", "oooooo")
	for marks, want := range map[string]string{
		"suspect C1":      "uncover C1",
		"flag C1":         "uncover F1",
		"flag C1,flag F1": "clear C1",
	} {
		match, _ := play(t, unmarked, strings.Split(marks, ",")...)
		hint := hintOf(t, match)
		if best := hint.Options[0]; !proto.Equal(best.Action, action(want)) || best.Value != 1 {
			t.Errorf("after %s the hint is %v; want %s", marks, best, want)
		}
		end, err := match.PlayOut(t.Context(), []string{bestBot}, nil)
		if err != nil || viewOf(end).State != pb.View_WON {
			t.Errorf("after %s best ends with {%v}, %v", marks, viewOf(end), err)
		}
	}
}

func TestBestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := laid(t, field...).Think(ctx, engines.BotSeat{Seat: 1, Bot: bestBot}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// lattice is the largest board with every other cell of every other row
// uncovered, which ties all of it into one frontier.
func lattice(t testing.TB) engines.Match {
	t.Helper()
	random, rows := engines.NewChance("lattice").Stream("mines"), make([]string, 99)
	for row := range rows {
		for column := range 99 {
			switch {
			case row%2 == 1 && column%2 == 1:
				rows[row] += "o"
			case row%2 == 1 && column%4 == 2 || column == 98 || random.IntN(3) == 0:
				rows[row] += "*" // the first two keep every number above 0
			default:
				rows[row] += "."
			}
		}
	}
	return laid(t, rows...)
}

func TestHugeFrontierGetsAnEstimateAndAMove(t *testing.T) {
	match := lattice(t)
	if hint := hintOf(t, match); hint.Exact || len(hint.Options) != 99*99-49*49 {
		t.Errorf("exact is %v, with %d options", hint.Exact, len(hint.Options))
	}
	move, _, err := match.Think(t.Context(), engines.BotSeat{Seat: 1, Bot: bestBot})
	if err == nil {
		_, _, err = match.Act(1, move)
	}
	if err != nil {
		t.Error(err)
	}
}

func BenchmarkHint(b *testing.B) {
	opened := func(mines int, first grid.Cell) engines.Match {
		config := custom(99, 99, mines)
		match, _ := play(b, start(b, config, "benchmark"), "uncover "+gridOf(config).Address(first))
		return match
	}
	for name, match := range map[string]engines.Match{"Lattice": lattice(b), "Dense": opened(3000, 5000), "MostMines": opened(99*99-9, 0)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				hintOf(b, match)
			}
		})
	}
}
