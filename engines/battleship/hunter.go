package battleship

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/grid"
)

type direction struct{ right, down int }

// compass is up, right, down and left.
var compass = [...]direction{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}

// hunt aims as a person does: at random until it hits, then along the ship.
func hunt(_ context.Context, e layout.Evidence, random *rand.Rand) (grid.Cell, error) {
	untried, wounds := e.Untried(), openWounds(e)

	// beyond walks along the hits next to a wound, to the first cell that is not one.
	beyond := func(wound grid.Cell, d direction) (cell grid.Cell, walked int, isUntried bool) {
		column, row := e.Board.Locate(wound)
		for ; ; walked++ {
			column, row = column+d.right, row+d.down
			if cell, onBoard := e.Board.At(column, row); !onBoard || !slices.Contains(wounds, cell) {
				return cell, walked, onBoard && slices.Contains(untried, cell)
			}
		}
	}

	for _, wound := range wounds {
		// Follow a line of hits to its end, then from the first hit the other way.
		var directions []direction
		for _, d := range compass {
			if _, walked, _ := beyond(wound, d); walked > 0 {
				directions = append(directions, d, direction{-d.right, -d.down})
			}
		}
		for _, d := range append(directions, compass[:]...) {
			if cell, _, isUntried := beyond(wound, d); isUntried {
				return cell, nil
			}
		}
	}
	return untried[random.IntN(len(untried))], nil
}

// openWounds returns the hits, oldest first, that are not attributed to a sunk ship. Where
// a wreck could lie in several places, it takes the first.
func openWounds(e layout.Evidence) (wounds []grid.Cell) {
	for i, hit := range e.Hits {
		wounds = append(wounds, hit.Cell)
		if hit.Sank == 0 {
			continue
		}
		for _, wreck := range e.Wrecks(i) {
			cells := slices.Collect(wreck.Cells(e.Board))
			rest := slices.DeleteFunc(slices.Clone(wounds), func(cell grid.Cell) bool { return slices.Contains(cells, cell) })
			if len(rest) == len(wounds)-len(cells) {
				wounds = rest
				break
			}
		}
	}
	return wounds
}
