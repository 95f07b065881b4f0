package solver

import (
	"context"
	"math"
)

const (
	// pollNodes is how often a search looks at its context: about once a millisecond.
	pollNodes = 4096
	// Beyond this many discs, searching a move is as quick as looking it up first.
	lookAheadDiscs = 34
	// Following up wins late, so it seldom proves a higher score than this.
	followUpScore = 3
)

// searcher asks of positions whether they score at least some target.
type searcher struct {
	ctx     context.Context
	table   *table
	history history

	// nodes counts every position entered, forced moves and table hits included.
	nodes int64
	// limit is the count of nodes at which to stop.
	limit int64
	// stopped means that results are void, because of the limit or the context.
	stopped bool
}

func newSearcher(ctx context.Context, t *table) *searcher {
	return &searcher{ctx: ctx, table: t, limit: math.MaxInt64}
}

// allow lets the search visit the given number of further nodes, unless its context has ended.
func (s *searcher) allow(nodes int64) {
	s.limit = s.nodes + min(nodes, math.MaxInt64-s.nodes)
	s.stopped = s.stopped && s.ctx.Err() != nil
}

// node is a position in which the side to move cannot win at once.
type node struct {
	Position
	myThreats, theirThreats uint64
}

func nodeOf(p Position) node {
	return node{p, threats(p.mine, p.empty()), threats(p.theirs(), p.empty())}
}

// after returns the node that a safe move leads to.
func (n node) after(m move) node {
	return node{n.drop(m.cell), n.theirThreats &^ m.cell, m.threats}
}

// move is a safe move, with the mover's threats once it is played.
type move struct {
	cell, threats uint64
}

func (n node) moveTo(cell uint64) move { return move{cell, threats(n.mine|cell, n.empty()&^cell)} }

// safeCells returns the moves after which the opponent cannot win at once.
func (n node) safeCells() uint64 {
	cells := n.playable()
	if forced := cells & n.theirThreats; several(forced) {
		return 0
	} else if forced != 0 {
		cells = forced
	}
	return cells &^ (n.theirThreats >> 1)
}

// search returns a bound on the score of n: a lower bound if it is target or
// more, and otherwise an upper bound.
func (s *searcher) search(n node, target int) int {
	if s.nodes++; s.nodes%pollNodes == 0 && (s.nodes >= s.limit || s.ctx.Err() != nil) {
		s.stopped = true
	}
	safe, discs := n.safeCells(), n.discs()
	if safe == 0 {
		return -winScore(discs + 1)
	}
	if worst := -winScore(discs + 3); worst >= target {
		return worst
	}
	if best := winScore(discs + 2); best < target {
		return best
	}

	if !several(safe) { // a forced move is not worth an entry in the transposition table
		m := n.moveTo(safe)
		next := n.after(m)
		if target <= followUpScore {
			if score := followUp(next.Position, m.threats); score >= target {
				return score
			}
		}
		return -s.search(next, 1-target)
	}

	myLines, theirLines := onLines(n.mine|n.empty()), onLines(n.theirs()|n.empty())
	if myLines == 0 && target > 0 || theirLines == 0 && target <= 0 {
		return 0
	}
	k := keyOf(n.mine&myLines, n.theirs()&theirLines, n.taken)
	known := s.table.get(k)
	if known.Low >= target {
		return known.Low
	}
	if known.High < target {
		return known.High
	}

	before := s.nodes
	score, _ := s.searchMoves(n, safe, myLines, target)
	if score >= target {
		known.Low = score
	} else {
		known.High = score
	}
	if s.nodes > before && !s.stopped {
		s.table.put(k, known, s.nodes-before)
	}
	return score
}

// searchMoves is search for a node whose moves must be tried. If one reaches the
// target, it returns that one's cell too. It tries the cheapest proofs first, on
// every move, before it searches any.
func (s *searcher) searchMoves(n node, safe, myLines uint64, target int) (score int, cell uint64) {
	var buffer [Columns]move
	moves, discs := buffer[:0], n.discs()
	for ; safe != 0; safe &= safe - 1 {
		m := n.moveTo(lowest(safe))
		next := n.after(m)
		if next.safeCells() == 0 {
			return winScore(discs + 2), m.cell
		}
		if target <= followUpScore {
			if score := followUp(next.Position, m.threats); score >= target {
				return score, m.cell
			}
		}
		moves = append(moves, m)
	}
	if best := winScore(discs + 4); best < target {
		return best, 0
	}

	best := -unbounded
	if discs < lookAheadDiscs {
		known := s.lookUp(n, moves, myLines)
		open := moves[:0]
		for i, m := range moves {
			switch {
			case known[i].Low >= target:
				return known[i].Low, m.cell
			case known[i].High < target:
				best = max(best, known[i].High)
			default:
				open = append(open, m)
			}
		}
		moves = open
	}

	s.history.sort(n, moves)
	for i, m := range moves {
		score := -s.search(n.after(m), 1-target)
		if s.stopped {
			return 0, 0
		}
		if score >= target {
			s.history.learn(discs, moves[:i], m)
			return score, m.cell
		}
		best = max(best, score)
	}
	return best, 0
}

// lookUp returns what the transposition table knows of each move's score. It finds all
// keys before it reads any, so that the waits for memory overlap.
func (s *searcher) lookUp(n node, moves []move, myLines uint64) (known [Columns]Bounds) {
	var keys [Columns]key
	for i, m := range moves {
		theirLines := onLines(allCells &^ (n.mine | m.cell))
		keys[i] = keyOf(n.theirs()&theirLines, (n.mine|m.cell)&myLines, n.taken|m.cell)
	}
	for i := range moves {
		known[i] = s.table.get(keys[i]).negated()
	}
	return known
}
