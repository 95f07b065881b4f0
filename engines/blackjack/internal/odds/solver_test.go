package odds

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

// world is one order of the shoe, played by the real rules.
type world struct {
	rules *table.Rules
	cards []table.Card
}

const (
	bet    = 10
	points = 1000
)

func (w world) after(moves []table.Move) *table.Table {
	t := &table.Table{
		Position: table.Position{Rules: w.rules, Points: points},
		Shoe:     table.Shoe{Cards: w.cards, Random: func() *rand.Rand { return nil }},
	}
	t.Deal(bet)
	for _, move := range moves {
		t.Play(move)
	}
	return t
}

// bruteForce is what some moves win on average, over equally likely worlds that
// look alike before the last of them, if the best moves follow. It shares
// nothing with the solver but the rules.
func bruteForce(worlds []world, moves []table.Move) float64 {
	sum, alike := 0.0, map[string][]world{}
	for _, w := range worlds {
		if t := w.after(moves); t.Playing() {
			seen := fmt.Sprintf("%d", t.Hand().Cards)
			alike[seen] = append(alike[seen], w)
		} else {
			sum += float64(t.Points - points)
		}
	}
	for _, group := range alike {
		best, t := math.Inf(-1), group[0].after(moves)
		for move := range table.Moves {
			if t.Legal(move) {
				best = max(best, bruteForce(group, append(slices.Clip(moves), move)))
			}
		}
		sum += best * float64(len(group))
	}
	return sum / float64(len(worlds))
}

// everyOrder calls f with each order of cards[from:].
func everyOrder(cards []table.Card, from int, f func([]table.Card)) {
	if from == len(cards) {
		f(slices.Clone(cards))
	}
	for i := from; i < len(cards); i++ {
		cards[from], cards[i] = cards[i], cards[from]
		everyOrder(cards, from+1, f)
		cards[from], cards[i] = cards[i], cards[from]
	}
}

func TestValuesEqualThoseOfPlayingOutEveryOrderOfASmallShoe(t *testing.T) {
	peek := table.Rules{
		Variant: table.Casino, BlackjackPays: table.Ratio{Win: 3, Bet: 2},
		DealerPeeks: true, DoubleOn: table.Totals{Min: 4, Max: 20}, Surrender: true,
	}
	noPeek, hitsSoft17 := peek, peek
	noPeek.DealerPeeks = false
	hitsSoft17.DealerHitsSoft17, hitsSoft17.BlackjackPays = true, table.Ratio{Win: 6, Bet: 5}

	// Each shoe begins with the player's first card, the up card and the player's second.
	shoes := [][]int{
		{5, 10, 6, 1, 3, 6, 9, 10, 10},
		{10, 1, 3, 1, 4, 6, 8, 10, 10},
		{1, 1, 10, 2, 5, 6, 9, 10, 10},
		{1, 6, 7, 1, 4, 8, 9, 10, 10},
	}
	for name, rules := range map[string]*table.Rules{"Peek": &peek, "NoPeek": &noPeek, "HitsSoft17": &hitsSoft17} {
		for _, values := range shoes {
			t.Run(fmt.Sprint(name, values), func(t *testing.T) {
				var cards []table.Card
				var shoe Counts
				for _, value := range values {
					cards = append(cards, table.NewCard(value, 1))
					shoe[value]++
				}
				var worlds []world
				everyOrder(cards, 3, func(order []table.Card) {
					if w := (world{rules, order}); w.after(nil).Playing() {
						worlds = append(worlds, w)
					}
				})

				p := &worlds[0].after(nil).Position
				for move := range table.Moves {
					if !p.Legal(move) {
						continue
					}
					got, want := NewSolver(rules, shoe).Value(p, move), bruteForce(worlds, []table.Move{move})
					if !(math.Abs(got-want) < 1e-10) {
						t.Errorf("move %d is worth %v, want %v", move, got, want)
					}
				}
			})
		}
	}
}
