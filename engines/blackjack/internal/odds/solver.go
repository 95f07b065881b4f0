// Package odds works out what each move of Blackjack is worth, by enumerating
// every card that the player and the dealer may draw.
//
// The dealer's peek tells the player something about the hole card, and so about
// every card to come. To allow for it exactly, the solver counts a round that the
// peek would have ended as worth 0, which makes all unseen cards alike again, and
// divides by the probability of getting past the peek only at the end.
package odds

import (
	"math"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

// Solver values positions that are dealt from one shoe. It remembers each hand
// that it has solved, of which there are at most some 130,000, and is not safe
// for concurrent use.
type Solver struct {
	rules  *table.Rules
	shoe   Counts
	trees  [table.Ten + 1]dealerTree // by up card
	ways   []float64                 // room for dealerTree.endings
	hands  map[uint64]worth
	splits map[splitKey]float64
}

// NewSolver returns a solver for rounds dealt from shoe, which must pass [Counts.Suffice].
func NewSolver(rules *table.Rules, shoe Counts) *Solver {
	return &Solver{rules: rules, shoe: shoe, hands: map[uint64]worth{}, splits: map[splitKey]float64{}}
}

// Value is the expected points of the hand being played, after a legal move and
// the best play from there on. Of the other hands it knows only the card that
// this one was split from. It is exact unless the hand may split.
func (s *Solver) Value(p *table.Position, move table.Move) float64 {
	at := s.locate(p)
	return s.value(p, move, &at)
}

// Best returns the legal move of the highest value.
func (s *Solver) Best(p *table.Position) table.Move {
	at := s.locate(p)
	move, _ := s.best(p, &at)
	return move
}

func (s *Solver) best(p *table.Position, at *spot) (table.Move, float64) {
	best, most := table.Stand, math.Inf(-1)
	for move := range table.Moves {
		if p.Legal(move) {
			if value := s.value(p, move, at); value > most {
				best, most = move, value
			}
		}
	}
	return best, most
}

func (s *Solver) value(p *table.Position, move table.Move, at *spot) float64 {
	bet := float64(p.Hand().Bet)
	switch move {
	case table.Hit:
		return bet * s.solve(*at).hit / s.pastPeek(at)
	case table.Stand:
		return bet * s.solve(*at).stand / s.pastPeek(at)
	case table.Double:
		return bet * s.solve(*at).double / s.pastPeek(at)
	case table.Split:
		return bet * s.split(at.up, at.hand.First, s.splitsLeft(p)) / s.pastPeek(at)
	case table.Surrender:
		return -bet / 2
	default:
		decided := *p
		decided.InsuranceOffered, decided.Insurance = false, p.Cost(move)
		wins := at.dealerBlackjack()
		return float64(decided.Insurance)*(2*wins-(1-wins)) + s.beforePeek(&decided, at)
	}
}

// beforePeek is the expected points of the first two cards, before the dealer
// has looked under the up card.
func (s *Solver) beforePeek(p *table.Position, at *spot) float64 {
	past := s.pastPeek(at)
	value := (1 - past) * float64(s.rules.Payout(p.Hand().Bet, s.rules.Strength(at.hand), table.Blackjack))
	if past > 0 {
		_, playing := s.best(p, at)
		value += past * playing
	}
	return value
}

// pastPeek is the probability that no peek ends the round.
func (s *Solver) pastPeek(at *spot) float64 {
	if !s.rules.DealerPeeks {
		return 1
	}
	return 1 - at.dealerBlackjack()
}
