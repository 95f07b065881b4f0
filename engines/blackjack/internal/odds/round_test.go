package odds

import (
	"math"
	"testing"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

func TestRoundHasTheValueOfEveryBetAndPurse(t *testing.T) {
	rules := &table.Rules{
		Variant: table.Casino, Decks: 1, BlackjackPays: table.Ratio{Win: 3, Bet: 2},
		DoubleOn: table.Totals{Min: 4, Max: 20}, DoubleAfterSplit: true, MaxHands: 4,
	}
	// Rich in tens and eights, so that insuring, doubling and splitting again all pay.
	shoe := Counts{table.Ace: 2, 5: 2, 6: 3, 8: 5, table.Ten: 12}
	round, err := SolveRound(t.Context(), rules, shoe)
	if err != nil {
		t.Fatal(err)
	}
	solver := NewSolver(rules, shoe)
	for _, bet := range []int{2, 6} {
		for points := bet; points <= 6*bet; points++ {
			want := 0.0
			for up, count := range shoe {
				if count > 0 {
					want += float64(count) / float64(shoe.size()) * solver.roundAgainst(up, bet, points)
				}
			}
			if got := round.Value(bet, points); !(math.Abs(got-want) < 1e-12) {
				t.Errorf("a bet of %d out of %d points is worth %v, want %v", bet, points, got, want)
			}
		}
	}
}

func TestFullShoeIsSolvedOnceForATable(t *testing.T) {
	rules := table.Rules{Variant: table.Simplified, Decks: 1, BlackjackPays: table.Ratio{Win: 2, Bet: 1}}
	solve := func(shoe Counts) Round {
		round, err := SolveRound(t.Context(), &rules, shoe)
		if err != nil {
			t.Fatal(err)
		}
		return round
	}
	full := Decks(1)
	first := solve(full)
	// Solving fills a map of many thousand hands.
	if allocations := testing.AllocsPerRun(1, func() { solve(full) }); allocations > 5 {
		t.Errorf("asking again took %v allocations", allocations)
	}
	if solve(Counts{9: 4, table.Ten: 16}) == first || solve(full) != first {
		t.Error("a used shoe and the full one are mixed up")
	}
}

func BenchmarkRoundNotYetSolved(b *testing.B) {
	for name, rules := range map[string]*table.Rules{
		"Simplified": {Variant: table.Simplified, Decks: 1, BlackjackPays: table.Ratio{Win: 2, Bet: 1}},
		"House":      {Variant: table.House, Decks: 1, BlackjackPays: table.Ratio{Win: 1, Bet: 1}},
		"Casino": {
			Variant: table.Casino, Decks: 6, BlackjackPays: table.Ratio{Win: 3, Bet: 2},
			DealerPeeks: true, DoubleOn: table.Totals{Min: 4, Max: 20}, DoubleAfterSplit: true, MaxHands: 4,
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := NewSolver(rules, Decks(rules.Decks)).round(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
