package odds

import (
	"math"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

// spot is one hand against an up card, with the cards that are then unseen.
type spot struct {
	up     int
	hand   table.Tally
	unseen Counts // the hole card among them
	left   int    // their number
	// key is the same for spots that differ only in the order of their cards.
	// From the lowest bit it has 5 bits for the up card, 5 for the hand's count
	// of each value, and then the value of the pair that it was split from.
	key uint64
}

const keyBits = 5

// start returns the spot of a hand that has no card yet.
func (s *Solver) start(up int) spot {
	at := spot{up: up, unseen: s.shoe, left: s.shoe.size() - 1, key: uint64(up)}
	at.unseen[up]--
	return at
}

// locate returns the spot of the hand being played.
func (s *Solver) locate(p *table.Position) spot {
	at, hand := s.start(p.Up.Value()), p.Hand()
	if hand.Split {
		at.splitFrom(hand.First)
	}
	for _, card := range hand.Cards {
		at.take(card.Value())
	}
	return at
}

// splitFrom sets aside the other card of a pair.
func (at *spot) splitFrom(value int) {
	at.hand.Split = true
	at.unseen[value]--
	at.left--
	at.key += uint64(value) << (keyBits * (table.Ten + 1))
}

func (at *spot) take(value int) {
	at.hand = at.hand.Add(value)
	at.unseen[value]--
	at.left--
	at.key += 1 << (keyBits * value)
}

// chance is the probability that an unseen card has the given value.
func (at *spot) chance(value int) float64 { return float64(at.unseen[value]) / float64(at.left) }

// average is the expectation of f over the hand's next card.
func (at *spot) average(f func(next spot) float64) float64 {
	sum := 0.0
	for value := table.Ace; value <= table.Ten; value++ {
		if at.unseen[value] > 0 {
			next := *at
			next.take(value)
			sum += at.chance(value) * f(next)
		}
	}
	return sum
}

// dealerBlackjack is the probability that the dealer has a blackjack, before any peek.
func (at *spot) dealerBlackjack() float64 {
	switch at.up {
	case table.Ace:
		return at.chance(table.Ten)
	case table.Ten:
		return at.chance(table.Ace)
	default:
		return 0
	}
}

// worth is what each way to play a hand wins for a bet of 1, with 0 for a round
// that the peek ends. A move that the rules forbid is worth minus infinity.
type worth struct{ stand, hit, double float64 }

func (w worth) best() float64 { return max(w.stand, w.hit, w.double) }

func (s *Solver) solve(at spot) worth {
	w := worth{hit: math.Inf(-1), double: math.Inf(-1)}
	if s.rules.LosesAtOnce(s.rules.Strength(at.hand)) {
		w.stand = -s.pastPeek(&at)
		return w
	}
	if known, ok := s.hands[at.key]; ok {
		return known
	}
	w.stand = s.stand(&at)
	if s.rules.MayHit(at.hand) {
		w.hit = at.average(func(next spot) float64 { return s.solve(next).best() })
	}
	if s.rules.MayDouble(at.hand) {
		w.double = 2 * at.average(func(next spot) float64 { return s.solve(next).stand })
	}
	s.hands[at.key] = w
	return w
}

func (s *Solver) stand(at *spot) float64 {
	if s.trees[at.up] == nil {
		s.trees[at.up] = dealerTreeFor(s.rules, at.up)
		if size := len(s.trees[at.up]); size > len(s.ways) {
			s.ways = make([]float64, size)
		}
	}
	endings := s.trees[at.up].endings(&at.unseen, s.ways)
	if s.rules.DealerPeeks {
		endings[table.Blackjack] = 0
	}

	bet, player := s.rules.MinBet(), s.rules.Strength(at.hand)
	sum := 0.0
	for dealer, probability := range endings {
		sum += probability * float64(s.rules.Payout(bet, player, table.Strength(dealer)))
	}
	return sum / float64(bet)
}
