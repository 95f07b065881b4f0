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
		return engines.InvalidAction("move", "%s is a move of the casino rules only; %s", moveText(name), advice(p))
	case action.Bet != nil && !casino:
		return engines.InvalidAction("bet", "only the casino rules take a bet; leave it out")
	case action.Bet != nil && name != pb.Action_DEAL:
		return engines.InvalidAction("bet", "only a deal takes a bet; %s without one", moveText(name))
	case betweenRounds && p.Playing():
		return refuse(p, name, pb.Refusal_ROUND_IN_PROGRESS, "you cannot "+moveText(name)+" until this round is over; "+advice(p))
	case withinRound && !p.Playing():
		return refuse(p, name, pb.Refusal_NO_ROUND_IN_PROGRESS, "there is no hand to play between rounds; "+advice(p))
	case name == pb.Action_QUIT && !p.mayQuit():
		why := fmt.Sprintf("you may quit after round %d, and have played %d; %s", p.config.GetMinRounds(), p.round, advice(p))
		return refuse(p, name, pb.Refusal_TOO_FEW_ROUNDS, why).With("minRounds", p.config.GetMinRounds()).With("rounds", p.round)
	case action.Bet != nil:
		return checkBet(p, int(action.GetBet()))
	case withinRound && !p.Legal(move) && p.Allows(move):
		why := fmt.Sprintf("that stakes %d more points, and you have %d that are not yet at stake; %s", p.Cost(move), p.Free(), advice(p))
		return refuse(p, name, pb.Refusal_NOT_ENOUGH_POINTS, why).With("points", p.Free()).With("stake", p.Cost(move))
	case withinRound && !p.Legal(move):
		reason, why := objection(p.Position, move)
		return refuse(p, name, reason, why+"; "+advice(p))
	}
	return nil
}

func refuse(p situation, move pb.Action_Move, reason pb.Refusal_Reason, message string) *engines.Refusal {
	return engines.Refuse(reason, "%s", message).With("move", moveText(move)).With("legal", legalTexts(p))
}

const wholeBets = "must be a multiple of %d from %d to %d, so that every payout is whole, not %d"

func checkBet(p situation, bet int) error {
	step, least, most := p.Rules.MinBet(), lowestBet(p.config), highestBet(p.config)
	switch {
	case bet < least || bet > most || bet%step != 0:
		return engines.InvalidAction("bet", "a bet "+wholeBets, step, least, most, bet)
	case bet > p.Points:
		why := fmt.Sprintf("you have %d points, too few to bet %d; bet at most %d", p.Points, bet, affordableBet(p))
		return refuse(p, pb.Action_DEAL, pb.Refusal_NOT_ENOUGH_POINTS, why).With("points", p.Points).With("stake", bet)
	}
	return nil
}

// affordableBet is the highest bet that the table takes and the points cover.
func affordableBet(p situation) int {
	return min(highestBet(p.config), p.Points-p.Points%p.Rules.MinBet())
}

// objection explains why the rules do not allow a move in the round being played.
func objection(p *table.Position, move table.Move) (pb.Refusal_Reason, string) {
	switch {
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

func legalTexts(p situation) (names []string) {
	for _, move := range appendLegalMoves(nil, p) {
		names = append(names, moveText(move))
	}
	return names
}

// advice lists the legal moves: "you can hit, stand or double".
func advice(p situation) string {
	names := legalTexts(p)
	last := len(names) - 1
	if last == 0 {
		return "you can " + names[0]
	}
	return "you can " + strings.Join(names[:last], ", ") + " or " + names[last]
}
