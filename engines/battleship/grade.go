package battleship

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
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
	odds, err := layout.Weigh(ctx, evidence, gradeEffort, t.Rand)
	if err != nil {
		return grade{}, nil, err
	}
	best := evidence.AimBy(odds, played)
	g := grade{Value: odds.Hit[played], BestAction: fireAction(t.Config, best), BestValue: odds.Hit[best], Exact: odds.Exact}
	stored, err := proto.Marshal(notes)
	return g.Judged(mistake, blunder), stored, err
}
