package solver

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
)

const (
	// endgameLayouts is the most layouts worth searching to the end.
	endgameLayouts = 5000
	endgameWork    = 1 << 22
	lookaheadWork  = 1 << 20
)

// dilemma is a position in which no cell is proved safe.
type dilemma struct {
	*position
	odds    odds
	safety  []float64
	counter *counter
	work    *budget
}

// guess chooses the cell that it expects to win the game most often.
func guess(ctx context.Context, p *position, counter *counter, safety []float64) cell {
	d := dilemma{position: p, safety: safety, counter: counter, work: newBudget(ctx, lookaheadWork)}
	var ok bool
	if d.odds, ok = counter.count(p, d.work); !ok {
		return safest(p.unknownCells(), safety)
	}
	d.odds.boxes = slices.Clone(d.odds.boxes) // they must outlast the next count
	search := newBudget(ctx, endgameWork)

	if p.unknown <= maxRegionCells && d.odds.logLayouts <= math.Log(endgameLayouts) {
		if whole, ok := newRegion(p, p.unknownCells(), p.mines, search); ok {
			return whole.bestGuess(d.lookAhead(), search)
		}
	}
	islands := d.fixedIslands(search)
	if c, ok := d.guessEnclosed(islands, search); ok {
		return c
	}
	// A coin toss that cannot be avoided is best taken now, since it may reveal something.
	if i := slices.IndexFunc(islands, d.isCoinToss); i >= 0 {
		return d.bestAmong(islands[i].cells)
	}
	return d.lookAhead()
}

// fixedIslands returns the small islands of the counter's last count that have
// the same number of mines in every layout, so that the total tells them nothing.
func (d *dilemma) fixedIslands(search *budget) []*region {
	var regions []*region
	for i, isle := range d.counter.islands {
		if isle.fewest != isle.most || isle.cells > maxRegionCells || isle.layouts > endgameLayouts {
			continue
		}
		var cells []cell
		for j := range d.odds.boxes {
			if b := &d.odds.boxes[j]; b.island == i+1 {
				cells = append(cells, b.cells()...)
			}
		}
		if isle.layouts > 2 && len(d.shoreOf(cells)) > 0 {
			continue // neither enclosed nor a coin toss
		}
		if r, ok := newRegion(d.position, cells, isle.fewest, search); ok {
			regions = append(regions, r)
		}
	}
	return regions
}

// guessEnclosed plays a fixed island that touches no other unknown cell. It is a
// game of its own, which can be searched to the end, and at any time.
func (d *dilemma) guessEnclosed(islands []*region, search *budget) (cell, bool) {
	for _, r := range islands {
		if len(d.shoreOf(r.cells)) == 0 {
			return r.bestGuess(safest(r.cells, d.safety), search), true
		}
	}
	return 0, false
}

// isCoinToss reports whether a fixed island has two layouts that no cell on its
// shore could tell apart.
func (d *dilemma) isCoinToss(r *region) bool {
	return len(r.layouts) == 2 && !slices.ContainsFunc(d.shoreOf(r.cells), func(c cell) bool {
		around := d.clueAround(c, 0)
		mask := r.maskOf(around.cells())
		return bits.OnesCount64(r.layouts[0]&mask) != bits.OnesCount64(r.layouts[1]&mask)
	})
}

// shoreOf returns the other unknown cells that touch some cells, with repeats.
func (p *position) shoreOf(cells []cell) []cell {
	var shore []cell
	for _, c := range cells {
		for _, offset := range &p.offsets {
			if p.status[c+offset] == unknown && !slices.Contains(cells, c+offset) {
				shore = append(shore, c+offset)
			}
		}
	}
	return shore
}

func safest(cells []cell, safety []float64) cell {
	return slices.MaxFunc(cells, func(a, b cell) int { return cmp.Compare(safety[a], safety[b]) })
}
