package solver

import (
	"context"
	"slices"
)

// Compare returns the exact score of playing an open column, and a best option: that
// column if none scores more, and else the most central one that scores the most. So the
// answer does not depend on what the transposition table held.
//
// It fails only if ctx ends. The work done by then stays in the table.
func Compare(ctx context.Context, p Position, column int) (played, best Option, err error) {
	return newSearcher(ctx, sharedTable()).compare(p, column)
}

func (s *searcher) compare(p Position, column int) (played, best Option, err error) {
	options := openings().options(p)
	option := func(column int) *Option {
		if i := slices.IndexFunc(options, func(o Option) bool { return o.Column == column }); i >= 0 {
			return &options[i]
		}
		return nil
	}

	o := option(column)
	if !o.Exact() {
		o.High = min(o.High, openings().verdict(p).High)
		o.Bounds = s.narrow(p.Play(column), verdict{Bounds: o.negated()}, Bounds.Exact).negated()
	}
	top := s.narrow(p, openings().verdict(p).given(options), Bounds.Exact).Bounds
	for _, candidate := range append([]int{column}, centreFirst[:]...) {
		if c := option(candidate); c != nil && !s.stopped && s.reaches(p, *c, top.Low) {
			best = Option{candidate, top}
			break
		}
	}
	if s.stopped {
		return Option{}, Option{}, s.ctx.Err()
	}
	return *o, best, nil
}

// reaches reports whether an option of p scores at least target.
func (s *searcher) reaches(p Position, o Option, target int) bool {
	if o.Low >= target || o.High < target {
		return o.Low >= target
	}
	return -s.search(nodeOf(p.Play(o.Column)), 1-target) >= target
}
