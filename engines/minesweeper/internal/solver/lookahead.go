package solver

import (
	"cmp"
	"slices"
)

// The search takes a shallow look at some guesses within nearSafest of the safest, and a
// deeper one at the finalists: the best few within closeCall of the best. After each guess
// it plays out a few safeMoves, to see how far they lead.
const (
	nearSafest = 0.88
	closeCall  = 0.985
	finalists  = 4
	safeMoves  = 2
	// The depth of a look is the number of guesses after the first.
	firstLook  = 0
	longerLook = 1
)

// rounding is a difference of probabilities that means nothing.
const rounding = 1e-9

// horizon is how many more moves of each kind the search plays out after one.
type horizon struct{ guesses, safeMoves int }

// candidate is a guess worth a look.
type candidate struct {
	cell cell
	// factor is what [dilemma.weighTraps] gave it.
	factor float64
	score  float64
}

func bestFirst(candidates []candidate, most int) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return candidates[:min(len(candidates), most)]
}

// lookAhead chooses a guess by the chance to survive it and what follows.
func (d *dilemma) lookAhead() cell {
	factors, free := d.weighTraps()
	if free != nil {
		return d.bestAmong(free)
	}
	var rated []candidate
	for len(rated) == 0 {
		candidates := d.candidates(factors, 8, 6)
		if len(candidates) == 0 || d.work.spent() {
			return safest(d.unknownCells(), d.safety)
		}
		rated = d.rate(candidates, firstLook, closeCall)
		for _, c := range candidates {
			factors[c.cell] = 0 // if none can tell anything, try the riskier ones
		}
	}
	if len(rated) > 1 {
		if best := d.rate(bestFirst(rated, finalists), longerLook, 1); len(best) > 0 && !d.work.spent() {
			return best[0].cell
		}
	}
	return rated[0].cell
}

// bestAmong chooses between cells that are equally good but for what they show.
func (d *dilemma) bestAmong(cells []cell) cell {
	candidates := make([]candidate, len(cells))
	for i, c := range cells {
		candidates[i] = candidate{cell: c, factor: 1}
	}
	if rated := d.rate(candidates, firstLook, 1); len(rated) > 0 {
		return rated[0].cell
	}
	return cells[0]
}

// candidates picks some cells on the frontier and some inland, by their safety
// and a rough chance that they show a zero.
func (d *dilemma) candidates(factors []float64, onFrontier, inland int) []candidate {
	seen := make([]bool, len(d.status))
	for i := range d.clues {
		for _, c := range d.clues[i].cells() {
			seen[c] = true
		}
	}
	d.work.spend(len(d.status) / 8)
	cells, top := d.unknownCells(), 0.0
	for _, c := range cells {
		top = max(top, d.safety[c]*factors[c])
	}
	var frontier, others []candidate
	for _, c := range cells {
		worth := d.safety[c] * factors[c]
		if worth == 0 || worth < nearSafest*top {
			continue
		}
		quiet := 1.0
		for _, offset := range &d.offsets {
			if neighbour := c + offset; seen[neighbour] {
				quiet *= max(d.safety[neighbour], 0.9) // here other numbers than 0 can prove something
			} else if d.status[neighbour] == unknown {
				quiet *= d.safety[neighbour]
			}
		}
		if next := (candidate{cell: c, factor: factors[c], score: worth * (1 + 0.15*quiet)}); seen[c] {
			frontier = append(frontier, next)
		} else {
			others = append(others, next)
		}
	}
	return bestFirst(slices.Concat(bestFirst(frontier, onFrontier), bestFirst(others, inland)), onFrontier+inland)
}

// rate scores candidates for as long as the budget lasts. It returns, best
// first, those that reach a share of the best score. It drops a cell that can
// show only one number, since such a guess can always wait.
func (d *dilemma) rate(candidates []candidate, guesses int, share float64) []candidate {
	var rated []candidate
	top := 0.0
	for _, c := range candidates {
		floor := share * top / c.factor
		if d.safety[c.cell] <= floor {
			continue
		}
		worth, telling := d.uncover(d.position, d.odds, c.cell, d.safety[c.cell], horizon{guesses, safeMoves}, floor)
		if d.work.spent() {
			break
		}
		if c.score = worth * c.factor; telling {
			top = max(top, c.score)
			rated = append(rated, c)
		}
	}
	rated = slices.DeleteFunc(rated, func(c candidate) bool { return c.score < share*top })
	return bestFirst(rated, len(rated))
}

// uncover sums, over the numbers that a cell can show, their probability times
// the worth of what follows, and tells whether there are several. It gives up,
// with 0, once the sum cannot pass floor.
func (d *dilemma) uncover(p *position, before odds, c cell, safety float64, h horizon, floor float64) (worth float64, telling bool) {
	const unlikely, negligible = 0.03, 1e-4

	d.work.spend(len(p.status)/32 + len(p.clues))
	next := p.clone()
	if next.status[c] == unknown {
		next.settle(c, safe)
		next.trimClues()
	}
	shown := next.clueAround(c, 0)
	next.reveal(c, shown)

	unseen, numbers := safety, 0
	for mines := int8(0); mines <= shown.size && unseen > negligible; mines++ {
		if worth+unseen <= floor {
			return 0, true
		}
		if shown.size > 0 {
			next.clues[len(next.clues)-1].mines = mines
		}
		after, ok := d.counter.count(next, d.work)
		if !ok || !after.possible() {
			continue
		}
		share, further := after.shareOf(before), h
		if share < unlikely {
			further.safeMoves = 0
		}
		worth += share * d.worth(next, after, further)
		unseen -= share
		numbers++
	}
	return worth, numbers > 1
}
