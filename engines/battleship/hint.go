package battleship

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

type (
	hint   = engines.Hint[*pb.Action]
	option = engines.Option[*pb.Action]
)

// hintEffort is what a hint spends, time allowing, to improve on the grader's estimate.
const hintEffort = 1 << 24

// Hint gives each untried cell its probability of a hit. The first is the likeliest of those
// that Grade finds no fault with, and the rest follow by value.
func (rules) Hint(ctx context.Context, t turn) (hint, error) {
	if t.View.Phase == pb.View_PLACING {
		return hint{Options: []option{{Action: autoPlaceAction()}}}, nil
	}
	notes, err := catchUp(t)
	if err != nil {
		return hint{}, err
	}
	evidence := evidenceOf(t, notes)

	// The grader's odds are weighed even if time is up, so that there is always an answer.
	rough, err := gradersOdds(context.WithoutCancel(ctx), evidence)
	if err != nil {
		return hint{}, err
	}
	odds := rough
	if !rough.Exact {
		switch better, err := layout.Weigh(ctx, evidence, hintEffort, t.Rand); {
		case err == nil:
			odds = better
		case !errors.Is(err, context.DeadlineExceeded):
			return hint{}, err
		}
	}

	// Rounded, so that a sure hit is 1 and cells that are alike are equal.
	value := func(cell grid.Cell) float64 { return math.Round(odds.Hit[cell]*1e9) / 1e9 }
	cells := evidence.Untried()
	slices.SortStableFunc(cells, func(a, b grid.Cell) int { return cmp.Compare(value(b), value(a)) })
	first := slices.IndexFunc(cells, func(cell grid.Cell) bool { return gradeShot(t.Config, evidence, rough, cell).Verdict == engines.Best })

	var options []option
	for _, cell := range slices.Concat(cells[first:first+1], cells[:first], cells[first+1:]) {
		options = append(options, option{Action: fireAction(t.Config, cell), Value: value(cell)})
	}
	return hint{Options: options, Exact: odds.Exact}, nil
}
