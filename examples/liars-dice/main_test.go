package main

import (
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/engines/enginetest"
)

func TestSuite(t *testing.T) { enginetest.Custom(t, game, config{Dice: 1}) }

func TestWhoeverWasWrongLosesADie(t *testing.T) {
	for bid, want := range map[call]struct {
		dice, places []int
		turn         int
	}{
		{3, 4}: {dice: []int{2, 2, 0}, places: []int{1, 1, 3}, turn: 1},
		{4, 4}: {dice: []int{1, 2, 1}, places: []int{2, 1, 2}, turn: 1},
	} {
		s := &state{Table: Table{Dice: []int{2, 2, 1}, Turn: 1}, Hands: [][]int{{4, 4}, {1, 6}, {4}}}
		move := &custom.Move{Rand: engines.NewChance("").Stream("test")}
		if s.Apply(1, bid, move); !slices.Equal(s.ToAct(), []int{2}) || !slices.Equal(s.MayAct(), []int{3}) {
			t.Fatalf("after a bid, %v must act and %v may", s.ToAct(), s.MayAct())
		}
		if s.Apply(3, liar, move); !slices.Equal(s.Dice, want.dice) || !slices.Equal(s.Places(), want.places) || s.Turn != want.turn {
			t.Errorf("after %v is challenged: got %+v with the places %v, want %+v", bid, s.Table, s.Places(), want)
		}
	}
}
