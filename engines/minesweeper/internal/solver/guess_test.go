package solver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/grid"
)

// oracle plays a small board perfectly by trying everything, with none of the
// solver's shortcuts.
type oracle struct {
	Board
	known map[string]int
}

// wins counts the layouts that perfect play wins.
func (o oracle) wins(layouts []uint64) int {
	key := fmt.Sprint(layouts)
	if len(layouts) > 1 && o.known[key] == 0 {
		for _, cell := range coveredCells(o.Board) {
			o.known[key] = max(o.known[key], o.winsAfter(layouts, cell))
		}
	}
	return max(1, o.known[key])
}

// winsAfter is 0 for a move that changes nothing.
func (o oracle) winsAfter(layouts []uint64, cell grid.Cell) int {
	var showing [9][]uint64
	for _, mines := range layouts {
		if number := numberAt(o.Grid, mines, cell); mines>>cell&1 == 0 {
			showing[number] = append(showing[number], mines)
		}
	}
	wins := 0
	for _, part := range showing {
		if 0 < len(part) && len(part) < len(layouts) {
			wins += o.wins(part)
		}
	}
	return wins
}

func TestEndgameGuessWinsAsOftenAsAny(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	beatsSafest := 0
	for guesses := 0; guesses < 150; {
		board := smallBoard(random)
		analysis := Analyse(t.Context(), board)
		best := analysis.Best[0]
		if analysis.Safety[best] == 1 {
			continue
		}
		layouts := everyLayout(board)
		if len(layouts) > 60 {
			continue
		}
		guesses++
		o := oracle{Board: board, known: map[string]int{}}
		if got, want := o.winsAfter(layouts, best), o.wins(layouts); got != want {
			t.Fatalf("%v: cell %d wins %d layouts, and perfect play %d", board, best, got, want)
		}
		if analysis.Safety[best] < slices.Max(analysis.Safety)-1e-9 {
			beatsSafest++
		}
	}
	if beatsSafest == 0 {
		t.Error("the safest cell was always best, so the search was not put to the test")
	}
}

// Enclosed islands and traps claim that a guess is as good as any, without search.
func TestShortcutsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for enclosed, trapped := 0, 0; enclosed < 100 || trapped < 100; {
		board := smallBoard(random)
		p := newPosition(board)
		d := dilemma{position: p, counter: newCounter(p), work: newBudget(t.Context(), lookaheadWork)}
		d.odds, _ = d.counter.count(p, d.work)
		d.safety = d.odds.byCell(p)
		if p.applyCertainties(d.safety); len(p.safe) > 0 || d.odds.logLayouts > math.Log(40) {
			continue
		}
		d.odds, _ = d.counter.count(p, d.work)
		d.odds.boxes = slices.Clone(d.odds.boxes)

		var claimed []cell
		if c, ok := d.guessEnclosed(d.fixedIslands(d.work), d.work); ok && enclosed < 100 {
			claimed = append(claimed, c)
			enclosed++
		}
		if _, free := d.weighTraps(); free != nil && trapped < 100 {
			claimed = append(claimed, free...)
			trapped++
		}
		for _, cell := range p.external(claimed...) {
			o, layouts := oracle{Board: board, known: map[string]int{}}, everyLayout(board)
			if got, want := o.winsAfter(layouts, cell), o.wins(layouts); got != want {
				t.Fatalf("%v: cell %d wins %d layouts, and perfect play %d", board, cell, got, want)
			}
		}
	}
}

// pictured is the top left of an Expert board: "*" a mine, "o" an uncovered
// cell, "." any other.
func pictured(rows ...string) Board {
	g := grid.Grid{Columns: 30, Rows: 16}
	board := Board{Grid: g, Mines: 99, Numbers: slices.Repeat([]int8{Covered}, g.Cells())}
	for cell := range grid.Cell(g.Cells()) {
		at := func(cell grid.Cell) byte {
			if column, row := g.Locate(cell); row < len(rows) && column < len(rows[row]) {
				return rows[row][column]
			}
			return '.'
		}
		if at(cell) != 'o' {
			continue
		}
		board.Numbers[cell] = 0
		for neighbour := range g.Neighbours(cell) {
			if at(neighbour) == '*' {
				board.Numbers[cell]++
			}
		}
	}
	return board
}

func TestCoinTossThatCannotBeAvoidedComesFirst(t *testing.T) {
	for name, board := range map[string]Board{
		"enclosed": pictured(
			"*.*oo*",
			"oo*oo*",
			"ooooo*",
			"ooooo*",
			"******",
		),
		"beside cells that see both alike": pictured(
			"oo*..",
			"oo...",
			"o****",
			"oooo*",
			"oooo*",
			"*****",
		),
	} {
		analysis := Analyse(t.Context(), board)
		if best := analysis.Best[0]; math.Abs(analysis.Safety[best]-0.5) > 1e-9 || slices.Max(analysis.Safety) < 0.8 {
			t.Errorf("%s: guessed %s, with safety %v; want the toss, though others are safer", name, board.Address(best), analysis.Safety[best])
		}
	}
}

func TestGuessThatMayOpenTheBoardBeatsAnEquallySafeOne(t *testing.T) {
	board := pictured(
		"oo*",
		"oo*",
		"***",
	)
	// All cells beyond the wall are alike, but a zero is likeliest in a corner.
	best := board.Address(Analyse(t.Context(), board).Best[0])
	if !slices.Contains([]string{"AD1", "A16", "AD16", "D1", "A4"}, best) {
		t.Errorf("guessed %s", best)
	}
}
