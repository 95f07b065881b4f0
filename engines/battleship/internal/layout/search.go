package layout

import (
	"math"
	"math/bits"
	"slices"

	"github.com/parlor-games/parlor/engines/grid"
)

// These were tuned together, for the fewest shots in the classic game.
const (
	// searchWeight sets finding ships against finishing those that are hit.
	searchWeight = 1.35
	// nookBonus is for a berth that few others cross, which later shots would pass by.
	nookBonus = 0.73
	// latticeBonus is for a cell on the lattice that a search should follow.
	latticeBonus = 0.7
	// latticeFocus is how fast a lattice loses favour with each extra shot it needs.
	latticeFocus = 0.5
	// splitBonus is for each line of water that a shot leaves quicker to clear.
	splitBonus = 0.06
)

// search scores each cell by what a shot there does to find ships, given the
// probability that each is still unfound. Its scale is about that of a
// probability of a hit.
//
// A game lasts until the last ship is found, so each ship counts by the shots that
// its own search would take.
func (e Evidence) search(unfound []float64) []float64 {
	shots, scores := e.shots(), make([]float64, e.Board.Cells())
	var ships, totalUrgency float64
	for ship, length := range e.Lengths {
		berths := berthsAround(e.Board, length, &shots)
		if unfound[ship] == 0 || len(berths) == 0 {
			continue
		}
		urgency := unfound[ship] * float64(len(berths)) / float64(length)
		for cell, share := range pattern(e.Board, length, berths, &shots) {
			scores[cell] += urgency * share * float64(length)
		}
		ships, totalUrgency = ships+unfound[ship], totalUrgency+urgency
	}
	if ships > 0 {
		scale(scores, searchWeight*ships/totalUrgency)
	}
	return scores
}

// pattern distributes over the cells the value of searching for one ship.
func pattern(board grid.Grid, length int, berths []Berth, shots *chart) []float64 {
	crossings := make([]int, board.Cells())
	for _, berth := range berths {
		for cell := range berth.Cells(board) {
			crossings[cell]++
		}
	}

	merits := make([]float64, board.Cells())
	for _, berth := range berths {
		crossed, most := 0, 2*length*length
		for cell := range berth.Cells(board) {
			crossed += crossings[cell]
		}
		merit := 1 + nookBonus*(1-float64(crossed)/float64(most))
		for cell := range berth.Cells(board) {
			merits[cell] += merit
		}
	}

	favour, total := latticeFavour(board, length, crossings), 0.0
	for cell := range grid.Cell(len(merits)) {
		if crossings[cell] > 0 {
			merits[cell] *= 1 + latticeBonus*favour[cell] + splitBonus*splits(board, cell, length, shots)
			total += merits[cell]
		}
	}
	scale(merits, 1/total)
	return merits
}

// latticeFavour says, from 0 to 1, how far each cell lies on the best lattice.
//
// A lattice is every length-th diagonal, such as the dark squares of a chessboard
// for length 2. A ship of that length cannot hide from one, and the best is that
// with the fewest cells that some berth still crosses.
func latticeFavour(board grid.Grid, length int, crossings []int) []float64 {
	type member struct{ cell, rising, falling int }
	members, lattices := make([]member, 0, len(crossings)), make([]float64, 2*length)
	for cell, berths := range crossings {
		if berths > 0 {
			column, row := board.Locate(grid.Cell(cell))
			m := member{cell, (column + row) % length, length + (board.Columns-column+row)%length}
			members = append(members, m)
			lattices[m.rising]++
			lattices[m.falling]++
		}
	}

	fewest, total := slices.Min(lattices), 0.0
	for i, shots := range lattices {
		lattices[i] = math.Exp(latticeFocus * (fewest - shots))
		total += lattices[i]
	}
	favour := make([]float64, len(crossings))
	for _, m := range members {
		favour[m.cell] = (lattices[m.rising] + lattices[m.falling]) / total
	}
	return favour
}

// splits counts the lines through a cell, its row and its column, that need one
// shot fewer after a shot there. A stretch of n untried cells needs n/length shots
// to rule a ship out of it.
func splits(board grid.Grid, cell grid.Cell, length int, shots *chart) (lines float64) {
	column, row := board.Locate(cell)
	for _, line := range [...]struct {
		shots       uint32
		along, size int
	}{{shots[row], column, board.Columns}, {shots[firstColumn+column], row, board.Rows}} {
		before := line.along - bits.Len32(line.shots&(1<<line.along-1))
		after := bits.TrailingZeros32((line.shots | 1<<line.size) >> (line.along + 1))
		if before/length+after/length < (before+1+after)/length {
			lines++
		}
	}
	return lines
}

func scale(values []float64, factor float64) {
	for i := range values {
		values[i] *= factor
	}
}
