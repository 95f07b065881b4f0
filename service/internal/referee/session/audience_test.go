package session

import (
	"math/rand/v2"
	"testing"
)

func TestAudienceWakesThoseWhoArePlacedAndNoOthers(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var a audience
	all, placed := make([]*signal, 8), make(map[*signal]bool)
	for i := range all {
		all[i] = newSignal()
	}
	for range 1000 {
		if s := all[dice.IntN(len(all))]; dice.IntN(2) == 0 {
			a.place(s, dice.IntN(2) == 0)
			placed[s] = true
		} else if delete(placed, s); a.remove(s) != (len(placed) == 0) {
			t.Fatalf("with %d left, remove is wrong about being the last", len(placed))
		}
		a.wake()
		for _, s := range all {
			if woken := len(s.raised) == 1; woken != placed[s] {
				t.Fatalf("a signal that is placed: %t was woken: %t", placed[s], woken)
			}
			s.reset()
		}
	}
}
