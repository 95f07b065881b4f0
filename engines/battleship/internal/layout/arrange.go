package layout

import (
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/internal/grid"
)

const (
	// scatterTries is so many that the classic fleet, which fits two times in
	// five, never runs out of them.
	scatterTries = 5_000
	// A search that goes wrong early stays wrong for long, so many short ones
	// find more than one long one.
	packTries = 200
	packSteps = 5_000
	// shuffles is how often each ship of a packed fleet is moved.
	shuffles = 20
)

// Arrange gives a random berth to each ship that has none in fixed, and reports
// whether its bounded search found room for them all. Every layout is equally
// likely unless the fleet is too crowded to be placed by trial and error.
func Arrange(board grid.Grid, lengths []int, fixed []Berth, random *rand.Rand) ([]Berth, bool) {
	a := arranger{board: board, lengths: lengths, random: random, berths: slices.Clone(fixed), fixed: chartOf(fixed)}
	a.options = make([][]Berth, len(lengths))
	slack := board.Cells()
	for ship, length := range lengths {
		slack -= length
		if fixed[ship].Placed() {
			continue
		}
		a.loose = append(a.loose, ship)
		if a.options[ship] = berthsAround(board, length, &a.fixed); len(a.options[ship]) == 0 {
			return nil, false
		}
	}
	for range scatterTries {
		if a.scatter() {
			return a.berths, true
		}
	}
	for range packTries {
		if a.repack(slack) {
			a.shuffle()
			return a.berths, true
		}
	}
	return nil, false
}

type arranger struct {
	board   grid.Grid
	lengths []int
	random  *rand.Rand
	fixed   chart
	loose   []int     // the ships to place
	options [][]Berth // for each of them, the berths that avoid the fixed ships

	berths []Berth
	taken  chart

	// The state of one packing.
	order []grid.Cell
	steps int
}

// scatter drops every ship anywhere. Starting over at the first overlap, rather
// than moving the ship that caused it, is what makes all layouts equally likely.
func (a *arranger) scatter() bool {
	a.taken = a.fixed
	for _, ship := range a.loose {
		berth := a.options[ship][a.random.IntN(len(a.options[ship]))]
		if a.taken.under(berth) != 0 {
			return false
		}
		a.berths[ship] = berth
		a.taken.flip(berth)
	}
	return true
}

// repack starts a packing, by rows or by columns, with the ships in a new order.
func (a *arranger) repack(slack int) bool {
	a.taken, a.steps, a.order = a.fixed, 0, a.order[:0]
	byColumns := a.random.IntN(2) == 0
	for i := range a.board.Cells() {
		cell := grid.Cell(i)
		if byColumns {
			cell, _ = a.board.At(i/a.board.Rows, i%a.board.Rows)
		}
		a.order = append(a.order, cell)
	}
	a.random.Shuffle(len(a.loose), func(i, j int) { a.loose[i], a.loose[j] = a.loose[j], a.loose[i] })
	if a.random.IntN(2) == 0 {
		slices.SortStableFunc(a.loose, func(x, y int) int { return a.lengths[y] - a.lengths[x] })
	}
	return a.pack(a.order, a.loose, slack)
}

// pack goes through the cells in order. Each free one becomes the bow of a ship,
// or stays water while there is slack.
func (a *arranger) pack(cells []grid.Cell, ships []int, slack int) bool {
	if len(ships) == 0 {
		return true
	}
	for i, cell := range cells {
		if a.taken.under(spot(a.board, cell)) != 0 {
			continue
		}
		if a.steps++; slack < 0 || a.steps > packSteps {
			return false
		}
		for _, vertical := range [...]bool{false, true} {
			if a.backed(cell, vertical) && a.launch(cells[i:], vertical, ships, slack) {
				return true
			}
		}
		slack--
	}
	return false
}

// backed reports whether a ship with this bow could not slide up or left along
// its line. Any layout can be slid into one where none can, so no other needs trying.
func (a *arranger) backed(bow grid.Cell, vertical bool) bool {
	column, row := a.board.Locate(bow)
	behind, onBoard := a.board.At(column-1, row)
	if vertical {
		behind, onBoard = a.board.At(column, row-1)
	}
	return !onBoard || a.taken.under(spot(a.board, behind)) != 0
}

// launch tries a ship of each length with its bow on the first of cells.
func (a *arranger) launch(cells []grid.Cell, vertical bool, ships []int, slack int) bool {
	var tried [firstColumn]bool
	for i, ship := range ships {
		length := a.lengths[ship]
		berth, onBoard := NewBerth(a.board, cells[0], length, vertical)
		if tried[length] || !onBoard || a.taken.under(berth) != 0 {
			continue
		}
		tried[length], a.berths[ship] = true, berth
		a.taken.flip(berth)
		if a.pack(cells[1:], slices.Concat(ships[:i], ships[i+1:]), slack) {
			return true
		}
		a.taken.flip(berth)
	}
	return false
}

// shuffle moves the ships about, since a packed fleet huddles in the top left.
func (a *arranger) shuffle() {
	for range shuffles {
		for _, ship := range a.loose {
			a.taken.flip(a.berths[ship])
			free := berthsAround(a.board, a.lengths[ship], &a.taken)
			a.berths[ship] = free[a.random.IntN(len(free))]
			a.taken.flip(a.berths[ship])
		}
	}
}
