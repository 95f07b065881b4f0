// Package rating fits the Bradley-Terry model to the places in games of any number of seats
// and teams. Unlike Elo's updates, the fit does not depend on the order of the games.
package rating

import "math"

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

// Rating is a player's strength, and the 95% margin of its distance from the mean.
type Rating struct{ Value, Margin float64 }

// fit rates the field's players.
func (f *field) fit() []Rating {
	strengths := make([]float64, f.players)
	var curvature hessian
	// Newton's method, on a function with one maximum.
	for range 100 {
		var gradient []float64
		gradient, curvature = f.derivatives(strengths)
		step, longest := curvature.solve(gradient), 0.0
		for _, length := range step {
			longest = max(longest, math.Abs(length))
		}
		addScaled(strengths, min(1, 2/longest), step) // a long step could overshoot
		if longest < 1e-5 {
			break
		}
	}

	variances := curvature.localVariances
	if f.players*len(f.pairings) <= maxExactSize {
		variances = curvature.exactVariances
	}
	ratings := make([]Rating, f.players)
	for i, variance := range variances() {
		ratings[i] = Rating{centre + eloPerUnit*strengths[i], z95 * eloPerUnit * math.Sqrt(variance)}
	}
	return ratings
}

// derivatives returns the gradient of the log-posterior, and its negated Hessian.
func (f *field) derivatives(strengths []float64) ([]float64, hessian) {
	sideStrengths, surprises := make([]float64, len(f.sides)), make([]float64, len(f.sides))
	f.average(sideStrengths, strengths)
	weights := make([]float64, len(f.pairings))
	for i, p := range f.pairings {
		expected := 1 / (1 + math.Exp(sideStrengths[p.b]-sideStrengths[p.a]))
		surprise := p.points - p.games*expected
		surprises[p.a] += surprise
		surprises[p.b] -= surprise
		weights[i] = p.games * expected * (1 - expected)
	}
	gradient := make([]float64, f.players)
	addScaled(gradient, -priorPrecision, strengths)
	f.distribute(gradient, surprises)
	return gradient, newHessian(f, weights)
}
