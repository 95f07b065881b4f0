package solver

// Bounds is what has been proven of a score: it lies from Low to High.
type Bounds struct {
	Low, High int
}

// Exact reports whether the score is known.
func (b Bounds) Exact() bool { return b.Low == b.High }

// Score returns the score, or else the possible one nearest to a draw, which
// never claims more than is proven.
func (b Bounds) Score() int { return min(max(0, b.Low), b.High) }

// decided reports whether it is known who wins, if anyone.
func (b Bounds) decided() bool { return b.Low > 0 || b.High < 0 || b.Exact() }

// negated returns the bounds as the other side sees them.
func (b Bounds) negated() Bounds { return Bounds{Low: -b.High, High: -b.Low} }

// verdict is what is known of a position, with a move that scores at least Low.
type verdict struct {
	Bounds
	column int
}

func (v verdict) mirrored() verdict { return verdict{v.Bounds, Columns - 1 - v.column} }

// glance returns what can be said of p without a search.
func glance(p Position) verdict {
	n, discs := nodeOf(p), p.discs()
	if wins := n.myThreats & p.playable(); wins != 0 {
		return verdict{Bounds{winScore(discs), winScore(discs)}, mostCentral(wins)}
	}
	if safe := n.safeCells(); safe != 0 {
		return verdict{Bounds{-winScore(discs + 3), winScore(discs + 2)}, mostCentral(safe)}
	}
	lost := Bounds{-winScore(discs + 1), -winScore(discs + 1)}
	if blocks := n.theirThreats & p.playable(); blocks != 0 {
		return verdict{lost, mostCentral(blocks)}
	}
	return verdict{lost, mostCentral(p.playable())}
}

func mostCentral(cells uint64) int {
	for _, column := range centreFirst {
		if cells&(firstColumn<<(level*column)) != 0 {
			return column
		}
	}
	panic("solver: the board is full")
}

// narrow improves a verdict on p until it is good enough or the search stops.
func (s *searcher) narrow(p Position, v verdict, enough func(Bounds) bool) verdict {
	n := nodeOf(p)
	for !enough(v.Bounds) && !s.stopped {
		target := nextTarget(v.Bounds, p.discs())
		s.nodes++
		score, cell := s.searchMoves(n, n.safeCells(), onLines(p.mine|p.empty()), target)
		switch {
		case s.stopped:
		case score >= target:
			v.Low, v.column = score, columnOf(cell)
		default:
			v.High = score
		}
	}
	return v
}

// nextTarget picks the score to test next. Quick wins for either side come first,
// since such searches are shallow. Then it works outward from a draw, where
// following up proves the most.
func nextTarget(b Bounds, discs int) int {
	open := func(target int) bool { return b.Low < target && target <= b.High }
	for _, moves := range [...]int{4, 7} {
		if win := winScore(discs + 2*moves); win > 0 && open(win) {
			return win
		}
		if survive := 1 - winScore(discs+2*moves-1); survive <= 0 && open(survive) {
			return survive
		}
	}
	return min(max(1, b.Low+1), b.High)
}
