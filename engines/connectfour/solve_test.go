package connectfour_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

func demandScore(t *testing.T, moves string, want int) {
	t.Helper()
	if got, err := connectfour.Solve(t.Context(), moves, false); err != nil || got.Score != want || !got.Exact || got.Columns != nil {
		t.Errorf("%q: got %+v, %v; want exactly %d", moves, got, err, want)
	}
}

func outOfTime(t *testing.T) context.Context {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	t.Cleanup(cancel)
	return ctx
}

// All but the first two are from Pascal Pons' benchmark.
func TestSolveGivesKnownScores(t *testing.T) {
	for moves, score := range map[string]int{
		"44 5,\r\n5":                            18,
		wonByTheLastDisc[:41]:                   1,
		"32164625":                              11,
		"274552224131661":                       0,
		"5455174361263362":                      -1,
		"52753311433677442422121":               8,
		"2252576253462244111563365343671351441": -1,
	} {
		demandScore(t, moves, score)
	}
}

// `parlor-lab connect-four-solve` runs the whole of the sets, which takes minutes.
func TestSolveAgreesWithTheReferenceSets(t *testing.T) {
	forEachReference(t, func(moves string, score int) { demandScore(t, moves, score) })
}

func forEachReference(t *testing.T, check func(moves string, score int)) {
	folder := os.Getenv("PARLOR_REFERENCE_DATA")
	if folder == "" {
		t.Skip("set PARLOR_REFERENCE_DATA to a folder that has Pons' test sets in connect-four/")
	}
	for set, positions := range map[string]int{"L3_R1": 1000, "L2_R1": 1000, "L1_R1": 1000, "L2_R2": 200, "L1_R2": 20, "L1_R3": 5} {
		text, err := os.ReadFile(filepath.Join(folder, "connect-four", "Test_"+set))
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Split(string(text), "\n")[:positions] {
			var (
				moves string
				score int
			)
			if _, err := fmt.Sscan(line, &moves, &score); err != nil {
				t.Fatalf("%s: %q: %v", set, line, err)
			}
			check(moves, score)
		}
	}
}

func TestSolveScoresOpenColumnsFromTheLeft(t *testing.T) {
	// Seat 1 has three in column 1, seat 2 three in column 2, and column 4 is full.
	got, err := connectfour.Solve(t.Context(), "444444 121212", true)
	if err != nil {
		t.Fatal(err)
	}
	var columns []int
	for _, c := range got.Columns {
		columns = append(columns, c.Column)
	}
	demandEqual(t, "columns", columns, []int{1, 2, 3, 5, 6, 7})
	demandEqual(t, "the win", got.Columns[0], connectfour.ColumnScore{Column: 1, Score: 15, Exact: true})
	demandEqual(t, "a loss", got.Columns[5], connectfour.ColumnScore{Column: 7, Score: -15, Exact: true})
	demandEqual(t, "score", []any{got.Score, got.Exact}, []any{15, true})
}

func TestSolveRefusesWhatIsNoPosition(t *testing.T) {
	for _, c := range []struct{ moves, reason, message string }{
		{"448", "INVALID_ACTION", "move 3 is '8'; give each move as a digit from 1 to 7"},
		{"0", "INVALID_ACTION", "move 1 is '0'"},
		{"4 é\x1b", "INVALID_ACTION", "move 2 is 'é'"},
		{"4\x1b", "INVALID_ACTION", `move 2 is '\x1b'`},
		{strings.Repeat("4", 60_000), "COLUMN_FULL", "move 7 is in column 4, which is full; open columns are 1, 2, 3, 5, 6, 7"},
		{"12121213", "GAME_OVER", "move 7 wins the game"},
		{wonByTheLastDisc, "GAME_OVER", "move 42 wins the game"},
		{drawn, "GAME_OVER", "fills the board"},
	} {
		_, err := connectfour.Solve(t.Context(), c.moves, true)
		demandRefusal(t, err, c.reason, "moves", c.message)
	}
}

// hard is just beyond the book, and needs a long search.
const hard = "17271626"

func TestAnalysisOutOfTimeAnswersButIsNotExact(t *testing.T) {
	if got, err := connectfour.Solve(outOfTime(t), hard, true); err != nil || got.Exact || len(got.Columns) != 7 {
		t.Errorf("Solve: got %+v, %v", got, err)
	}
	for _, config := range []*pb.Config{{Opening: hard}, sized(16, 16, 5)} {
		match := start(t, config, "")
		if hint, err := match.Hint(outOfTime(t), match.ToAct()[0], nil); err != nil || hint.Exact || len(hint.Options) < 7 {
			t.Errorf("hint under {%v}: got %+v, %v", config, hint, err)
		}
	}
}

func TestCancelledThinkingFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := connectfour.Solve(ctx, hard, false)
	errs := []error{err}
	for _, config := range []*pb.Config{{Opening: hard}, sized(16, 16, 5)} {
		match := start(t, config, "")
		_, hintErr := match.Hint(ctx, 1, nil)
		_, _, botErr := match.Think(ctx, engines.BotSeat{Seat: 1, Bot: "best"})
		errs = append(errs, hintErr, botErr)
	}
	if slices.ContainsFunc(errs, func(err error) bool { return !errors.Is(err, context.Canceled) }) {
		t.Errorf("got %v, want all cancelled", errs)
	}
}

func TestHintIsTheSolversColumnsBestFirst(t *testing.T) {
	for _, moves := range []string{"5455174361263362", "52753311433677442422121"} {
		match := start(t, &pb.Config{Opening: moves}, "")
		hint, err := match.Hint(t.Context(), match.ToAct()[0], nil)
		solution, solveErr := connectfour.Solve(t.Context(), moves, true)
		if err != nil || solveErr != nil || !hint.Exact || len(hint.Options) != len(solution.Columns) {
			t.Fatalf("%s: got %+v, %v and %+v, %v", moves, hint, err, solution, solveErr)
		}
		previous := solution.Score
		for _, option := range hint.Options {
			column := connectfour.ColumnScore{Column: int(option.Action.(*pb.Action).GetColumn()), Score: int(option.Value), Exact: true}
			if !slices.Contains(solution.Columns, column) || column.Score > previous {
				t.Errorf("%s: the hint has %+v after a score of %d; the columns are %+v", moves, column, previous, solution.Columns)
			}
			previous = column.Score
		}
	}
}

func TestHintSolvesTheSmallestBoard(t *testing.T) {
	hint, err := start(t, sized(4, 4, 4), "").Hint(t.Context(), 1, nil)
	if err != nil || !hint.Exact || hint.Options[0].Value != 0 {
		t.Errorf("got %+v, %v; want an exact draw", hint, err)
	}
}
