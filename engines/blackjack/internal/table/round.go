package table

import "slices"

// Table is a position together with its secrets.
type Table struct {
	Position
	// Dealer has the up card first, and the hole card second.
	Dealer Hand
	Shoe   Shoe
	// Forfeited is set if the round was cut short.
	Forfeited bool
	// Watch, unless nil, is told of each step of a round as it happens.
	Watch func(Step)
}

// Step is something that happens in a round. A step about a hand means the hand being
// played, and one about a card means the last card that the hand got.
type Step int

// The steps of a round.
const (
	PlayerDrew Step = iota
	DealerDrew
	HoleCardDealt
	InsuranceOffered
	InsuranceDecided
	DealerPeeked
	Doubled
	HandSplit
	Surrendered
	Stood
	StoodAutomatically
	Busted
	HoleCardShown
	RoundEnded
	Shuffled
)

// Deal clears the table and starts a round, which may be over at once.
func (t *Table) Deal(bet int) {
	t.Hands = slices.Grow(t.Hands[:0], 1)[:1]
	t.Active, t.Insurance = 1, 0
	t.Hand().reset(bet)
	t.Dealer.reset(0)

	t.give(t.Hand(), PlayerDrew)
	t.give(&t.Dealer, DealerDrew)
	t.give(t.Hand(), PlayerDrew)
	t.give(&t.Dealer, HoleCardDealt)
	t.Up = t.Dealer.Cards[0]

	if t.OffersInsurance(t.Up.Value()) {
		t.InsuranceOffered = true
		t.tell(InsuranceOffered)
		return
	}
	t.peek()
}

// Play plays a legal move, and all that follows from it up to the next choice.
func (t *Table) Play(move Move) {
	switch hand := t.Hand(); move {
	case Hit:
		t.give(hand, PlayerDrew)
		t.offerHand()
	case Stand:
		t.endHand(Stood)
	case Double:
		hand.Bet, hand.Doubled = 2*hand.Bet, true
		t.tell(Doubled)
		t.give(hand, PlayerDrew)
		t.endHand(StoodAutomatically)
	case Split:
		t.split()
		t.offerHand()
	case Surrender:
		hand.Surrendered = true
		t.endHand(Surrendered)
	case Insure, Decline:
		t.Insurance, t.InsuranceOffered = t.Cost(move), false
		t.tell(InsuranceDecided)
		t.peek()
	}
}

// Forfeit ends the round being played, and takes all that is at stake.
func (t *Table) Forfeit() {
	t.Points, t.Active, t.InsuranceOffered, t.Forfeited = t.Free(), 0, false, true
	t.tell(HoleCardShown)
	t.tell(RoundEnded)
}

// peek ends the round if the dealer looks for a blackjack and finds one.
// Otherwise the player begins.
func (t *Table) peek() {
	if t.Rules.PeeksUnder(t.Up.Value()) {
		t.tell(DealerPeeked)
		if t.Dealer.Blackjack() {
			t.endRound()
			return
		}
	}
	t.offerHand()
}

func (t *Table) split() {
	pair := t.Hand()
	first, second := NewHand(pair.Cards[:1], true), NewHand(pair.Cards[1:], true)
	first.Bet, second.Bet = pair.Bet, pair.Bet
	t.Hands = slices.Replace(t.Hands, t.Active-1, t.Active, first, second)
	t.tell(HandSplit)
}

// offerHand leaves the active hand to the player, unless it has no choice left.
func (t *Table) offerHand() {
	if t.Hand().Size == 1 {
		t.give(t.Hand(), PlayerDrew)
	}
	if !t.Legal(Hit) && !t.Legal(Split) {
		t.endHand(StoodAutomatically)
	}
}

func (t *Table) endHand(how Step) {
	if t.Hand().Bust() {
		how = Busted
	}
	t.tell(how)
	if t.Active == len(t.Hands) {
		t.endRound()
		return
	}
	t.Active++
	t.offerHand()
}

func (t *Table) endRound() {
	t.Active = 0
	t.tell(HoleCardShown)
	if t.dealerPlays() {
		for t.Rules.DealerDraws(t.Dealer.Tally) {
			t.give(&t.Dealer, DealerDrew)
		}
	}

	t.Points += t.InsurancePayout()
	for i := range t.Hands {
		t.Points += t.Payout(&t.Hands[i])
	}
	t.tell(RoundEnded)

	if t.Shoe.reached(t.Rules.Penetration) {
		t.Shoe.shuffle(0)
		t.tell(Shuffled)
	}
}

// dealerPlays reports whether any hand is left for the dealer to draw against.
func (t *Table) dealerPlays() bool {
	for i := range t.Hands {
		hand := &t.Hands[i]
		settled := hand.Surrendered ||
			t.Rules.LosesAtOnce(t.Rules.Strength(hand.Tally)) ||
			t.Rules.Variant == Casino && hand.Blackjack()
		if !settled {
			return true
		}
	}
	return false
}

// Payout is what a hand of a finished round wins or, if negative, loses.
func (t *Table) Payout(hand *Hand) int {
	if t.Forfeited {
		return -hand.Bet
	}
	if hand.Surrendered {
		return -hand.Bet / 2
	}
	return t.Rules.Payout(hand.Bet, t.Rules.Strength(hand.Tally), t.Rules.Strength(t.Dealer.Tally))
}

// InsurancePayout is what the insurance of a finished round wins or loses.
func (t *Table) InsurancePayout() int {
	if t.Dealer.Blackjack() && !t.Forfeited {
		return 2 * t.Insurance
	}
	return -t.Insurance
}

// give deals a card. Should the shoe run out behind a late cut card, the round
// goes on with the discards.
func (t *Table) give(hand *Hand, step Step) {
	if t.Shoe.Left() == 0 {
		inPlay := t.Dealer.Size
		for i := range t.Hands {
			inPlay += t.Hands[i].Size
		}
		t.Shoe.shuffle(inPlay)
		t.tell(Shuffled)
	}
	hand.take(t.Shoe.draw())
	t.tell(step)
}

func (t *Table) tell(step Step) {
	if t.Watch != nil {
		t.Watch(step)
	}
}
