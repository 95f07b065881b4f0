package odds

import "github.com/parlor-games/parlor/engines/blackjack/internal/table"

// Counts is a set of cards: how many there are of each value.
type Counts [table.Ten + 1]int16

// Decks returns the cards of the given number of decks.
func Decks(decks int) Counts {
	var counts Counts
	for card := range table.Card(table.DeckSize) {
		counts[card.Value()] += int16(decks)
	}
	return counts
}

// Remove takes cards out of the set.
func (c *Counts) Remove(cards ...table.Card) {
	for _, card := range cards {
		c[card.Value()]--
	}
}

// Suffice reports whether the cards are sure to last for a hand of the player
// and the dealer's, which a [Solver] takes for granted.
func (c *Counts) Suffice() bool {
	// With aces as 1, the player ends on 30 at most and the dealer on 26; a
	// split sets one more card aside.
	const needed = 30 + 26 + 10
	total := 0
	for value, count := range c {
		total += value * int(count)
	}
	return total >= needed
}

func (c *Counts) size() int {
	size := 0
	for _, count := range c {
		size += int(count)
	}
	return size
}
