package solver

import (
	"cmp"
	"math/bits"
	"slices"
)

// maxRegionCells is what the bits of a layout can hold.
const maxRegionCells = 64

// layout has a bit for each cell of a region that holds a mine.
type layout = uint64

// region is a few unknown cells, which share no clue with any others.
type region struct {
	cells []cell
	// around gives each cell's neighbours within the region.
	around []layout
	// layouts lists every way to satisfy the region's clues.
	layouts []layout
}

// newRegion lists the layouts that have a number of mines, or reports false if
// that is beyond the budget.
func newRegion(p *position, cells []cell, mines int, work *budget) (*region, bool) {
	r := &region{cells: cells}
	type rule struct {
		cells layout
		mines int
	}
	rules := make([][]rule, len(cells))
	for _, clue := range p.clues {
		mask := r.maskOf(clue.cells())
		for rest := mask; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros64(rest)
			rules[i] = append(rules[i], rule{mask, int(clue.mines)})
		}
	}
	for i, c := range cells {
		neighbours := p.clueAround(c, 0)
		r.around = append(r.around, r.maskOf(neighbours.cells()))
		rules[i] = append(rules[i], rule{1<<len(cells) - 1, mines})
	}

	var extend func(partial layout, i int)
	extend = func(partial layout, i int) {
		if i == len(cells) {
			r.layouts = append(r.layouts, partial)
			return
		}
		for _, next := range [...]layout{partial, partial | 1<<i} {
			broken := slices.ContainsFunc(rules[i], func(rule rule) bool {
				wanted := rule.mines - bits.OnesCount64(next&rule.cells)
				return wanted < 0 || wanted > bits.OnesCount64(rule.cells>>(i+1))
			})
			if !broken && work.spend(8) {
				extend(next, i+1)
			}
		}
	}
	extend(0, 0)
	return r, !work.spent()
}

func (r *region) maskOf(cells []cell) layout {
	var mask layout
	for _, c := range cells {
		if i := slices.Index(r.cells, c); i >= 0 {
			mask |= 1 << i
		}
	}
	return mask
}

// endgame plays out a region perfectly. A state of the game is the set of
// layouts that are still possible, and its value how many of them are won.
type endgame struct {
	*region
	work *budget
	// known is keyed by a 64-bit hash of the set.
	known map[uint64]verdict
	// Stacks, from which each level of the search takes its memory.
	sets  []layout
	moves []move
}

// verdict is the value of a set, or only a ceiling on it.
type verdict struct {
	wins  int32
	exact bool
}

// move is a cell of the region, and in how many layouts it is safe.
type move struct{ index, safeIn int }

// bestGuess returns the cell that wins the most layouts. It starts with a
// favourite, which it keeps unless it finds better within the budget.
func (r *region) bestGuess(favourite cell, work *budget) cell {
	e := endgame{region: r, work: work, known: map[uint64]verdict{}}
	moves, telling := e.tellingMoves(r.layouts, 1<<len(r.cells)-1)
	if i := slices.IndexFunc(moves, func(m move) bool { return r.cells[m.index] == favourite }); i > 0 {
		moves = slices.Concat(moves[i:i+1], moves[:i], moves[i+1:])
	}
	best, wins := favourite, 1
	for _, m := range moves {
		if won := e.play(r.layouts, m, telling, wins); won > wins && !work.spent() {
			best, wins = r.cells[m.index], won
		}
	}
	return best
}

// value returns how many layouts of a set perfect play wins. If that is no more
// than floor, it may return any ceiling that is no more than floor.
func (e *endgame) value(set []layout, cells layout, floor int) int {
	if len(set) == 1 || len(set) <= floor {
		return len(set)
	}
	var key uint64
	for _, l := range set {
		key += scramble(^l)
	}
	if v, ok := e.known[key]; ok && (v.exact || int(v.wins) <= floor) {
		return int(v.wins)
	}
	if !e.work.spend((len(set) + 4) * bits.OnesCount64(cells)) {
		return 0
	}

	mark := len(e.moves)
	moves, telling := e.tellingMoves(set, cells)
	best := 1 // with nothing left to learn, a guess wins exactly one layout
	for _, m := range moves {
		best = max(best, e.play(set, m, telling, max(best, floor)))
	}
	e.moves = e.moves[:mark]
	e.known[key] = verdict{wins: int32(best), exact: best > floor}
	return best
}

// tellingMoves returns, safest first, the cells that can show more than one
// number; no other is worth a risk, now or later. If one is safe, it is the only
// move. The mask has the cells that may yet be telling.
func (e *endgame) tellingMoves(set []layout, cells layout) (moves []move, telling layout) {
	mark := len(e.moves)
	var mined layout
	for _, l := range set {
		mined |= l
	}
	for _, group := range [...]layout{cells &^ mined, cells & mined} {
		for ; group != 0; group &= group - 1 {
			i := bits.TrailingZeros64(group)
			around, safeIn, numbers := e.around[i], 0, uint(0)
			for _, l := range set {
				gap := ^l >> i & 1
				safeIn += int(gap)
				numbers |= uint(gap) << (bits.OnesCount64(l&around) & 15)
			}
			if bits.OnesCount(numbers) < 2 {
				cells &^= 1 << i
				continue
			}
			e.moves = append(e.moves, move{index: i, safeIn: safeIn})
			if safeIn == len(set) {
				return e.moves[mark:], cells
			}
		}
	}
	moves = e.moves[mark:]
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.safeIn, a.safeIn) })
	return moves, cells
}

// play is value for a given first move.
func (e *endgame) play(set []layout, m move, cells layout, floor int) int {
	if m.safeIn <= floor || !e.work.spend(2*len(set)) {
		return m.safeIn
	}
	// Sort the layouts that survive by the number that they show.
	bit, around := layout(1)<<m.index, e.around[m.index]
	var ends [10]int
	for _, l := range set {
		if l&bit == 0 {
			ends[bits.OnesCount64(l&around)+1]++
		}
	}
	for number := range 9 {
		ends[number+1] += ends[number]
	}
	mark := len(e.sets)
	e.sets = slices.Grow(e.sets, m.safeIn)[:mark+m.safeIn]
	sorted := e.sets[mark:]
	for _, l := range set {
		if l&bit == 0 {
			end := &ends[bits.OnesCount64(l&around)]
			sorted[*end] = l
			*end++
		}
	}

	ceiling, start := m.safeIn, 0
	for _, end := range ends[:9] {
		if part := sorted[start:end]; len(part) > 0 && ceiling > floor {
			ceiling -= len(part)
			ceiling += e.value(part, cells&^bit, floor-ceiling)
		}
		start = end
	}
	e.sets = e.sets[:mark]
	return ceiling
}
