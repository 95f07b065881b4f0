package solver

import "slices"

// plentyOfLeads is how many leads it takes to trust that play goes on.
const plentyOfLeads = 3

// worth estimates the chance to get from a position back to safe play, so it is
// 1 where there is plenty of that. Its constants come from playing Expert games.
func (d *dilemma) worth(p *position, o odds, h horizon) float64 {
	s := surveyOf(p, o)
	risk, nextRisk := 1-s.safest[0], 1-s.safest[1]
	switch {
	case s.leads >= plentyOfLeads || s.safest[0] == 0:
		return 1
	case s.leads > 0 && h.safeMoves > 0:
		h.safeMoves--
		worth, _ := d.uncover(o.applied(p), o, s.lead, 1, h, 0)
		return worth
	case s.leads > 0:
		return 1 - (0.02+0.15*risk)/float64(s.leads)
	case h.guesses > 0:
		next := dilemma{position: o.applied(p), odds: o, safety: o.byCell(p), counter: d.counter, work: d.work}
		candidates := next.candidates(slices.Repeat([]float64{1}, len(p.status)), 3, 2)
		if rated := next.rate(candidates, h.guesses-1, 1); len(rated) > 0 {
			return 0.98 * rated[0].score
		}
	}
	return 0.94 * (1 - 0.85*risk) * (1 - 0.33*nextRisk)
}

// survey is what a position offers for the next move.
type survey struct {
	// leads counts the safe cells beside an unknown cell, up to plentyOfLeads, and lead is the
	// first of them.
	leads int
	lead  cell
	// safest are the two best safeties short of 1; 0 if no cell is uncertain.
	safest [2]float64
}

func surveyOf(p *position, o odds) survey {
	var s survey
	var safeBuffer, provedBuffer [32]cell
	safeCells, proved := append(safeBuffer[:0], p.safe...), provedBuffer[:0]
	for i := range o.boxes {
		switch b := &o.boxes[i]; {
		case b.mines == 0:
			safeCells = append(safeCells, b.cells()...)
			proved = append(proved, b.cells()...)
		case b.gaps == 0:
			proved = append(proved, b.cells()...)
		default:
			s.offer(b.safety())
		}
	}
	if o.inland > 0 && o.inlandSafety == 1 {
		return survey{leads: plentyOfLeads}
	}
	for range min(o.inland, 2) {
		s.offer(o.inlandSafety)
	}
	if s.safest[1] == 0 {
		s.safest[1] = s.safest[0]
	}

	for _, c := range safeCells {
		uncertain := func(offset cell) bool { return p.status[c+offset] == unknown && !slices.Contains(proved, c+offset) }
		if s.leads < plentyOfLeads && slices.ContainsFunc(p.offsets[:], uncertain) {
			if s.leads++; s.leads == 1 {
				s.lead = c
			}
		}
	}
	return s
}

func (s *survey) offer(safety float64) {
	s.safest = [2]float64{max(s.safest[0], safety), max(s.safest[1], min(s.safest[0], safety))}
}

// applied returns a copy of the position that was counted, with the cells
// settled that the count proves on the frontier.
func (o odds) applied(p *position) *position {
	next := p.clone()
	for i := range o.boxes {
		switch b := &o.boxes[i]; {
		case b.mines == 0:
			next.settleAll(b.cells(), safe)
		case b.gaps == 0:
			next.settleAll(b.cells(), mine)
		}
	}
	next.trimClues()
	return next
}
