package table

// Move is a choice of the player within a round.
type Move int

// The moves, in the order to offer them.
const (
	Hit Move = iota
	Stand
	Double
	Split
	Surrender
	Insure
	Decline
	// Moves is how many there are.
	Moves
)

// Position is what the player knows of the table.
type Position struct {
	Rules  *Rules
	Points int // bets on the table included
	Hands  []Hand
	// Active is the hand being played, from 1; 0 between rounds.
	Active int
	// Up is the dealer's open card.
	Up               Card
	InsuranceOffered bool
	Insurance        int
}

// Playing reports whether a round waits for a move.
func (p *Position) Playing() bool { return p.Active > 0 }

// Hand returns the hand being played.
func (p *Position) Hand() *Hand { return &p.Hands[p.Active-1] }

// Free counts the points that are not at stake.
func (p *Position) Free() int {
	free := p.Points - p.Insurance
	for i := range p.Hands {
		free -= p.Hands[i].Bet
	}
	return free
}

// OffersInsurance reports whether a round just dealt, with an up card of the
// given value, begins with the offer of insurance.
func (p *Position) OffersInsurance(up int) bool {
	return p.Rules.Variant == Casino && up == Ace && p.Cost(Insure) <= p.Free()
}

// Allows reports whether the rules allow a move in the round being played,
// whatever it costs.
func (p *Position) Allows(move Move) bool {
	if p.InsuranceOffered {
		return move == Insure || move == Decline
	}
	switch hand := p.Hand().Tally; move {
	case Hit:
		return p.Rules.MayHit(hand)
	case Stand:
		return true
	case Double:
		return p.Rules.MayDouble(hand)
	case Split:
		return p.Rules.MaySplit(hand, len(p.Hands))
	case Surrender:
		return p.Rules.MaySurrender(hand)
	default:
		return false
	}
}

// Cost is the points that a move adds to those at stake.
func (p *Position) Cost(move Move) int {
	switch move {
	case Double, Split:
		return p.Hand().Bet
	case Insure:
		return p.Hand().Bet / 2
	default:
		return 0
	}
}

// Legal reports whether the rules allow a move, and the player's points cover it.
func (p *Position) Legal(move Move) bool { return p.Allows(move) && p.Cost(move) <= p.Free() }
