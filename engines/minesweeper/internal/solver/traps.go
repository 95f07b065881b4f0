package solver

import "slices"

// trap is a pair or a square of cells that can hold their mines in either of two ways,
// which only certain neighbours, its watchers, can tell apart. If those are all mines, the
// player must toss a coin. The trap's cells are offsets from its top left.
type trap struct {
	oneWay, otherWay, watchers []cell
}

func trapShapes(down cell) []trap {
	const right = 1
	return []trap{{
		oneWay: []cell{0}, otherWay: []cell{right},
		watchers: []cell{-right - down, -right, -right + down, 2*right - down, 2 * right, 2*right + down},
	}, {
		oneWay: []cell{0}, otherWay: []cell{down},
		watchers: []cell{-down - right, -down, -down + right, 2*down - right, 2 * down, 2*down + right},
	}, {
		oneWay: []cell{0, right + down}, otherWay: []cell{right, down},
		watchers: []cell{-right - down, 2*right - down, 2*down - right, 2*right + 2*down},
	}}
}

// rareTrap is the chance below which a trap is not worth a count.
const rareTrap = 0.01

// weighTraps gives each cell a factor on its worth as a guess. Losing early costs nothing
// in a game that a coin toss would have lost anyway, so a cell gains if it is a mine
// mostly in the layouts that have a trap.
//
// If a pair's watchers are known mines, its cells are interchangeable, and if
// one of them is sure to be safe, it costs nothing to try one now. It returns
// such a pair instead.
func (d *dilemma) weighTraps() (factors []float64, free []cell) {
	factors = slices.Repeat([]float64{1}, len(d.status))
	cells, shapes := d.unknownCells(), trapShapes(d.stride)
	for _, corner := range cells {
		for _, shape := range shapes {
			if d.roughChance(shape, corner) < rareTrap || !d.work.spend(len(d.status)/8) {
				continue
			}
			sprung := d.spring(shape, corner)
			odds, ok := d.counter.count(sprung, d.work)
			if !ok || !odds.possible() {
				continue
			}
			// The two ways are equally likely, and a toss loses one of them.
			loss, safetyIfSprung := odds.shareOf(d.odds), odds.byCell(sprung)
			barePair := sprung.unknown == d.unknown-2 // no watcher had to be settled
			if barePair && 1-d.safety[corner] < loss+rounding {
				return nil, []cell{corner, corner + shape.otherWay[0]}
			}
			for _, offset := range shape.otherWay {
				safetyIfSprung[corner+offset] = 0 // to survive it is to have won the toss
			}
			for _, c := range cells {
				factors[c] *= (1 - loss*safetyIfSprung[c]/d.safety[c]) / (1 - loss)
			}
		}
	}
	return factors, nil
}

// roughChance estimates how likely a trap is, as if cells were independent. It
// is 0 where there can be none.
func (d *dilemma) roughChance(shape trap, corner cell) float64 {
	chance := 1.0
	for _, offset := range shape.otherWay {
		if d.status[corner+offset] != unknown {
			return 0
		}
	}
	for _, offset := range shape.oneWay {
		if d.status[corner+offset] != unknown {
			return 0
		}
		chance *= 1 - d.safety[corner+offset]
	}
	for _, offset := range shape.watchers {
		switch c := corner + offset; d.status[c] {
		case uncovered:
			return 0
		case unknown:
			chance *= 1 - d.safety[c]
		}
	}
	return chance
}

// spring returns the position with a trap set in one of its two ways.
func (p *position) spring(shape trap, corner cell) *position {
	sprung := p.clone()
	for _, offset := range slices.Concat(shape.oneWay, shape.watchers) {
		if sprung.status[corner+offset] == unknown {
			sprung.settle(corner+offset, mine)
		}
	}
	for _, offset := range shape.otherWay {
		sprung.settle(corner+offset, safe)
	}
	sprung.trimClues()
	return sprung
}
