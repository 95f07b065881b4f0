package layout

import (
	"context"
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines/grid"
)

// aimEffort is what one shot may spend on [Weigh].
const aimEffort = 400_000

// Aim picks the next shot. It fails only if ctx ends.
//
// Always firing at the likeliest cell finds the long ships soon, but leaves a
// scatter of misses between which the shortest is slow to find. So the odds
// decide how to finish the ships that are hit, and a pattern how to find the rest.
func Aim(ctx context.Context, e Evidence, random *rand.Rand) (grid.Cell, error) {
	scores, err := e.scores(ctx, random)
	if err != nil {
		return 0, err
	}
	cells := e.Untried()
	random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	return highest(scores, cells[0], cells), nil // so that a tie is broken at random
}

// AimBy is [Aim] from odds that are already weighed. A tie goes to the preferred
// cell, and else to the first in reading order.
func (e Evidence) AimBy(odds Odds, preferred grid.Cell) grid.Cell {
	return highest(e.scoresBy(odds), preferred, e.Untried())
}

// highest returns best, or else the first of the cells with the highest score.
func highest(scores []float64, best grid.Cell, cells []grid.Cell) grid.Cell {
	for _, cell := range cells {
		if scores[cell] > scores[best]+rounding {
			best = cell
		}
	}
	return best
}

// rounding is the difference below which two scores are equal.
const rounding = 1e-9

// scores says how good a shot at each untried cell is.
func (e Evidence) scores(ctx context.Context, random *rand.Rand) ([]float64, error) {
	if unfound, ok := e.allWrecksOrUnfound(); ok && !e.crowded() {
		return e.search(unfound), ctx.Err()
	}
	odds, err := Weigh(ctx, e, aimEffort, random)
	if err != nil {
		return nil, err
	}
	return e.scoresBy(odds), nil
}

func (e Evidence) scoresBy(odds Odds) []float64 {
	if e.crowded() || odds.wounded == nil {
		return odds.Hit
	}
	for _, cell := range e.Untried() {
		if odds.wounded[cell] > 1-rounding {
			return odds.wounded // a sure hit is needed anyway, and may tell something
		}
	}
	scores := e.search(odds.unfound)
	for cell := range scores {
		scores[cell] += odds.wounded[cell]
	}
	return scores
}

// allWrecksOrUnfound reports whether every hit belongs to a sunk ship, so that
// nothing needs weighing. If so it gives 1 for each ship afloat and 0 for the rest.
func (e Evidence) allWrecksOrUnfound() (unfound []float64, ok bool) {
	unfound = make([]float64, len(e.Lengths))
	wrecked := 0
	for ship, length := range e.Lengths {
		if e.sinking(ship) >= 0 {
			wrecked += length
		} else {
			unfound[ship] = 1
		}
	}
	return unfound, wrecked == len(e.Hits)
}

// crowded reports whether the ships are so much in each other's way that a
// pattern, which takes each of them alone, does worse than the plain odds.
func (e Evidence) crowded() bool {
	return 3*e.fleetCells() > e.Board.Cells()
}
