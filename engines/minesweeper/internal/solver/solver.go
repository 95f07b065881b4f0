// Package solver finds Minesweeper's safe cells, the odds of all others, and
// the guess to take when none is safe.
//
// It does the cheapest thing that settles the question. Single numbers prove
// most cells (position.go). Counting every layout of the mines proves the rest,
// and gives the odds (count.go). A guess is searched to the end of the game
// when few layouts are left (endgame.go), and else chosen by what it may lead
// to (guess.go). All of it is bounded by work, so that a board always gets the
// same answer unless the context ends first.
package solver

import (
	"context"

	"github.com/parlor-games/parlor/engines/grid"
)

// Covered stands in [Board.Numbers] for a cell that shows none.
const Covered = -1

// Board is what the player of a running game sees.
type Board struct {
	grid.Grid
	Mines int
	// Numbers has an entry for each cell.
	Numbers []int8
}

// Analysis is the solver's opinion of a board.
type Analysis struct {
	// Best is every cell that is proved safe, or else the one to guess.
	Best []grid.Cell
	// Safety is, for each covered cell, the share of layouts with no mine there.
	Safety []float64
	// Exact is false if the board was too tangled to count, or the context
	// ended. A safety of 0 or 1 is proved even then.
	Exact bool
}

// Next returns some cells that are proved safe, or else the one to guess. It is
// much cheaper than [Analyse], because it stops at the first proof.
func Next(ctx context.Context, board Board) []grid.Cell {
	p := newPosition(board)
	if p.applySingleClues(); len(p.safe) > 0 {
		return p.external(p.safe...)
	}
	return analyse(ctx, p).Best
}

// Analyse gives the odds of every cell, and the move to play.
func Analyse(ctx context.Context, board Board) Analysis {
	p := newPosition(board)
	p.applySingleClues()
	return analyse(ctx, p)
}

func analyse(ctx context.Context, p *position) Analysis {
	analysis := Analysis{Safety: make([]float64, p.grid.Cells()), Exact: true}
	if p.untouched() {
		for i := range analysis.Safety {
			analysis.Safety[i] = 1
		}
		analysis.Best = []grid.Cell{opening(p.grid)}
		return analysis
	}

	counter := newCounter(p)
	var safety []float64
	safety, analysis.Exact = safetyByCell(ctx, p, counter)
	p.applyCertainties(safety)
	for i := range analysis.Safety {
		analysis.Safety[i] = safety[p.internal(grid.Cell(i))]
	}
	switch {
	case len(p.safe) > 0:
		analysis.Best = p.external(p.safe...)
	case analysis.Exact:
		analysis.Best = p.external(guess(ctx, p, counter, safety))
		analysis.Exact = ctx.Err() == nil
	default:
		analysis.Best = p.external(safest(p.unknownCells(), safety))
	}
	return analysis
}

// safetyByCell counts the layouts of a position if it can, and else estimates.
func safetyByCell(ctx context.Context, p *position, counter *counter) (safety []float64, counted bool) {
	if odds, ok := counter.count(p, newBudget(ctx, countWork)); ok {
		return odds.byCell(p), true
	}
	return estimate(ctx, p, counter), false
}

// opening is the first move. It is sure to be a zero, so it pays to leave the
// corner and open more, but not so far that the edges become hard to reach.
func opening(g grid.Grid) grid.Cell {
	inset := 2
	if g.Cells() > 16*16 {
		inset = 3
	}
	cell, _ := g.At(min(inset, (g.Columns-1)/2), min(inset, (g.Rows-1)/2))
	return cell
}

// NeedsNoGuess reports whether logic alone clears a layout from a first cell.
func NeedsNoGuess(g grid.Grid, mines []grid.Cell, first grid.Cell) bool {
	numbers := make([]int8, g.Cells())
	for _, mine := range mines {
		for neighbour := range g.Neighbours(mine) {
			numbers[neighbour]++
		}
	}
	p := coveredPosition(g, len(mines))
	counter := newCounter(p)
	p.settle(p.internal(first), safe)
	for len(p.safe) > 0 {
		for len(p.safe) > 0 {
			c := p.safe[0]
			p.reveal(c, p.clueAround(c, int(numbers[p.external(c)[0]])))
		}
		if p.applySingleClues(); len(p.safe) > 0 {
			continue
		}
		if odds, ok := counter.count(p, newBudget(context.Background(), countWork)); ok {
			p.applyCertainties(odds.byCell(p))
		}
	}
	return p.unknown == p.mines
}
