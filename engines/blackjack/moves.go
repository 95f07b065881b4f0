package blackjack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// moveNames gives the API's name of each move within a round.
var moveNames = [table.Moves]pb.Action_Move{
	table.Hit:       pb.Action_HIT,
	table.Stand:     pb.Action_STAND,
	table.Double:    pb.Action_DOUBLE,
	table.Split:     pb.Action_SPLIT,
	table.Surrender: pb.Action_SURRENDER,
	table.Insure:    pb.Action_INSURE,
	table.Decline:   pb.Action_DECLINE,
}

// tableMove returns the move within a round that has the given name, if any.
func tableMove(name pb.Action_Move) (table.Move, bool) {
	i := slices.Index(moveNames[:], name)
	return table.Move(i), i >= 0
}

// situation is a position with what else decides whether an action is legal.
type situation struct {
	*table.Position
	config *pb.Config
	round  int32
}

func (p situation) mayQuit() bool { return p.round >= p.config.GetMinRounds() }

// appendLegalMoves lists the moves of a game that is not over.
func appendLegalMoves(names []pb.Action_Move, p situation) []pb.Action_Move {
	if !p.Playing() {
		if !p.mayQuit() {
			return append(names, pb.Action_DEAL)
		}
		return append(names, pb.Action_DEAL, pb.Action_QUIT)
	}
	known := table.Moves
	if p.Rules.Variant != table.Casino {
		known = table.Stand + 1
	}
	for move := range known {
		if p.Legal(move) {
			names = append(names, moveNames[move])
		}
	}
	return names
}

// checkAction refuses an action that is not legal, and says why.
func checkAction(p situation, action *pb.Action) error {
	name := action.GetMove()
	move, withinRound := tableMove(name)
	betweenRounds := name == pb.Action_DEAL || name == pb.Action_QUIT
	casino := p.Rules.Variant == table.Casino
	switch {
	case name == pb.Action_MOVE_UNSPECIFIED:
		return engines.InvalidAction("move", "a move is required; %s", advice(p))
	case !withinRound && !betweenRounds:
		return engines.InvalidAction("move", "there is no move %d; %s", name, advice(p))
	case withinRound && move != table.Hit && move != table.Stand && !casino:
		return engines.InvalidAction("move", "%s is a move of the CASINO rules only; %s", name, advice(p))
	case action.Bet != nil && !casino:
		return engines.InvalidAction("bet", "only the CASINO rules take a bet; leave it out")
	case action.Bet != nil && name != pb.Action_DEAL:
		return engines.InvalidAction("bet", "only DEAL takes a bet; send %s without one", name)
	case betweenRounds && p.Playing():
		return engines.Refuse(pb.Refusal_ROUND_IN_PROGRESS, "%s must wait until this round is over; %s", name, advice(p))
	case withinRound && !p.Playing():
		return engines.Refuse(pb.Refusal_NO_ROUND_IN_PROGRESS, "there is no hand to play between rounds; %s", advice(p))
	case name == pb.Action_QUIT && !p.mayQuit():
		return engines.Refuse(pb.Refusal_TOO_FEW_ROUNDS, "you may quit after round %d, and have played %d; %s", p.config.GetMinRounds(), p.round, advice(p))
	case action.Bet != nil:
		return checkBet(p, int(action.GetBet()))
	case withinRound && !p.Legal(move):
		reason, why := objection(p.Position, move)
		return engines.Refuse(reason, "%s; %s", why, advice(p))
	}
	return nil
}

const wholeBets = "%s must be a multiple of %d from %d to %d, so that every payout is whole, not %d"

func checkBet(p situation, bet int) error {
	step, least, most := p.Rules.MinBet(), lowestBet(p.config), highestBet(p.config)
	switch {
	case bet < least || bet > most || bet%step != 0:
		return engines.InvalidAction("bet", wholeBets, "bet", step, least, most, bet)
	case bet > p.Points:
		return engines.Refuse(pb.Refusal_NOT_ENOUGH_POINTS, "you have %d points, too few to bet %d; bet at most %d", p.Points, bet, affordableBet(p))
	}
	return nil
}

// affordableBet is the highest bet that the table takes and the points cover.
func affordableBet(p situation) int {
	return min(highestBet(p.config), p.Points-p.Points%p.Rules.MinBet())
}

// objection explains why a move is not legal in the round being played.
func objection(p *table.Position, move table.Move) (pb.Refusal_Reason, string) {
	switch {
	case p.Allows(move):
		return pb.Refusal_NOT_ENOUGH_POINTS, fmt.Sprintf("%s stakes %d more points, and you have %d that are not yet at stake", moveNames[move], p.Cost(move), p.Free())
	case p.InsuranceOffered:
		return pb.Refusal_INSURANCE_PENDING, "the dealer shows an ace, so insurance comes first"
	case move == table.Hit:
		return pb.Refusal_CANNOT_HIT, oneCardOnly
	case move == table.Double:
		return pb.Refusal_CANNOT_DOUBLE, whyNoDouble(p.Rules, p.Hand())
	case move == table.Split:
		return pb.Refusal_CANNOT_SPLIT, whyNoSplit(p)
	case move == table.Surrender && !p.Rules.Surrender:
		return pb.Refusal_CANNOT_SURRENDER, "this table has no surrender"
	case move == table.Surrender:
		return pb.Refusal_CANNOT_SURRENDER, "only the first two cards of a round can be given up"
	default:
		return pb.Refusal_INSURANCE_NOT_OFFERED, "insurance is offered once, right after the deal, against an ace and if your points cover it"
	}
}

const oneCardOnly = "a split ace gets one card only at this table"

func whyNoDouble(r *table.Rules, hand *table.Hand) string {
	switch {
	case r.DoubleOn == table.Totals{}:
		return "this table has no doubling"
	case hand.Size > 2:
		return "only a hand of two cards can double"
	case !r.MayHit(hand.Tally):
		return oneCardOnly
	case hand.Split && !r.DoubleAfterSplit:
		return "this table has no doubling after a split"
	default:
		return fmt.Sprintf("this table doubles on totals from %d to %d, not on %d", r.DoubleOn.Min, r.DoubleOn.Max, hand.Total())
	}
}

func whyNoSplit(p *table.Position) string {
	switch {
	case p.Rules.MaxHands == 1:
		return "this table has no splitting"
	case !p.Hand().Pair():
		return "only two cards of equal value can be split"
	case len(p.Hands) == p.Rules.MaxHands:
		return fmt.Sprintf("this table allows no more than %d hands", p.Rules.MaxHands)
	default:
		return "aces are split only once at this table"
	}
}

// advice lists the legal moves: "play HIT, STAND or DOUBLE".
func advice(p situation) string {
	var names []string
	for _, move := range appendLegalMoves(nil, p) {
		names = append(names, move.String())
	}
	last := len(names) - 1
	if last == 0 {
		return "play " + names[0]
	}
	return "play " + strings.Join(names[:last], ", ") + " or " + names[last]
}
