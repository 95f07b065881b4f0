package solver

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/grid"
)

// scatter lays mines at random, and shows some share of the other cells.
func scatter(random *rand.Rand, g grid.Grid, mines int, shown float64) (board Board, mined []bool) {
	mined = make([]bool, g.Cells())
	for _, cell := range random.Perm(g.Cells())[:mines] {
		mined[cell] = true
	}
	board = Board{Grid: g, Mines: mines, Numbers: slices.Repeat([]int8{Covered}, g.Cells())}
	for cell := range grid.Cell(g.Cells()) {
		if mined[cell] || random.Float64() >= shown {
			continue
		}
		board.Numbers[cell] = 0
		for neighbour := range g.Neighbours(cell) {
			if mined[neighbour] {
				board.Numbers[cell]++
			}
		}
	}
	return board, mined
}

// smallBoard is a running game of at most 24 cells.
func smallBoard(random *rand.Rand) Board {
	shapes := []grid.Grid{{Columns: 5, Rows: 4}, {Columns: 8, Rows: 3}, {Columns: 2, Rows: 11}, {Columns: 20, Rows: 1}}
	for {
		board, _ := scatter(random, shapes[random.IntN(len(shapes))], 1+random.IntN(11), 0.2+0.5*random.Float64())
		if covered := len(coveredCells(board)); covered > board.Mines && covered <= 16 {
			return board
		}
	}
}

func coveredCells(board Board) []grid.Cell {
	var cells []grid.Cell
	for cell, number := range board.Numbers {
		if number == Covered {
			cells = append(cells, grid.Cell(cell))
		}
	}
	return cells
}

func numberAt(g grid.Grid, mines uint64, cell grid.Cell) int8 {
	var number int8
	for neighbour := range g.Neighbours(cell) {
		number += int8(mines >> neighbour & 1)
	}
	return number
}

// everyLayout tries each subset of the covered cells.
func everyLayout(board Board) []uint64 {
	covered := coveredCells(board)
	var layouts []uint64
	for subset := range uint(1) << len(covered) {
		if bits.OnesCount(subset) != board.Mines {
			continue
		}
		var mines uint64
		for i, cell := range covered {
			mines |= uint64(subset>>i&1) << cell
		}
		fits := true
		for cell, number := range board.Numbers {
			fits = fits && (number == Covered || number == numberAt(board.Grid, mines, grid.Cell(cell)))
		}
		if fits {
			layouts = append(layouts, mines)
		}
	}
	return layouts
}

func TestOddsAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		board := smallBoard(random)
		layouts, analysis := everyLayout(board), Analyse(t.Context(), board)
		var proved []grid.Cell
		for _, cell := range coveredCells(board) {
			safeIn := 0
			for _, mines := range layouts {
				safeIn += int(^mines >> cell & 1)
			}
			got, want := analysis.Safety[cell], float64(safeIn)/float64(len(layouts))
			if !analysis.Exact || math.Abs(got-want) > 1e-12 || (got == 0) != (want == 0) || (got == 1) != (want == 1) {
				t.Fatalf("%v: cell %d has safety %v, exact %v; want %v", board, cell, got, analysis.Exact, want)
			}
			if want == 1 {
				proved = append(proved, cell)
			}
		}
		if len(proved) > 0 && !slices.Equal(slices.Sorted(slices.Values(analysis.Best)), proved) {
			t.Fatalf("%v: the best cells are %v; want %v", board, analysis.Best, proved)
		}
		p := newPosition(board)
		odds, _ := newCounter(p).count(p, newBudget(t.Context(), countWork))
		if got := math.Exp(odds.logLayouts); math.Abs(got-float64(len(layouts))) > 1e-6 {
			t.Fatalf("%v: counted %v layouts; want %d", board, got, len(layouts))
		}
	}
}

// Brute force cannot reach these, but each number and the total must be what
// the odds add up to.
func TestOddsOfLargeBoardsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	largest := grid.Grid{Columns: 99, Rows: 99}
	for _, c := range []struct {
		grid  grid.Grid
		mines int
		shown float64
	}{
		{grid.Grid{Columns: 30, Rows: 16}, 99, 0.15},
		{largest, 1, 0.001},
		{largest, 2000, 0.05},
		{largest, 2000, 0.8},
		{largest, 9000, 0.3},
		{largest, 9792, 0.5},
	} {
		board, _ := scatter(random, c.grid, c.mines, c.shown)
		analysis := Analyse(t.Context(), board)
		if !analysis.Exact {
			t.Errorf("%v is not exact", c)
		}
		total := 0.0
		for cell, number := range board.Numbers {
			if number == Covered {
				total += 1 - analysis.Safety[cell]
				continue
			}
			around := 0.0
			for neighbour := range board.Neighbours(grid.Cell(cell)) {
				if board.Numbers[neighbour] == Covered {
					around += 1 - analysis.Safety[neighbour]
				}
			}
			if !(math.Abs(around-float64(number)) < 1e-9) {
				t.Fatalf("%v: %v mines are expected around a %d", c, around, number)
			}
		}
		if !(math.Abs(total-float64(c.mines)) < 1e-6) {
			t.Errorf("%v: %v mines are expected in all", c, total)
		}
	}
}

func TestTangledBoardGetsEstimatesAndOnlyTrueProofs(t *testing.T) {
	board, mined := scatter(rand.New(rand.NewPCG(3, 3)), grid.Grid{Columns: 99, Rows: 99}, 3000, 0.35)
	late, cancel := context.WithCancel(t.Context())
	cancel()
	var misses []float64
	for _, ctx := range []context.Context{t.Context(), late} {
		analysis := Analyse(ctx, board)
		if analysis.Exact || len(analysis.Best) == 0 {
			t.Fatalf("exact is %v, with %d best cells", analysis.Exact, len(analysis.Best))
		}
		miss := 0.0
		for _, cell := range coveredCells(board) {
			safety, truth := analysis.Safety[cell], 1.0
			if mined[cell] {
				truth = 0
			}
			if !(math.Abs(safety-truth) < 1) {
				t.Fatalf("cell %d has safety %v, but mined is %v", cell, safety, mined[cell])
			}
			miss += (safety - truth) * (safety - truth)
		}
		misses = append(misses, miss)
	}
	if misses[0] > 0.9*misses[1] {
		t.Errorf("the squared error is %.0f with time to count tiles, and %.0f without", misses[0], misses[1])
	}
}
