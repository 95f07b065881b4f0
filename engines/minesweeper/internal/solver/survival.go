package solver

import (
	"context"

	"github.com/parlor-games/parlor/engines/grid"
)

// Survival returns the share of layouts with no mine in any of some covered
// cells, and whether that is exact, as [Analysis.Exact] is.
//
// Cells depend on each other, so it multiplies the safety of each, given that
// those before it are safe.
func Survival(ctx context.Context, board Board, cells []grid.Cell) (chance float64, exact bool) {
	p := newPosition(board)
	if p.untouched() {
		return 1, true
	}
	counter := newCounter(p)
	chance, exact = 1, true
	for _, c := range cells {
		p.applySingleClues()
		switch c := p.internal(c); p.status[c] {
		case mine:
			return 0, true
		case unknown:
			safety, counted := safetyByCell(ctx, p, counter)
			if safety[c] <= 0 {
				return 0, true
			}
			chance, exact = chance*safety[c], exact && (counted || safety[c] == 1)
			p.settle(c, safe)
		}
	}
	return chance, exact
}
