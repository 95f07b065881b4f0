package layout

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Odds says where a hidden fleet lies, if every layout was equally likely before
// the first shot.
type Odds struct {
	// Hit is, for each cell, the probability that a ship covers it.
	Hit []float64
	// Exact reports that every layout was counted, rather than a sample.
	Exact bool
}

// Weigh counts the layouts that agree with the evidence, or an unbiased sample of
// them if there are too many. Effort is roughly how many berths it may look at.
// It fails only if ctx ends.
//
// It first explains the hits, by every way to lay ships over them, and then
// spreads the other ships over the untried cells. Drawing whole fleets and
// discarding those that disagree would find none after a few hits.
func Weigh(ctx context.Context, e Evidence, effort int, random *rand.Rand) (Odds, error) {
	c := newCensus(e, effort, random)
	explanations, err := c.explain(ctx)
	if err != nil {
		return Odds{}, err
	}
	total, err := c.complete(ctx, explanations)
	if err != nil {
		return Odds{}, err
	}
	if total == 0 {
		return c.guess(), nil
	}
	for cell := range c.covered {
		c.covered[cell] = min(1, c.covered[cell]/total)
	}
	return Odds{Hit: c.covered, Exact: !c.sampled}, nil
}

// census is one count of layouts.
type census struct {
	Evidence
	random *rand.Rand
	// samples bounds the partial layouts that are followed up at each stage.
	samples int
	sampled bool

	hits       chart
	candidates [][]Berth
	open       [][]Berth // for each ship, its candidates that cover no hit
	byLength   []int     // the ships, longest first

	taken   chart
	fitting [][]int32   // for each ship, room for indexes into open
	tallies [][]float64 // for each ship, the layouts that use each open berth
	covered []float64   // for each cell, the layouts that cover it
}

func newCensus(e Evidence, effort int, random *rand.Rand) *census {
	c := &census{Evidence: e, random: random, hits: e.chartHits(e.Hits), candidates: e.candidates()}
	c.covered = make([]float64, e.Board.Cells())
	const overhead = 100 // of a sample, in looks at a berth
	cost := overhead
	for ship, candidates := range c.candidates {
		open := slices.DeleteFunc(slices.Clone(candidates), func(berth Berth) bool { return c.hits.under(berth) != 0 })
		c.open = append(c.open, open)
		c.fitting = append(c.fitting, make([]int32, len(open)))
		c.tallies = append(c.tallies, make([]float64, len(open)))
		c.byLength = append(c.byLength, ship)
		cost += len(open)
	}
	slices.SortStableFunc(c.byLength, func(a, b int) int { return e.Lengths[b] - e.Lengths[a] })
	c.samples = max(1, effort/cost)
	return c
}

// explanation is a layout of the ships that cover hits.
type explanation struct {
	berths [MaxShips]Berth
	// unexplained counts the hits that no berth covers yet.
	unexplained int
	// weight is how many explanations this one stands for.
	weight float64
	// promise estimates the whole layouts that each of them leads to. It steers
	// the sampling, so a poor estimate costs precision but adds no bias.
	promise float64
}

// maxExplanations bounds the memory of a census.
const maxExplanations = 1 << 14

// explain lays one more ship a round over the first hit that is still bare.
func (c *census) explain(ctx context.Context) ([]explanation, error) {
	hits := slices.Clone(c.Hits)
	slices.SortStableFunc(hits, func(a, b Hit) int { return b.Sank - a.Sank }) // wrecks have the fewest berths
	spots := make([]Berth, len(hits))
	for i, hit := range hits {
		spots[i] = spot(c.Board, hit.Cell)
	}
	over := make([][]claim, len(hits))

	limit := min(c.samples, maxExplanations)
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
	// Roughly the chance that the ships left happen to cover one more hit.
	const coincidence = 0.25
	x.promise = 1
	if x.unexplained > 0 {
		x.promise = math.Pow(coincidence, float64(x.unexplained))
	}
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

// thin cuts pool down to about limit. The unpromising survive by lot, and then
// stand for those that did not.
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

// complete adds the other ships to each explanation, fills in covered and
// returns the number of layouts.
func (c *census) complete(ctx context.Context, pool []explanation) (total float64, err error) {
	share := float64(c.samples) / prospects(pool)
	var rest []int
	for _, x := range pool {
		c.taken, rest = chartOf(x.berths[:]), rest[:0]
		for _, ship := range c.byLength {
			if !x.berths[ship].Placed() {
				rest = append(rest, ship)
			}
		}
		layouts := c.spread(ctx, rest, x.weight, share*x.weight*x.promise)
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for _, berth := range x.berths {
			c.cover(berth, layouts)
		}
		total += layouts
	}
	for ship, tally := range c.tallies {
		for i, layouts := range tally {
			c.cover(c.open[ship][i], layouts)
		}
	}
	return total, nil
}

// spread returns weight times the number of ways to add ships to those taken.
// Where a ship has more berths than there are samples, evenly spaced ones stand
// for the rest. The last ship's are always counted in full, which costs no more.
func (c *census) spread(ctx context.Context, ships []int, weight, samples float64) (total float64) {
	if len(ships) == 0 {
		return weight
	}
	ship := ships[0]
	open, tally, fitting := c.open[ship], c.tallies[ship], c.fit(ship)
	if len(ships) == 1 {
		for _, i := range fitting {
			tally[i] += weight
		}
		return weight * float64(len(fitting))
	}
	if len(fitting) == 0 || ctx.Err() != nil {
		return 0
	}
	picks := min(len(fitting), max(1, int(samples)))
	c.sampled = c.sampled || picks < len(fitting)
	offset := c.random.IntN(len(fitting))
	weight *= float64(len(fitting)) / float64(picks)
	for pick := range picks {
		i := fitting[(offset+pick*len(fitting))/picks]
		c.taken.flip(open[i])
		layouts := c.spread(ctx, ships[1:], weight, samples/float64(picks))
		c.taken.flip(open[i])
		tally[i] += layouts
		total += layouts
	}
	return total
}

// fit returns the indexes of the open berths of a ship that are not taken.
func (c *census) fit(ship int) []int32 {
	fitting, n := c.fitting[ship], 0
	for i, berth := range c.open[ship] {
		fitting[n] = int32(i) // written either way, which leaves no branch to mispredict
		if c.taken.under(berth) == 0 {
			n++
		}
	}
	return fitting[:n]
}

func (c *census) cover(berth Berth, layouts float64) {
	for cell := range berth.Cells(c.Board) {
		c.covered[cell] += layouts
	}
}

// guess stands in when no sample led to a whole layout, as can happen on a
// crowded board. It takes each ship alone, and favours berths that cover hits.
func (c *census) guess() Odds {
	weight := func(berth Berth) float64 { return math.Ldexp(1, 2*bits.OnesCount32(c.hits.under(berth))) }
	for _, candidates := range c.candidates {
		total := 0.0
		for _, berth := range candidates {
			total += weight(berth)
		}
		for _, berth := range candidates {
			c.cover(berth, weight(berth)/total)
		}
	}
	for cell, ships := range c.covered {
		c.covered[cell] = -math.Expm1(-ships)
	}
	return Odds{Hit: c.covered}
}
