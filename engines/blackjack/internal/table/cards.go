package table

// Card is one of the 52 cards of a deck, numbered from 0: the spades from ace
// to king, then the hearts, the diamonds and the clubs. Stored games hold these
// numbers.
type Card uint8

// DeckSize is the number of cards in a deck.
const DeckSize = 52

// The values of cards run from Ace to Ten.
const (
	Ace = 1
	Ten = 10
)

// NewCard returns the card of a rank, from 1 for the ace to 13 for the king,
// and a suit from 1 to 4.
func NewCard(rank, suit int) Card { return Card(13*(suit-1) + rank - 1) }

// Rank runs from 1 for the ace to 13 for the king.
func (c Card) Rank() int { return int(c)%13 + 1 }

// Suit runs from 1 to 4.
func (c Card) Suit() int { return int(c)/13 + 1 }

// Value counts a face as 10 and an ace as 1.
func (c Card) Value() int { return min(c.Rank(), Ten) }

// Tally is all that the rules need to know of a hand's cards.
type Tally struct {
	Size   int  // the number of cards
	First  int  // the value of the first
	Split  bool // whether the hand is one of several made by splitting
	hasAce bool
	hard   int // the total with every ace as 1
}

// Add returns the tally with one more card of the given value.
func (t Tally) Add(value int) Tally {
	t.add(value)
	return t
}

func (t *Tally) add(value int) {
	if t.Size == 0 {
		t.First = value
	}
	t.Size++
	t.hard += value
	t.hasAce = t.hasAce || value == Ace
}

// Soft reports whether an ace counts 11, as it does wherever the hand has room.
func (t Tally) Soft() bool { return t.hasAce && t.hard+10 <= 21 }

// Total is what the cards count together.
func (t Tally) Total() int {
	if t.Soft() {
		return t.hard + 10
	}
	return t.hard
}

// Bust reports whether the total is over 21.
func (t Tally) Bust() bool { return t.hard > 21 }

// Blackjack reports whether the hand is an ace and a ten-value, as dealt.
func (t Tally) Blackjack() bool { return t.Size == 2 && t.Total() == 21 && !t.Split }

// Pair reports whether the hand is two cards of equal value.
func (t Tally) Pair() bool { return t.Size == 2 && t.hard == 2*t.First }

func (t Tally) splitAce() bool { return t.Split && t.First == Ace }

// Hand is the cards of the dealer, or one hand of the player with its bet.
type Hand struct {
	Cards []Card
	Tally
	Bet         int // a double included
	Doubled     bool
	Surrendered bool
}

// NewHand returns the hand of some cards, with no bet.
func NewHand(cards []Card, split bool) Hand {
	hand := Hand{Cards: make([]Card, 0, len(cards)), Tally: Tally{Split: split}}
	for _, card := range cards {
		hand.take(card)
	}
	return hand
}

// Set fills the hand from stored cards, with no bet, and reuses its memory.
func (h *Hand) Set(cards []byte, split bool) {
	h.reset(0)
	h.Split = split
	for _, card := range cards {
		h.take(Card(card))
	}
}

func (h *Hand) take(card Card) {
	h.Cards = append(h.Cards, card)
	h.add(card.Value())
}

// reset empties the hand but keeps its memory, so that a long simulation
// allocates nothing.
func (h *Hand) reset(bet int) { *h = Hand{Cards: h.Cards[:0], Bet: bet} }
