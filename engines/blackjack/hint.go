package blackjack

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/odds"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

type (
	hint   = engines.Hint[*pb.Action]
	option = engines.Option[*pb.Action]
)

func (rules) Hint(ctx context.Context, turn turn) (hint, error) {
	seen := &pb.Notes{}
	noteCards(seen, turn)
	if turn.View.GetPhase() == pb.View_PLAYING {
		return bestFirst(hintMove(readView(turn.Config, turn.View), seen)), nil // too quick to need ctx
	}

	r := tableRules(turn.Config)
	h, err := hintDeal(ctx, r, turn, seen)
	if errors.Is(err, context.DeadlineExceeded) {
		// A partial enumeration is a poor estimate, but a full one without splits is a good one,
		// at a fraction of the work.
		splitting := r.MaxHands > 1
		r.MaxHands = 1
		h, err = hintDeal(context.WithoutCancel(ctx), r, turn, seen)
		h.Exact = h.Exact && !splitting
	}
	return bestFirst(h), err
}

func bestFirst(h hint) hint {
	slices.SortStableFunc(h.Options, func(a, b option) int { return cmp.Compare(b.Value, a.Value) })
	return h
}

// hintDeal weighs one more round, at each bet on offer, against quitting.
func hintDeal(ctx context.Context, r *table.Rules, turn turn, seen *pb.Notes) (hint, error) {
	shoe := shoeLeft(r, seen)
	h := hint{Exact: r.MaxHands <= 1}
	if !shoe.Suffice() {
		shoe, h.Exact = odds.Decks(r.Decks), false
	}
	round, err := odds.SolveRound(ctx, r, shoe)
	if err != nil {
		return hint{}, err
	}
	for _, deal := range deals(turn.Config, turn.View) {
		value := round.Value(max(int(deal.GetBet()), r.MinBet()), int(turn.View.GetPoints()))
		h.Options = append(h.Options, option{Action: deal, Value: value})
	}
	if slices.Contains(turn.View.GetMoves(), pb.Action_QUIT) {
		h.Options = append(h.Options, option{Action: &pb.Action{Move: pb.Action_QUIT}})
	}
	return h, nil
}

// hintMove values each move for the hand being played.
func hintMove(p *table.Position, seen *pb.Notes) hint {
	// If the shoe ran out in this round, the hole card may be from before the shuffle.
	shoe, exact := shoeLeft(p.Rules, seen), !seen.GetRanOut()
	if shoe = withoutOtherHands(shoe, p); !shoe.Suffice() {
		shoe, exact = withoutOtherHands(odds.Decks(p.Rules.Decks), p), false
	}

	// A split is an estimate, and so is the insurance of a hand that may split.
	// While other hands wait, the best move for this one may not be the best
	// for the round: its cards and its double take from theirs.
	maySplit := p.Rules.MaySplit(p.Hand().Tally, len(p.Hands)) && p.Cost(table.Split) <= p.Free()
	h := hint{Exact: exact && !maySplit && p.Active == len(p.Hands)}

	solver := odds.NewSolver(p.Rules, shoe)
	for move := range table.Moves {
		if p.Legal(move) {
			h.Options = append(h.Options, option{Action: &pb.Action{Move: moveNames[move]}, Value: solver.Value(p, move)})
		}
	}
	return h
}

// withoutOtherHands takes from shoe the cards of split hands that a solver does
// not take out by itself.
func withoutOtherHands(shoe odds.Counts, p *table.Position) odds.Counts {
	for i := range p.Hands {
		if i+1 != p.Active {
			shoe.Remove(p.Hands[i].Cards...)
		}
	}
	if p.Hand().Split {
		shoe[p.Hand().First]++
	}
	return shoe
}
