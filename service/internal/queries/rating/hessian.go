package rating

import "slices"

// hessian is the curvature of the log-posterior in the players' strengths. It is a sparse
// symmetric matrix, which is kept as a weight for each pairing.
type hessian struct {
	*field
	weights  []float64
	diagonal []float64
	// sideValues and sideProducts are scratch space for multiply.
	sideValues, sideProducts []float64
}

func newHessian(f *field, weights []float64) hessian {
	diagonal := slices.Repeat([]float64{priorPrecision}, f.players)
	for i, p := range f.pairings {
		a, b := f.sides[p.a], f.sides[p.b]
		// A bot's seats on the two sides cancel out.
		for _, player := range a {
			diagonal[player] += weights[i] * (a.share(player) - b.share(player)) / float64(len(a))
		}
		for _, player := range b {
			diagonal[player] += weights[i] * (b.share(player) - a.share(player)) / float64(len(b))
		}
	}
	return hessian{f, weights, diagonal, make([]float64, len(f.sides)), make([]float64, len(f.sides))}
}

func (h hessian) multiply(product, x []float64) {
	h.average(h.sideValues, x)
	clear(h.sideProducts)
	for i, p := range h.pairings {
		pull := h.weights[i] * (h.sideValues[p.a] - h.sideValues[p.b])
		h.sideProducts[p.a] += pull
		h.sideProducts[p.b] -= pull
	}
	clear(product)
	addScaled(product, priorPrecision, x)
	h.distribute(product, h.sideProducts)
}

// exactVariances returns the variance of each player's distance from the mean.
func (h hessian) exactVariances() []float64 {
	variances := make([]float64, h.players)
	for i := range variances {
		fromMean := slices.Repeat([]float64{-1 / float64(h.players)}, h.players)
		fromMean[i]++
		variances[i] = dot(fromMean, h.solve(fromMean))
	}
	return variances
}

// localVariances estimates the variances in a large field. There the opponents' errors
// average out, so a player's own games decide. A steady partner's error does not.
func (h hessian) localVariances() []float64 {
	variances, sideWeights := make([]float64, h.players), make([]float64, len(h.sides))
	for i, own := range h.diagonal {
		variances[i] = 1 / own
	}
	for i, p := range h.pairings {
		sideWeights[p.a] += h.weights[i]
		sideWeights[p.b] += h.weights[i]
	}
	for i, s := range h.sides {
		for _, player := range s {
			for _, partner := range s {
				if partner != player {
					own, theirs := h.diagonal[player], h.diagonal[partner]
					shared := min(sideWeights[i]/float64(len(s)*len(s)), min(own, theirs)-priorPrecision)
					variances[player] = max(variances[player], 1/(own-shared*shared/theirs))
				}
			}
		}
	}
	return variances
}

// solve returns the x for which h·x = b, by conjugate gradients scaled by the diagonal.
func (h hessian) solve(b []float64) []float64 {
	n := len(b)
	x, residual, direction, product := make([]float64, n), slices.Clone(b), make([]float64, n), make([]float64, n)
	first, previous := 0.0, 1.0
	for round := range 1000 {
		size := 0.0
		for i, r := range residual {
			size += r * r / h.diagonal[i]
		}
		if round == 0 {
			first = size
		}
		if size <= 1e-10*first {
			break
		}
		for i, r := range residual {
			direction[i] = r/h.diagonal[i] + size/previous*direction[i]
		}
		h.multiply(product, direction)
		length := size / dot(direction, product)
		addScaled(x, length, direction)
		addScaled(residual, -length, product)
		previous = size
	}
	return x
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func addScaled(to []float64, factor float64, from []float64) {
	for i := range to {
		to[i] += factor * from[i]
	}
}
