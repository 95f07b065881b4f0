package solver

import (
	"context"
	"math"
)

const (
	// decideNodes is the most that Choose spends on finding out who wins. Together
	// with polishNodes, it takes under a second.
	decideNodes = 2_500_000
	// polishNodes is what it then spends on the fastest win or the slowest loss.
	polishNodes = 300_000
	// skimNodes is what an analysis spends on each column before it goes deep
	// into any.
	skimNodes = 10_000
)

// Choose returns a column that keeps a won position won and a drawn one drawn.
// Where decideNodes do not suffice, which takes an unusual opening, it returns the
// one proven to hold out longest. It is always the same column for a position, and
// fails only if ctx ends.
func Choose(ctx context.Context, p Position) (int, error) {
	// Treating mirror images alike halves the positions that the book must cover.
	p, mirrored := p.canonical()
	v := openings().verdict(p)
	if !v.Exact() {
		t, err := spareTables.borrow(ctx)
		if err != nil {
			return 0, err
		}
		defer spareTables.giveBack(t)
		s := newSearcher(ctx, t)
		v = s.polish(p, s.decide(p, decideNodes))
	}
	if mirrored {
		v = v.mirrored()
	}
	return v.column, ctx.Err()
}

func (s *searcher) decide(p Position, nodes int64) verdict {
	s.allow(nodes)
	return s.narrow(p, glance(p), Bounds.decided)
}

func (s *searcher) polish(p Position, v verdict) verdict {
	s.allow(polishNodes)
	return s.narrow(p, v, Bounds.Exact)
}

// Analysis is what was proven of a position.
type Analysis struct {
	Bounds
	// Options has each open column, from the left, if they were asked for.
	Options []Option
	// Nodes counts the positions searched.
	Nodes int64
}

// Option is the score of playing one column.
type Option struct {
	Column int
	Bounds
}

// Score proves what it can of the score of p before ctx ends.
func Score(ctx context.Context, p Position) Analysis {
	s := newSearcher(ctx, sharedTable())
	v := s.narrow(p, openings().verdict(p), Bounds.Exact)
	return Analysis{Bounds: v.Bounds, Nodes: s.nodes}
}

// ScoreUnaided is Score without the book, and from an empty transposition table.
func ScoreUnaided(ctx context.Context, p Position) Analysis {
	v := glance(p)
	t, err := spareTables.borrow(ctx)
	if err != nil {
		return Analysis{Bounds: v.Bounds}
	}
	defer spareTables.giveBack(t)
	s := newSearcher(ctx, t)
	v = s.narrow(p, v, Bounds.Exact)
	return Analysis{Bounds: v.Bounds, Nodes: s.nodes}
}

// ScoreColumns is Score for every open column too. It answers the most useful
// questions first, in case time runs out: which columns lose quickly, which one
// to play, who wins after each, and last how soon.
func ScoreColumns(ctx context.Context, p Position) Analysis {
	s := newSearcher(ctx, sharedTable())
	options := openings().options(p)
	narrowOptions := func(nodesEach int64, enough func(Bounds) bool) {
		for i, o := range options {
			if !enough(o.Bounds) {
				s.allow(nodesEach)
				options[i].Bounds = s.narrow(p.Play(o.Column), verdict{Bounds: o.negated()}, enough).negated()
			}
		}
	}

	narrowOptions(skimNodes, Bounds.Exact)
	s.allow(math.MaxInt64)
	v := s.narrow(p, openings().verdict(p).given(options), Bounds.decided)
	for i := range options {
		o := &options[i]
		o.High = min(o.High, v.High)
		if o.Column == v.column {
			o.Low = max(o.Low, v.Low)
		}
	}
	narrowOptions(math.MaxInt64, Bounds.decided)
	narrowOptions(math.MaxInt64, Bounds.Exact)
	return Analysis{Bounds: v.given(options).Bounds, Options: options, Nodes: s.nodes}
}

// given improves a verdict by what is known of every move.
func (v verdict) given(options []Option) verdict {
	high := -unbounded
	for _, o := range options {
		if o.Low > v.Low || o.Low == v.Low && offCentre(o.Column) < offCentre(v.column) {
			v.Low, v.column = o.Low, o.Column
		}
		high = max(high, o.High)
	}
	v.High = min(v.High, high)
	return v
}

func offCentre(column int) int { return max(column-Columns/2, Columns/2-column) }
