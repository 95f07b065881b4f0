package lab

import (
	"math/rand/v2"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// BenchmarkRandomHearts plays games to 100 points by the rules alone, and in the arena.
func BenchmarkRandomHearts(b *testing.B) {
	b.Run("rules", func(b *testing.B) {
		random := rand.New(rand.NewPCG(1, 2))
		for b.Loop() {
			state := testgames.StartHearts(testgames.HeartsConfig{Goal: 100}, 4, random)
			for toAct := state.ToAct(); len(toAct) > 0; toAct = state.ToAct() {
				actions := state.View(toAct[0], false).Actions()
				state.Apply(toAct[0], actions[random.IntN(len(actions))], &custom.Move{Rand: random})
			}
		}
	})
	b.Run("arena", func(b *testing.B) {
		a := arena{added: []*engines.Game{testgames.Hearts}, games: 1}
		if err := a.setUp([]string{"hearts", "random", "random", "random", "random"}, ""); err != nil {
			b.Fatal(err)
		}
		tallies := make([]arenaTally, len(a.bots))
		for game := 0; b.Loop(); game++ {
			showings, err := a.play(b.Context(), game)
			if err != nil {
				b.Fatal(err)
			}
			for i, s := range showings {
				tallies[i].add(s)
			}
		}
	})
}
