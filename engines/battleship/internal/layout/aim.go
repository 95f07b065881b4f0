package layout

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/internal/grid"
)

const aimEffort = 400_000

// Aim picks the next shot. It fails only if ctx ends.
func Aim(ctx context.Context, e Evidence, random *rand.Rand) (grid.Cell, error) {
	odds, err := Weigh(ctx, e, aimEffort, random)
	if err != nil {
		return 0, err
	}
	return slices.MaxFunc(e.Untried(), func(a, b grid.Cell) int { return cmp.Compare(odds.Hit[a], odds.Hit[b]) }), nil
}
