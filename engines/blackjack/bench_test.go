package blackjack

import "testing"

func BenchmarkRepeatedHintBetweenRounds(b *testing.B) {
	g := start(b, casino(), "")
	g.hint()
	for b.Loop() {
		g.hint()
	}
}

// Two aces against a two leave the most cards to enumerate.
func BenchmarkCostliestHintInARound(b *testing.B) {
	g := stacked(b, casino(`"decks": 8, "hitSplitAces": true, "dealerHitsSoft17": true`), "AA", "29").play("DEAL")
	for b.Loop() {
		g.hint()
	}
}
