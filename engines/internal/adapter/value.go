package adapter

import (
	"cmp"
	"math"
)

// marginWeight is the share of a finished game's value that comes from the margin, in a game with
// secrets. It keeps a bot playing well once its place is certain.
const marginWeight = 0.05

// judge says what a position is worth to a seat.
type judge struct {
	// scale is the lead in score that makes a seat a clear favourite.
	scale float64
	// margin is marginWeight, or 0 where values are to be exact.
	margin float64
}

// value is 1 for being ahead of every rival, and -1 for being behind them all. Before the end of
// the game, a lead counts by its size. To a seat that plays alone, the value is its score.
func (j judge) value(s Status, seat int) float64 {
	own := seat - 1
	if len(s.Scores) == 1 && s.Places == nil {
		return float64(s.Scores[0])
	}
	score, total, rivals := teamScore(s, own), 0.0, 0.0
	for other := range s.Scores {
		if other == own || s.Teams != nil && s.Teams[other] == s.Teams[own] {
			continue
		}
		lead := score - teamScore(s, other)
		order := cmp.Compare(lead, 0)
		if s.Places != nil {
			// The places say who is ahead, and the scores by how much. So the lowest score may win.
			order = cmp.Compare(s.Places[other], s.Places[own])
			lead = float64(order) * cmp.Or(math.Abs(lead), j.scale/2)
		}
		total, rivals = total+j.worth(s, order, lead), rivals+1
	}
	if rivals > 0 {
		return total / rivals
	}
	// All seats play together, against the game.
	if s.Places == nil && score > 0 || s.Places != nil && s.Places[own] == 1 {
		return j.worth(s, 1, score)
	}
	return j.worth(s, -1, score)
}

// worth values a lead over one rival. Order is 1, 0 or -1 for being ahead, level or behind.
func (j judge) worth(s Status, order int, lead float64) float64 {
	prospect := 0.0
	if lead != 0 {
		prospect = lead / math.Sqrt(lead*lead+j.scale*j.scale)
	}
	if len(s.ToAct) > 0 {
		return (1 - j.margin) * prospect
	}
	return (1-j.margin)*float64(order) + j.margin*prospect
}

// teamScore is the mean score of the team of the seat with the i-th score.
func teamScore(s Status, i int) float64 {
	if s.Teams == nil {
		return float64(s.Scores[i])
	}
	var sum, seats float64
	for j, team := range s.Teams {
		if team == s.Teams[i] {
			sum, seats = sum+float64(s.Scores[j]), seats+1
		}
	}
	return sum / seats
}
