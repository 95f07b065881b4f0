package battleship

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

type (
	hint   = engines.Hint[*pb.Action]
	option = engines.Option[*pb.Action]
)

// A hint counts layouts again and again, each time with more effort, so that it
// has an answer whenever its time runs out.
const (
	firstEffort  = 1 << 18
	effortGrowth = 8
	lastEffort   = 1 << 24
)

// Hint gives each untried cell its probability of a hit.
func (rules) Hint(ctx context.Context, t turn) (hint, error) {
	if t.View.Phase == pb.View_PLACING {
		return hint{Options: []option{{Action: autoPlaceAction()}}}, nil
	}
	notes, err := catchUp(t)
	if err != nil {
		return hint{}, err
	}
	evidence := evidenceOf(t, notes)

	odds, err := layout.Weigh(context.WithoutCancel(ctx), evidence, firstEffort, t.Rand)
	for effort := firstEffort * effortGrowth; err == nil && !odds.Exact && effort <= lastEffort; effort *= effortGrowth {
		var better layout.Odds
		if better, err = layout.Weigh(ctx, evidence, effort, t.Rand); err == nil {
			odds = better
		}
	}
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return hint{}, err
	}

	var options []option
	for _, cell := range evidence.Untried() {
		// Rounded, so that a sure hit is 1 and cells that are alike are equal.
		value := math.Round(odds.Hit[cell]*1e9) / 1e9
		options = append(options, option{Action: fireAction(t.Config, cell), Value: value})
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.Value, a.Value) })
	return hint{Options: options, Exact: odds.Exact}, nil
}
