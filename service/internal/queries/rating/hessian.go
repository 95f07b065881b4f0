package rating

import "slices"

// hessian is a sparse symmetric matrix: its diagonal, and minus a weight for each pairing.
type hessian struct {
	diagonal []float64
	pairings []Pairing
	weights  []float64
}

func (h hessian) multiply(product, x []float64) {
	for i := range x {
		product[i] = h.diagonal[i] * x[i]
	}
	for i, p := range h.pairings {
		product[p.A] -= h.weights[i] * x[p.B]
		product[p.B] -= h.weights[i] * x[p.A]
	}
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
