package layout

import (
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/grid"
)

const (
	// scatterTries is large enough that the classic fleet, which fits two times in five, never
	// runs out of tries.
	scatterTries = 5_000
	// A search that goes wrong early stays wrong for long, so many short ones
	// find more than one long one.
	packTries = 2_000
	packLooks = 10_000
	// shuffles is how often each ship of a packed fleet is moved.
	shuffles = 20
)

// Arrange gives a random berth to each ship that has none in fixed, and reports
// whether its bounded search found room for them all. Every layout is equally
// likely unless the fleet is too crowded to be placed by trial and error.
func Arrange(board grid.Grid, lengths []int, fixed []Berth, random *rand.Rand) ([]Berth, bool) {
	a := arranger{board: board, lengths: lengths, random: random, berths: slices.Clone(fixed), fixed: chartOf(fixed)}
	a.options = make([][]Berth, len(lengths))
	for ship, length := range lengths {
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
	slices.SortStableFunc(a.loose, func(x, y int) int { return lengths[y] - lengths[x] })
	for try := range packTries {
		if a.taken, a.looks = a.fixed, 0; a.pack(a.loose, try%2 == 0) {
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
	looks  int // berths examined in this try at packing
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

// pack places ships one after another, and backtracks when the later ones find no room.
// Using only snug berths wastes less room and so succeeds sooner, but misses layouts in
// which a ship lies between two that are placed after it.
func (a *arranger) pack(ships []int, onlySnug bool) bool {
	if len(ships) == 0 {
		return true
	}
	ship := ships[0]
	options := a.options[ship]
	a.looks += len(options)
	first := a.random.IntN(len(options))
	for _, options := range [...][]Berth{options[first:], options[:first]} {
		for _, berth := range options {
			if a.taken.under(berth) != 0 || onlySnug && !a.snug(berth) || a.looks > packLooks {
				continue
			}
			a.berths[ship] = berth
			a.taken.flip(berth)
			if a.pack(ships[1:], onlySnug) {
				return true
			}
			a.taken.flip(berth)
		}
	}
	return false
}

// snug reports whether an end of a free berth touches the edge or a ship.
func (a *arranger) snug(berth Berth) bool {
	size := a.board.Columns
	if berth.Vertical() {
		size = a.board.Rows
	}
	blocked := a.taken[berth.line] | 1<<size
	return berth.mask&1 != 0 || (berth.mask<<1|berth.mask>>1)&blocked != 0
}

// shuffle moves the ships about, since a packed fleet huddles against the edges.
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
