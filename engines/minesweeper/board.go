package minesweeper

import (
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/engines/minesweeper/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

// board reads and changes a State, whose cell sets it points into.
type board struct {
	grid.Grid
	config *pb.Config
	state  *pb.State

	mines, uncovered, detected, suspected *cellSet
}

func boardOf(config *pb.Config, state *pb.State) board {
	return board{
		Grid: gridOf(config), config: config, state: state,
		mines:     (*cellSet)(&state.Mines),
		uncovered: (*cellSet)(&state.Uncovered),
		detected:  (*cellSet)(&state.Detected),
		suspected: (*cellSet)(&state.Suspected),
	}
}

func (b board) minesLaid() bool { return len(*b.mines) > 0 }

func (b board) minesLeft() int { return int(b.config.GetMines()) - b.detected.count() }

func (b board) lost() bool { return b.uncovered.overlaps(*b.mines) }

func (b board) won() bool {
	return b.uncovered.count() == b.Cells()-int(b.config.GetMines()) && !b.lost()
}

// around counts the neighbours of a cell that are in a set.
func (b board) around(cell grid.Cell, set *cellSet) int {
	count := 0
	for neighbour := range b.Neighbours(cell) {
		if set.has(neighbour) {
			count++
		}
	}
	return count
}

// numbers gives every cell's count of neighbouring mines.
func (b board) numbers() []byte {
	numbers := make([]byte, b.Cells())
	for mine := range b.mines.all() {
		for neighbour := range b.Neighbours(mine) {
			numbers[neighbour]++
		}
	}
	return numbers
}

// awayFrom returns the cells that may hold a mine when first is to be a zero.
func awayFrom(g grid.Grid, first grid.Cell) []grid.Cell {
	near := append(slices.Collect(g.Neighbours(first)), first)
	away := make([]grid.Cell, 0, g.Cells())
	for cell := range grid.Cell(g.Cells()) {
		if !slices.Contains(near, cell) {
			away = append(away, cell)
		}
	}
	return away
}

// layMines makes every layout equally likely that leaves first a zero and, if
// the config asks for it, needs no guess from there.
func (b board) layMines(first grid.Cell, random *rand.Rand) {
	free := awayFrom(b.Grid, first)
	mines := free[:b.config.GetMines()]
	for {
		for i := range mines {
			j := i + random.IntN(len(free)-i)
			free[i], free[j] = free[j], free[i]
		}
		if !b.config.NoGuess || solver.NeedsNoGuess(b.Grid, mines, first) {
			break
		}
	}
	for _, mine := range mines {
		b.mines.add(mine)
	}
}

// spread adds cells without mines to open, and with each zero its whole region.
// It returns what it added, nearest first.
func (b board) spread(open *cellSet, cells ...grid.Cell) []grid.Cell {
	for _, cell := range cells {
		open.add(cell)
	}
	for i := 0; i < len(cells); i++ {
		if b.around(cells[i], b.mines) > 0 {
			continue
		}
		for neighbour := range b.Neighbours(cells[i]) {
			if !open.has(neighbour) {
				open.add(neighbour)
				cells = append(cells, neighbour)
			}
		}
	}
	return cells
}

// threeBV counts the uncovers that clear the board: one for each region of
// zeros, and one for each number that no region opens.
func (b board) threeBV() int {
	var open cellSet
	regions := 0
	for i, number := range b.numbers() {
		if cell := grid.Cell(i); number == 0 && !b.mines.has(cell) && !open.has(cell) {
			b.spread(&open, cell)
			regions++
		}
	}
	return regions + b.Cells() - b.mines.count() - open.count()
}

func (b board) addresses(cells []grid.Cell) []string {
	addresses := make([]string, len(cells))
	for i, cell := range cells {
		addresses[i] = b.Address(cell)
	}
	return addresses
}
