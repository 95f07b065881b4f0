package engines_test

import (
	"testing"

	"github.com/parlor-games/parlor/engines"
)

// Stored games are replayed from their seeds, so these numbers may never change.
func TestChanceIsPinned(t *testing.T) {
	chance := engines.NewChance("seed")
	for _, c := range []struct {
		name    string
		numbers []int
		want    [2]uint64
	}{
		{"deck", nil, [2]uint64{0xf2ab7cd2ba7bfcf7, 0x14566de3fd0749cb}},
		{"deck", []int{1}, [2]uint64{0x998731b96133a945, 0x7e11ee7b66af136c}},
		{"bot", []int{2, -300}, [2]uint64{0xc3c362ab679c489c, 0x12edcc39175b6850}},
	} {
		stream := chance.Stream(c.name, c.numbers...)
		if got := [2]uint64{stream.Uint64(), stream.Uint64()}; got != c.want {
			t.Errorf("stream %s %v starts with %#x, want %#x", c.name, c.numbers, got, c.want)
		}
	}
}

func TestStreamStartsAfreshWhateverWasDrawnBefore(t *testing.T) {
	chance := engines.NewChance("seed")
	first := chance.Stream("deck", 1).Uint64()
	chance.Stream("deck", 1).Perm(100)
	chance.Stream("bot", 1).Perm(100)
	if again := chance.Stream("deck", 1).Uint64(); again != first {
		t.Errorf("the stream started with %#x, and then with %#x", first, again)
	}
}

func TestStreamsOfSimilarNamesShareNoNumbers(t *testing.T) {
	long := make([]int, 20) // more than fits Stream's buffer
	streams := []struct {
		seed, name string
		numbers    []int
	}{
		{"", "", nil},
		{"", "", []int{0}},
		{"a", "deck", nil},
		{"A", "deck", nil},
		{"ad", "eck", nil},
		{"a", "deck1", nil},
		{"a", "deck", []int{0}},
		{"a", "deck", []int{0, 0}},
		{"a", "deck", []int{1}},
		{"a", "deck", []int{-1}},
		{"a", "deck", []int{1, 23}},
		{"a", "deck", []int{12, 3}},
		{"a", "deck", []int{23, 1}},
		{"a", "deck", append(long, 1)},
		{"a", "deck", append(long, 2)},
	}
	drawnBy := map[uint64]int{}
	for i, s := range streams {
		stream := engines.NewChance(s.seed).Stream(s.name, s.numbers...)
		for range 100 {
			number := stream.Uint64()
			if other, ok := drawnBy[number]; ok {
				t.Fatalf("%v and %v both give %#x", streams[other], s, number)
			}
			drawnBy[number] = i
		}
	}
}

func TestNeighbouringStreamsAreIndependent(t *testing.T) {
	const rounds, sides = 6400, 8
	var counts [sides * sides]float64
	chance := engines.NewChance("seed")
	for i := range rounds {
		counts[sides*chance.Stream("die", 2*i).IntN(sides)+chance.Stream("die", 2*i+1).IntN(sides)]++
	}
	const expected = rounds / (sides * sides)
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += (count - expected) * (count - expected) / expected
	}
	if chiSquared > 103.4 { // passed once in 1,000 times, with 63 degrees of freedom
		t.Errorf("chi squared is %.1f for %v", chiSquared, counts)
	}
}
