package layout

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/grid"
)

// report returns what a shot tells: -1 a miss, 0 a hit, else the ship sunk.
func (layout ships) report(earlier []grid.Cell, shot grid.Cell, announced bool) int {
	for ship, cells := range layout {
		if slices.Contains(cells, shot) {
			whole := func(cell grid.Cell) bool { return cell != shot && !slices.Contains(earlier, cell) }
			if announced && !slices.ContainsFunc(cells, whole) {
				return ship + 1
			}
			return 0
		}
	}
	return -1
}

// fire adds a shot at layout to the evidence, and returns what it told.
func (e *Evidence) fire(layout ships, shot grid.Cell) int {
	var earlier []grid.Cell
	for _, hit := range e.Hits {
		earlier = append(earlier, hit.Cell)
	}
	told := layout.report(earlier, shot, e.Announced)
	if told < 0 {
		e.Misses = append(e.Misses, shot)
	} else {
		e.Hits = append(e.Hits, Hit{Cell: shot, Sank: told})
	}
	return told
}

func weigh(t *testing.T, e Evidence, effort, seed int) Odds {
	t.Helper()
	odds, err := Weigh(t.Context(), e, effort, seeded(seed))
	if err != nil {
		t.Fatal(err)
	}
	return odds
}

func TestExactOddsMatchACountOfEveryLayout(t *testing.T) {
	board, lengths := grid.Grid{Columns: 5, Rows: 4}, []int{2, 3, 1, 2}
	all := everyLayout(board, lengths)
	for seed := range 12 {
		random := seeded(seed)
		truth, possible := all[random.IntN(len(all))], slices.Clone(all)
		e := Evidence{Board: board, Lengths: lengths, Announced: seed%3 > 0}
		var shots []grid.Cell
		for _, i := range random.Perm(board.Cells()) {
			shot := grid.Cell(i)
			told := e.fire(truth, shot)
			possible = slices.DeleteFunc(possible, func(layout ships) bool { return layout.report(shots, shot, e.Announced) != told })
			shots = append(shots, shot)

			want := make([]float64, board.Cells())
			for _, layout := range possible {
				for _, ship := range layout {
					for _, cell := range ship {
						want[cell] += 1 / float64(len(possible))
					}
				}
			}
			odds := weigh(t, e, 1<<24, seed)
			if gap := largestGap(odds.Hit, want); !odds.Exact || gap > 1e-9 {
				t.Fatalf("%+v: exact is %v, and the odds are off by %g", e, odds.Exact, gap)
			}
		}
	}
}

func largestGap(a, b []float64) (gap float64) {
	for i := range a {
		gap = max(gap, math.Abs(a[i]-b[i]))
	}
	return gap
}

// Small samples are averaged, so that a bias would show where noise does not.
func TestSampledOddsAgreeWithExactOnes(t *testing.T) {
	e := Evidence{
		Board: grid.Grid{Columns: 7, Rows: 6}, Lengths: []int{4, 3, 3, 2},
		Hits: []Hit{{Cell: 16}, {Cell: 17}, {Cell: 24}}, Misses: []grid.Cell{0, 9, 33},
	}
	exact := weigh(t, e, 1<<26, 0)
	const runs = 300
	mean := make([]float64, e.Board.Cells())
	for seed := range runs {
		odds := weigh(t, e, 30_000, seed)
		if odds.Exact {
			t.Fatal("a sample claims to be exact")
		}
		for cell, p := range odds.Hit {
			mean[cell] += p / runs
		}
	}
	if gap := largestGap(mean, exact.Hit); !exact.Exact || gap > 0.01 {
		t.Errorf("exact is %v, and the samples are off by %g", exact.Exact, gap)
	}
}

func TestOddsSurviveASampleThatFindsNoLayout(t *testing.T) {
	board, lengths := grid.Grid{Columns: 8, Rows: 9}, []int{9, 9, 8, 8, 7, 5, 5, 5, 5, 3}
	odds := weigh(t, Evidence{Board: board, Lengths: lengths, Hits: []Hit{{Cell: 36}}}, 1, 1)
	if odds.wounded != nil || odds.Exact {
		t.Fatalf("got %+v, want a guess", odds)
	}
	if low, high := slices.Min(odds.Hit), slices.Max(odds.Hit); !(0 < low && high < 1) || odds.Hit[37] <= odds.Hit[0] {
		t.Errorf("the guess is %v; want probabilities that favour the cells by the hit", odds.Hit)
	}
}

func TestThinkingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, hits := range [][]Hit{nil, {{Cell: 44}}} {
		e := Evidence{Board: classicBoard, Lengths: classicFleet, Announced: true, Hits: hits}
		if _, err := Weigh(ctx, e, math.MaxInt, seeded(1)); !errors.Is(err, context.Canceled) {
			t.Errorf("Weigh with hits %v: got %v", hits, err)
		}
		if _, err := Aim(ctx, e, seeded(1)); !errors.Is(err, context.Canceled) {
			t.Errorf("Aim with hits %v: got %v", hits, err)
		}
	}
}
