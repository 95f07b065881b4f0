package blackjack

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

type grade = engines.Grade[*pb.Action]

// The least regret of each verdict.
const (
	mistake = 0.05
	blunder = 0.25
)

func (rules) GradeUnit(*pb.Config, int) string { return "bets" }

// Grade leaves out dealing and quitting: whether to play, and for how much, is a
// matter of taste for risk. Like a hint within a round, it is too quick to need ctx.
func (rules) Grade(_ context.Context, turn turn, action *pb.Action) (grade, []byte, error) {
	seen := &pb.Notes{}
	if err := proto.Unmarshal(turn.Notes, seen); err != nil {
		return grade{}, nil, fmt.Errorf("decode the cards seen: %w", err)
	}
	noteCards(seen, turn)
	notes, err := proto.Marshal(seen)
	if err != nil || turn.View.GetPhase() != pb.View_PLAYING {
		return grade{}, notes, err
	}

	p := readView(turn.Config, turn.View)
	h := bestFirst(hintMove(p, seen))
	best := h.Options[0]
	played := h.Options[slices.IndexFunc(h.Options, func(o option) bool { return o.Action.GetMove() == action.GetMove() })]
	bet := float64(p.Hand().Bet) // the round's first, since a hand that has doubled has no move left
	g := grade{Value: played.Value / bet, BestAction: best.Action, BestValue: best.Value / bet, Exact: h.Exact}.Judged(mistake, blunder)
	if g.Verdict == engines.Best {
		g.BestAction = played.Action
	}
	return g, notes, nil
}
