package layout

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// explanation is a layout of the ships that cover hits.
type explanation struct {
	berths [MaxShips]Berth
	// unexplained counts the hits that no berth covers yet.
	unexplained int
	// weight is how many explanations this one stands for.
	weight float64
	// promise estimates how many complete layouts each of those explanations leads to. It
	// steers the sampling, so a poor estimate costs precision but adds no bias.
	promise float64
}

// maxExplanations bounds the memory of a census.
const maxExplanations = 1 << 14

// explain covers the hits with ships. Each round lays one more ship over the first hit
// that is still uncovered.
func (c *census) explain(ctx context.Context) ([]explanation, error) {
	hits := slices.Clone(c.Hits)
	slices.SortStableFunc(hits, func(a, b Hit) int { return b.Sank - a.Sank }) // wrecks have the fewest berths
	spots := make([]Berth, len(hits))
	for i, hit := range hits {
		spots[i] = spot(c.Board, hit.Cell)
	}
	over := make([][]claim, len(hits))

	// In each round an explanation has about as many children as the fleet has cells.
	limit := max(1, min(c.samples, c.effort/(c.fleetCells()*len(c.Lengths)), maxExplanations))
	pool := c.keep(nil, explanation{unexplained: len(hits), weight: 1})
	var next []explanation
	for slices.ContainsFunc(pool, func(x explanation) bool { return x.unexplained > 0 }) {
		for _, x := range pool {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if x.unexplained == 0 {
				next = append(next, x)
				continue
			}
			c.taken = chartOf(x.berths[:])
			bare := slices.IndexFunc(spots, func(spot Berth) bool { return c.taken.under(spot) == 0 })
			if over[bare] == nil {
				over[bare] = c.claims(hits[bare])
			}
			if next = c.extend(next, x, over[bare]); len(next) > 4*limit {
				next = c.thin(next, limit)
			}
		}
		pool, next = c.thin(next, limit), pool[:0]
	}
	return pool, nil
}

// claim is one ship in one berth.
type claim struct {
	ship  int
	berth Berth
}

// claims lists the ways to cover a hit.
func (c *census) claims(hit Hit) []claim {
	var claims []claim
	cell := spot(c.Board, hit.Cell)
	for ship, candidates := range c.candidates {
		for _, berth := range candidates {
			if (hit.Sank == 0 || hit.Sank == ship+1) && berth.Overlaps(cell) {
				claims = append(claims, claim{ship, berth})
			}
		}
	}
	return claims
}

// extend adds to pool what x becomes with each claim that fits.
func (c *census) extend(pool []explanation, x explanation, claims []claim) []explanation {
	for _, claim := range claims {
		if !x.berths[claim.ship].Placed() && c.taken.under(claim.berth) == 0 {
			child := x
			child.berths[claim.ship] = claim.berth
			child.unexplained -= bits.OnesCount32(c.hits.under(claim.berth))
			pool = c.keep(pool, child)
		}
	}
	return pool
}

// keep adds x to pool with its promise, unless it can lead to no layout.
func (c *census) keep(pool []explanation, x explanation) []explanation {
	// The ships left cover each uncovered hit by chance, roughly one time in four.
	x.promise = math.Ldexp(1, -2*x.unexplained)
	spare := 0
	for ship, length := range c.Lengths {
		switch {
		case x.berths[ship].Placed():
		case x.unexplained > 0:
			spare += length
			x.promise *= float64(len(c.candidates[ship]))
		default:
			x.promise *= float64(len(c.open[ship]))
		}
	}
	if x.promise == 0 || spare < x.unexplained {
		return pool
	}
	return append(pool, x)
}

// thin resamples pool down to about limit. Unpromising explanations survive at random, and
// the survivors take on the weight of those dropped.
func (c *census) thin(pool []explanation, limit int) []explanation {
	if len(pool) <= limit {
		return pool
	}
	c.sampled = true
	bar, credit := prospects(pool)/float64(limit), c.random.Float64()
	kept := pool[:0]
	for _, x := range pool {
		chance := min(1, x.weight*x.promise/bar)
		if credit += chance; credit >= 1 {
			credit--
			x.weight /= chance
			kept = append(kept, x)
		}
	}
	return kept
}

// prospects estimates the layouts that a whole pool leads to.
func prospects(pool []explanation) (sum float64) {
	for _, x := range pool {
		sum += x.weight * x.promise
	}
	return sum
}
