package main

import (
	"math/rand/v2"
	"slices"
)

// Guess rolls the dice that the seat cannot see. That gives the game its bots, hints and review.
func (v view) Guess(seat int, random *rand.Rand) *state {
	s := &state{Table: v.Table}
	s.roll(random)
	s.Hands[seat-1] = v.Hand
	return s
}

// Rate guides the search. A bid is as good as the dice that it can expect to have to spare, and
// a challenge is good where the bid is poor.
func (v view) Rate(c call) float64 {
	if c == liar {
		return -v.Rate(v.Bid)
	}
	unseen := v.total() - len(v.Hand)
	return float64(count(c.Face, v.Hand)-c.Count) + float64(unseen)/6 + 0.5
}

// AllActions and Observe make the game a training environment.
func (s *state) AllActions() []call { return append(s.raises(), liar) }

// Observe gives the bid's count and face, how many of each face the seat holds, and how many
// dice each seat has, from this one on.
func (v view) Observe(seat int) []byte {
	observation := []byte{byte(v.Bid.Count), byte(v.Bid.Face)}
	for face := 1; face <= 6; face++ {
		observation = append(observation, byte(count(face, v.Hand)))
	}
	for _, dice := range slices.Concat(v.Dice[seat-1:], v.Dice[:seat-1]) {
		observation = append(observation, byte(dice))
	}
	return observation
}
