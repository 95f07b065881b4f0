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

	// wounded is the part of Hit that is due to ships already hit, and unfound is,
	// for each ship, the probability that it is not. Both are nil in a guess.
	wounded, unfound []float64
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
	return c.odds(total), nil
}

// census is one count of layouts.
type census struct {
	Evidence
	random *rand.Rand
	effort int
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
	wounded []float64   // for each cell, the layouts that cover it with a ship that is hit
}

func newCensus(e Evidence, effort int, random *rand.Rand) *census {
	c := &census{Evidence: e, random: random, effort: effort, hits: e.chartHits(e.Hits), candidates: e.candidates()}
	c.wounded = make([]float64, e.Board.Cells())
	const overhead = 100 // the cost of a sample, in berths examined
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

// complete adds the other ships to each explanation, fills in the tallies and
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
			c.cover(c.wounded, berth, layouts)
		}
		total += layouts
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

// odds turns the counts into probabilities.
func (c *census) odds(total float64) Odds {
	scale(c.wounded, 1/total)
	odds := Odds{Hit: slices.Clone(c.wounded), Exact: !c.sampled, wounded: c.wounded, unfound: make([]float64, len(c.Lengths))}
	for ship, tally := range c.tallies {
		for i, layouts := range tally {
			c.cover(odds.Hit, c.open[ship][i], layouts/total)
			odds.unfound[ship] += layouts / total
		}
	}
	return odds
}

// cover adds amount to the cells of a berth.
func (c *census) cover(cells []float64, berth Berth, amount float64) {
	for cell := range berth.Cells(c.Board) {
		cells[cell] += amount
	}
}

// guess stands in when no sample led to a whole layout, as can happen on a
// crowded board. It takes each ship alone, and favours berths that cover hits.
func (c *census) guess() Odds {
	weight := func(berth Berth) float64 { return math.Ldexp(1, 2*bits.OnesCount32(c.hits.under(berth))) }
	hit := make([]float64, c.Board.Cells())
	for _, candidates := range c.candidates {
		total := 0.0
		for _, berth := range candidates {
			total += weight(berth)
		}
		for _, berth := range candidates {
			c.cover(hit, berth, weight(berth)/total)
		}
	}
	for cell, ships := range hit {
		hit[cell] = -math.Expm1(-ships)
	}
	return Odds{Hit: hit}
}
