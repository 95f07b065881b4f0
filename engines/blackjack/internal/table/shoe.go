package table

import (
	"math/rand/v2"
	"slices"
)

// Shoe is the cards of a table, in the order they are dealt.
type Shoe struct {
	// Cards has those already dealt first. The order of the rest is settled
	// only after Fix.
	Cards []Card
	// Dealt counts the cards that have left the shoe since it was shuffled.
	Dealt int
	// Random gives the generator for each shuffle.
	Random func() *rand.Rand

	// shuffling is the generator of a shuffle that is still under way. Each
	// card is picked only as it is drawn, so a round that needs six cards does
	// not pay for shuffling hundreds.
	shuffling *rand.Rand
}

// NewShoe returns a shuffled shoe.
func NewShoe(decks int, random func() *rand.Rand) Shoe {
	shoe := Shoe{Cards: make([]Card, decks*DeckSize), Random: random}
	for i := range shoe.Cards {
		shoe.Cards[i] = Card(i % DeckSize)
	}
	shoe.shuffle(0)
	return shoe
}

// Left counts the cards still to deal.
func (s *Shoe) Left() int { return len(s.Cards) - s.Dealt }

// Fix finishes a shuffle, so that Cards says what is to come.
func (s *Shoe) Fix() {
	s.pick(s.Dealt, len(s.Cards))
	s.shuffling = nil
}

func (s *Shoe) draw() Card {
	s.pick(s.Dealt, s.Dealt+1)
	s.Dealt++
	return s.Cards[s.Dealt-1]
}

// pick fixes the cards in a range of positions, with one Fisher-Yates step for each.
func (s *Shoe) pick(from, to int) {
	cards, random := s.Cards, s.shuffling
	for i := from; i < to && random != nil; i++ {
		j := i + random.IntN(len(cards)-i)
		cards[i], cards[j] = cards[j], cards[i]
	}
}

// shuffle takes back every card but the last inPlay that were dealt.
func (s *Shoe) shuffle(inPlay int) {
	if inPlay > 0 {
		slices.Reverse(s.Cards[:s.Dealt])
	}
	s.Dealt, s.shuffling = inPlay, s.Random()
}

// reached reports whether the given percentage of the shoe has been dealt.
func (s *Shoe) reached(percent int) bool { return 100*s.Dealt >= percent*len(s.Cards) }
