package table

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func seeded(seed uint64) func() *rand.Rand {
	random := rand.New(rand.NewPCG(seed, 0))
	return func() *rand.Rand { return random }
}

// Sessions fix the shoe and simulations do not; this is why both measure one game.
func TestShoeDealsTheSameCardsFixedOrNot(t *testing.T) {
	lazy, fixed := NewShoe(2, seeded(1)), NewShoe(2, seeded(1))
	fixed.Fix()
	promised := slices.Clone(fixed.Cards)
	for i, want := range promised {
		if a, b := lazy.draw(), fixed.draw(); a != want || b != want {
			t.Fatalf("card %d is %d unfixed and %d fixed, want %d", i+1, a, b, want)
		}
	}
}

func TestShuffleMakesEveryOrderEquallyLikely(t *testing.T) {
	const orders, each = 24, 1000
	shoe, counts := Shoe{Random: seeded(2)}, map[[4]Card]int{}
	for range orders * each {
		shoe.Cards = []Card{0, 1, 2, 3}
		shoe.shuffle(0)
		shoe.Fix()
		counts[[4]Card(shoe.Cards)]++
	}
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += float64((count-each)*(count-each)) / each
	}
	if len(counts) != orders || chiSquared > 49.7 { // passed by 99.9% of fair samples
		t.Errorf("%d orders came up, with χ² = %.1f", len(counts), chiSquared)
	}
}
