// Package table is the rules of Blackjack in plain values: what a hand is
// worth, which moves are legal, and how a round runs from the deal to the
// payout. Sessions, the solver and simulations all play by this one copy.
package table

// Variant is one of the three rule sets.
type Variant int

// The rule sets.
const (
	Simplified Variant = iota
	House
	Casino
)

// Rules is a rule set with its settings.
type Rules struct {
	Variant       Variant
	Decks         int
	BlackjackPays Ratio

	// The rest is zero under all rule sets but Casino.

	Penetration      int // the percentage of the shoe dealt before a shuffle
	DealerHitsSoft17 bool
	DealerPeeks      bool
	DoubleOn         Totals
	DoubleAfterSplit bool
	MaxHands         int
	HitSplitAces     bool
	ResplitAces      bool
	Surrender        bool
}

// Ratio is odds such as 3 to 2, in lowest terms.
type Ratio struct{ Win, Bet int }

// Totals is the range from Min to Max. The zero value holds no hand's total.
type Totals struct{ Min, Max int }

// Strength ranks finished hands. One that is none of the constants is a total.
type Strength int

// The strengths that are not totals.
const (
	Bust      Strength = 0
	FiveCards Strength = 22
	Blackjack Strength = 23
)

// Strength ranks a finished hand, the player's or the dealer's.
func (r *Rules) Strength(hand Tally) Strength {
	switch {
	case hand.Bust():
		return Bust
	case hand.Blackjack():
		return Blackjack
	case r.Variant == Simplified && hand.Size >= 5:
		return FiveCards
	default:
		return Strength(hand.Total())
	}
}

// LosesAtOnce reports whether a hand of the player has lost, whatever the
// dealer may draw.
func (r *Rules) LosesAtOnce(player Strength) bool {
	return player == Bust && r.Variant != Simplified
}

// Payout is what the player wins on a bet or, if negative, loses.
func (r *Rules) Payout(bet int, player, dealer Strength) int {
	switch {
	case r.LosesAtOnce(player), player < dealer:
		return -bet
	case player == dealer && r.Variant == House:
		return -bet
	case player == dealer:
		return 0
	case player == Blackjack:
		return bet * r.BlackjackPays.Win / r.BlackjackPays.Bet
	default:
		return bet
	}
}

// MinBet is the smallest bet. Every bet is a multiple of it, which keeps
// payouts whole: a blackjack's, and half a bet for insurance or surrender.
func (r *Rules) MinBet() int {
	switch {
	case r.Variant != Casino:
		return 1
	case r.BlackjackPays.Bet%2 == 0:
		return r.BlackjackPays.Bet
	default:
		return 2 * r.BlackjackPays.Bet
	}
}

// DealerDraws reports whether the dealer must take another card.
func (r *Rules) DealerDraws(dealer Tally) bool {
	total := dealer.Total()
	return total < 17 || total == 17 && dealer.Soft() && r.DealerHitsSoft17
}

// PeeksUnder reports whether the dealer checks for a blackjack under an up card
// of the given value.
func (r *Rules) PeeksUnder(up int) bool {
	return r.DealerPeeks && (up == Ace || up == Ten)
}

// MayHit reports whether a hand may take another card. One that may not, and
// cannot split either, stands by itself.
func (r *Rules) MayHit(hand Tally) bool {
	switch {
	case hand.Bust(), hand.Blackjack():
		return false
	case r.Variant == Simplified:
		return hand.Size < 5
	case r.Variant == House:
		return true
	default:
		return hand.Total() < 21 && (!hand.splitAce() || r.HitSplitAces)
	}
}

// MayDouble reports whether a hand may double, given enough points.
func (r *Rules) MayDouble(hand Tally) bool {
	total := hand.Total()
	return hand.Size == 2 && r.DoubleOn.Min <= total && total <= r.DoubleOn.Max &&
		(!hand.Split || r.DoubleAfterSplit) && r.MayHit(hand)
}

// MaySplit reports whether a hand may split, given enough points and the number of hands.
func (r *Rules) MaySplit(hand Tally, hands int) bool {
	return hand.Pair() && hands < r.MaxHands && (!hand.splitAce() || r.ResplitAces)
}

// MaySurrender reports whether a hand may be given up.
func (r *Rules) MaySurrender(hand Tally) bool {
	return r.Surrender && hand.Size == 2 && !hand.Split && !hand.Blackjack()
}
