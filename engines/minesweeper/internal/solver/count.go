package solver

import (
	"math"
	"slices"
)

// countWork bounds one count, and with it the graph: a unit is at most one edge
// and one node. Positions of Expert games take a few thousand at most.
const countWork = 1 << 18

// odds is the result of counting a position's layouts.
type odds struct {
	// logLayouts is the logarithm of their number; -Inf if there is none.
	logLayouts float64
	// boxes holds the cells that some clue sees. It belongs to the counter, and
	// is good until its next count.
	boxes []box
	// inland counts the other unknown cells, which all have inlandSafety.
	inland       int
	inlandSafety float64
}

func (o odds) possible() bool { return !math.IsInf(o.logLayouts, -1) }

// shareOf is the probability of a narrower position, given a wider one.
func (o odds) shareOf(wider odds) float64 { return math.Exp(o.logLayouts - wider.logLayouts) }

// byCell gives the safety of every cell of the position that was counted.
func (o odds) byCell(p *position) []float64 {
	safety := make([]float64, len(p.status))
	for c, status := range p.status {
		switch status {
		case unknown:
			safety[c] = o.inlandSafety
		case safe:
			safety[c] = 1
		}
	}
	for i := range o.boxes {
		for _, c := range o.boxes[i].cells() {
			safety[c] = o.boxes[i].safety()
		}
	}
	return safety
}

func (b *box) safety() float64 { return safetyOf(b.gaps, b.mines) }

// safetyOf never lets rounding turn a small risk into a proof.
func safetyOf(gaps, mines float64) float64 {
	if mines == 0 {
		return 1
	}
	return min(gaps/(gaps+mines), 1-0x1p-53)
}

// counter counts layouts. It keeps its memory from one position to the next.
type counter struct {
	graph
	// sums[i] weighs the mines in the islands before i, beyond their fewest.
	sums   [][]float64
	floats []float64
}

func newCounter(p *position) *counter {
	return &counter{graph: graph{seenBy: make([]ids, len(p.status))}}
}

// count reports false if the position, whose clues must be trimmed, is beyond
// the budget or the range of a float64.
//
// Islands depend on each other only through the number of mines. Their counts would
// overflow when multiplied, so each becomes a probability distribution, as if each cell
// held a mine independently, with the same probability. That favours no layout over
// another, since all have the same number of mines.
func (c *counter) count(p *position, work *budget) (odds, bool) {
	none := odds{logLayouts: math.Inf(-1)}
	if slices.ContainsFunc(p.clues, func(c clue) bool { return c.mines < 0 || c.mines > c.size }) {
		return none, true
	}
	if !c.build(p.clues, work) {
		return odds{}, false
	}
	result, spare, leeway := odds{boxes: c.boxes, inland: p.unknown}, p.mines, 0
	for i := range c.islands {
		isle := &c.islands[i]
		if isle.first == isle.end {
			return none, true
		}
		isle.fewest, isle.most = math.MaxInt, 0
		for _, n := range c.lastLayer(i) {
			isle.fewest, isle.most = min(isle.fewest, n.mines), max(isle.most, n.mines)
			isle.layouts += n.before
		}
		result.inland -= isle.cells
		spare -= isle.fewest
		leeway += isle.most - isle.fewest
	}
	if spare < 0 || spare > result.inland+leeway {
		return none, true
	}

	die := (float64(p.mines) + 0.5) / (float64(p.unknown-p.mines) + 0.5)
	logScale, ok := c.sumIslands(die, spare, work)
	if !ok {
		return odds{}, false
	}
	sum := c.sums[len(c.islands)]
	rest, logRest := c.weighInland(len(sum), result.inland, spare, die)
	var total, inlandMines, inlandGaps float64
	for extra := range sum {
		weight := sum[extra] * rest[extra]
		total += weight
		inlandMines += weight * float64(spare-extra)
		inlandGaps += weight * float64(result.inland-spare+extra)
	}
	switch {
	case total == 0 && p.unknown <= maxIslandCells:
		return none, true
	case total < 1e-200 || math.IsNaN(total):
		return odds{}, false
	}
	result.logLayouts = math.Log(total) + logScale + logRest
	result.inlandSafety = safetyOf(inlandGaps, inlandMines)
	c.weighIslands(rest)
	c.weighBoxes()
	return result, true
}

func (c *counter) lastLayer(island int) []node {
	return c.nodes[c.islands[island].first:c.islands[island].end]
}

// sumIslands fills in sums, for up to spare mines. It leaves in each node of a
// last layer the factor that turns its count into a probability, and returns
// the logarithm of what it divided by in all.
func (c *counter) sumIslands(die float64, spare int, work *budget) (logScale float64, ok bool) {
	c.floats = c.floats[:0]
	sum := c.zeros(1)
	sum[0] = 1
	c.sums = append(c.sums[:0], sum)
	for i, isle := range c.islands {
		last, scale := c.lastLayer(i), 0.0
		if !work.spend(len(sum) * (len(last) + 8) / 8) {
			return 0, false
		}
		for j := range last {
			n := &last[j]
			n.after = 1
			for range n.mines - isle.fewest {
				n.after *= die
			}
			scale += n.before * n.after
		}
		logScale += math.Log(scale)

		next := c.zeros(min(len(sum)+isle.most-isle.fewest, spare+1))
		for j := range last {
			n := &last[j]
			n.after /= scale
			extra := n.mines - isle.fewest
			for m := range min(len(sum), len(next)-extra) {
				next[m+extra] += sum[m] * n.before * n.after
			}
		}
		sum = next
		c.sums = append(c.sums, sum)
	}
	return logScale, true
}

// weighInland weighs, for each number of spare mines that the islands take, the
// ways to put the others inland. The weights are divided by exp(logScale).
func (c *counter) weighInland(size, inland, spare int, die float64) (weights []float64, logScale float64) {
	weights = c.zeros(size)
	first := max(0, spare-inland)
	logDie := math.Log(die)
	weights[first] = logChoose(inland, spare-first) - float64(first)*logDie
	for extra := first + 1; extra < size; extra++ {
		mines := spare - extra
		weights[extra] = weights[extra-1] + math.Log(float64(mines+1)/float64(inland-mines)) - logDie
	}
	logScale = slices.Max(weights[first:])
	for extra := first; extra < size; extra++ {
		weights[extra] = math.Exp(weights[extra] - logScale)
	}
	return weights, logScale
}

// weighIslands gives each node of a last layer the weight of all that can go
// with it elsewhere. It takes the islands backwards, and rest weighs those
// already taken, with the inland, by the spare mines used before them.
func (c *counter) weighIslands(rest []float64) {
	for i, isle := range slices.Backward(c.islands) {
		sum, last := c.sums[i], c.lastLayer(i)
		earlier := c.zeros(len(sum))
		for j := range last {
			n := &last[j]
			extra, elsewhere := n.mines-isle.fewest, 0.0
			for m := range min(len(sum), len(rest)-extra) {
				elsewhere += sum[m] * rest[m+extra]
				earlier[m] += n.before * n.after * rest[m+extra]
			}
			n.after *= elsewhere
		}
		rest = earlier
	}
}

// zeros returns scratch memory that is good until the next count.
func (c *counter) zeros(size int) []float64 {
	start := len(c.floats)
	c.floats = append(c.floats, make([]float64, size)...)
	return c.floats[start:]
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n + 1))
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
