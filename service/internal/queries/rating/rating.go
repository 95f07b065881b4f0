// Package rating fits the Bradley-Terry model to the results of games of two. Unlike
// Elo's updates, the fit does not depend on the order of the games.
package rating

import (
	"math"
	"slices"
)

const (
	centre = 1500
	// eloPerUnit converts a strength in log-odds to Elo's scale, where 400 points are odds of 10 to 1.
	eloPerUnit = 400 / math.Ln10
	// priorPrecision is that of a normal prior with a deviation of 500 points. It keeps a
	// perfect record finite, and the mean rating at the centre.
	priorPrecision = (eloPerUnit / 500) * (eloPerUnit / 500)
	// z95 is the number of standard deviations on either side of the mean that cover 95%.
	z95 = 1.959964
	// maxExactSize bounds players × pairings for exact margins, which take a solve for each player.
	maxExactSize = 1_000_000
)

// Pairing is all the games between two players, who are numbered from 0.
type Pairing struct {
	A, B  int
	Games float64
	// Points are A's: 1 for a win, and a half for a draw.
	Points float64
}

// Rating is a player's strength, and the 95% margin of its distance from the mean.
type Rating struct{ Value, Margin float64 }

// Fit rates the given number of players.
func Fit(players int, pairings []Pairing) []Rating {
	strengths := make([]float64, players)
	var curvature hessian
	// Newton's method, on a function with one maximum.
	for range 100 {
		var gradient []float64
		gradient, curvature = derivatives(strengths, pairings)
		step, longest := curvature.solve(gradient), 0.0
		for _, length := range step {
			longest = max(longest, math.Abs(length))
		}
		addScaled(strengths, min(1, 2/longest), step) // a long step could overshoot
		if longest < 1e-5 {
			break
		}
	}

	ratings := make([]Rating, players)
	for i := range ratings {
		// In a large field the opponents' errors average out, so a player's own games decide.
		variance := 1 / curvature.diagonal[i]
		if players*len(pairings) <= maxExactSize {
			fromMean := slices.Repeat([]float64{-1 / float64(players)}, players)
			fromMean[i]++
			variance = dot(fromMean, curvature.solve(fromMean))
		}
		ratings[i] = Rating{centre + eloPerUnit*strengths[i], z95 * eloPerUnit * math.Sqrt(variance)}
	}
	return ratings
}

// derivatives returns the gradient of the log-posterior, and its negated Hessian.
func derivatives(strengths []float64, pairings []Pairing) ([]float64, hessian) {
	gradient := make([]float64, len(strengths))
	addScaled(gradient, -priorPrecision, strengths)
	h := hessian{slices.Repeat([]float64{priorPrecision}, len(strengths)), pairings, make([]float64, len(pairings))}
	for i, p := range pairings {
		expected := 1 / (1 + math.Exp(strengths[p.B]-strengths[p.A]))
		surprise := p.Points - p.Games*expected
		gradient[p.A] += surprise
		gradient[p.B] -= surprise
		h.weights[i] = p.Games * expected * (1 - expected)
		h.diagonal[p.A] += h.weights[i]
		h.diagonal[p.B] += h.weights[i]
	}
	return gradient, h
}
