package battleship

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

type grade = engines.Grade[*pb.Action]

// The least regret of each verdict.
const (
	mistake = 0.1
	blunder = 0.4
)

const gradeEffort = 1 << 21

func (rules) GradeUnit(*pb.Config, int) string { return "chance of a hit" }

// Grade leaves placing out: a layout is only as good as the opponent's habits make it.
func (rules) Grade(ctx context.Context, t turn, action *pb.Action) (grade, []byte, error) {
	if action.GetFire() == nil {
		return grade{}, nil, nil // no shot was fired yet, so there is nothing to note
	}
	played, err := boardOf(t.Config).Parse(action.GetFire().GetCell())
	if err != nil {
		return grade{}, nil, err
	}
	notes, err := catchUp(t)
	if err != nil {
		return grade{}, nil, err
	}
	evidence := evidenceOf(t, notes)
	odds, err := gradersOdds(ctx, evidence)
	if err != nil {
		return grade{}, nil, err
	}
	stored, err := proto.Marshal(notes)
	return gradeShot(t.Config, evidence, odds, played), stored, err
}

// gradersOdds draws its own sample rather than the turn's, so that a hint can get the same odds.
func gradersOdds(ctx context.Context, evidence layout.Evidence) (layout.Odds, error) {
	return layout.Weigh(ctx, evidence, gradeEffort, engines.NewChance("").Stream("grade"))
}

func gradeShot(config *pb.Config, evidence layout.Evidence, odds layout.Odds, played grid.Cell) grade {
	best := evidence.AimBy(odds, played)
	g := grade{Value: odds.Hit[played], BestAction: fireAction(config, best), BestValue: odds.Hit[best], Exact: odds.Exact}
	return g.Judged(mistake, blunder)
}
