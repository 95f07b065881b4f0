package blackjack

import "testing"

func BenchmarkHintBetweenRounds(b *testing.B) {
	for name, config := range map[string]string{"Simplified": simplified, "House": house, "Casino": casino()} {
		b.Run(name, func(b *testing.B) {
			g := start(b, config, "")
			for b.Loop() {
				g.hint()
			}
		})
	}
}

// Two aces against a two leave the most cards to enumerate.
func BenchmarkCostliestHintInARound(b *testing.B) {
	g := stacked(b, casino(`"decks": 8, "hitSplitAces": true, "dealerHitsSoft17": true`), "AA", "29").play("DEAL")
	for b.Loop() {
		g.hint()
	}
}

func BenchmarkSimulatedRound(b *testing.B) {
	if _, err := Simulate(b.Context(), parseConfig(b, casino()), "best", "", b.N); err != nil {
		b.Fatal(err)
	}
}
