package lookahead

import (
	"context"
	"slices"
)

const (
	// won is the rating of a score of 1. No judgement of a position comes near it.
	won      = 1 << 20
	infinite = 1 << 30
	// pollNodes is how often a search looks at its limits.
	pollNodes  = 1024
	maxColumns = 16
)

// Effort bounds a search.
type Effort struct {
	// Depth is in moves of either side. Forced moves are free, and a win or loss
	// within two more is always seen.
	Depth int
	// Nodes is about how many positions it may enter.
	Nodes int
}

// Option is how a move looks to the side that plays it.
type Option struct {
	Column int
	// Rating is higher for better moves, and 1 is the worth of about one disc on
	// an open line. Wins and losses are far beyond all else.
	Rating int
	// Exact reports that Score is the move's true score.
	Exact bool
}

// Score is 0 unless a win or a loss is proven. Then it is 1 for a line made with
// the last disc that a side can have, and one more for each disc sooner; negative
// for a loss. Unless it is exact, the end may come sooner still.
func (o Option) Score() int { return o.Rating / won }

// Rate rates each open column, from the left. It searches one move deeper at a
// time, and returns the last ratings that it finished within effort and ctx.
func (b *Board) Rate(ctx context.Context, effort Effort) []Option {
	var options []Option
	for column := range b.columns {
		if b.hasRoom(column) {
			options = append(options, Option{Column: column})
		}
	}
	s := searcher{Board: b, ctx: ctx, limit: effort.Nodes}
	for side := range s.history {
		s.history[side] = make([]int, len(b.through))
	}
	open := func(o Option) bool { return !o.Exact }
	for depth := 1; depth <= effort.Depth && slices.ContainsFunc(options, open); depth++ {
		deeper := slices.Clone(options)
		for i, o := range deeper {
			if open(o) {
				deeper[i] = s.rate(o.Column, depth)
			}
		}
		if s.stopped {
			break
		}
		options, s.mayStop = deeper, true
	}
	return options
}

type searcher struct {
	*Board
	ctx          context.Context
	nodes, limit int
	mayStop      bool // there is something to return
	stopped      bool
	judged       bool     // a position was judged rather than played out
	history      [2][]int // by side and cell, how much a move has refuted
}

func (s *searcher) rate(column, depth int) Option {
	if s.winsAt(s.side(), column) {
		return Option{Column: column, Rating: s.winIn(1), Exact: true}
	}
	s.judged = false
	s.drop(column, s.side())
	rating := -s.search(depth-1, -infinite, infinite)
	s.lift(column)
	// Forced moves can reach a distant ending while a nearer one lies just beyond the search depth.
	nearEnd := max(rating, -rating) >= max(won, s.winIn(depth))
	return Option{Column: column, Rating: rating, Exact: !s.judged || nearEnd}
}

// winIn is the winner's rating for a line that is made after the given number of moves.
func (s *searcher) winIn(moves int) int {
	mostDiscs, winnersDiscs := (s.columns*s.rows+1)/2, (s.discs+moves+1)/2
	return won * (mostDiscs + 1 - winnersDiscs)
}

// search is negamax with alpha-beta pruning.
func (s *searcher) search(depth, alpha, beta int) int {
	if s.nodes++; s.mayStop && s.nodes%pollNodes == 0 && (s.nodes >= s.limit || s.ctx.Err() != nil) {
		s.stopped = true
	}
	if s.stopped || s.discs == s.columns*s.rows {
		return 0
	}
	me := s.side()
	var buffer [maxColumns]int
	safe, wins, forced := s.safeColumns(buffer[:0])
	switch {
	case wins:
		return s.winIn(1)
	case len(safe) == 0:
		return -s.winIn(2)
	case forced:
		depth++
	case depth == 0:
		s.judged = true
		return s.worth[me] - s.worth[1-me]
	}
	if beta = min(beta, max(0, s.winIn(3))); alpha >= beta {
		return beta
	}

	promise := func(column int) int { return s.history[me][s.landing(column)] + len(s.through[s.landing(column)]) }
	slices.SortStableFunc(safe, func(a, b int) int { return promise(b) - promise(a) })
	for _, column := range safe {
		s.drop(column, me)
		alpha = max(alpha, -s.search(depth-1, -beta, -alpha))
		s.lift(column)
		if alpha >= beta {
			s.history[me][s.landing(column)] += depth * depth
			break
		}
	}
	return alpha
}

// safeColumns appends to safe the moves after which the opponent cannot win at
// once. It also tells whether the side to move can, and whether it has to block.
func (b *Board) safeColumns(safe []int) (_ []int, wins, forced bool) {
	mine, theirs := b.threats[b.side()], b.threats[1-b.side()]
	blocks := 0
	for column, height := range b.heights {
		if height == b.rows {
			continue
		}
		cell := b.landing(column)
		if mine[cell] > 0 {
			return nil, true, false
		}
		blocking := theirs[cell] > 0
		if blocking {
			blocks++
			safe = safe[:0]
		}
		opensWin := height+1 < b.rows && theirs[cell+1] > 0
		if !opensWin && (blocks == 0 || blocks == 1 && blocking) {
			safe = append(safe, column)
		}
	}
	return safe, false, blocks > 0
}
