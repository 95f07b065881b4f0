package solver

import "context"

func guess(_ context.Context, p *position, _ *counter, safety []float64) cell {
	return safest(p, safety)
}

func safest(p *position, safety []float64) cell {
	var best cell
	for _, c := range p.unknownCells() {
		if safety[c] > safety[best] {
			best = c
		}
	}
	return best
}
