package adapter

import (
	"cmp"
	"slices"
)

const (
	// solveBytes bounds the solver's memory by the JSON of the positions that it reaches. Each
	// counts positionBytes more than its length.
	solveBytes    = 4 << 20
	positionBytes = 64
)

// solver is minimax for a game with perfect information, in which each seat maximizes its own value.
type solver struct {
	*search
	bytes int
	// known has the positions that are solved, and nil for those on the way to the current one.
	known map[string]*ending
}

// ending is how a position ends under perfect play, and after how many moves.
type ending struct {
	status Status
	moves  int
}

// solve values every option exactly, if it can see every way that the game may go.
func (s *search) solve(state []byte) ([]option, bool) {
	if !hasOneMover(s.start) {
		return nil, false
	}
	endings, ok := (&solver{search: s, known: map[string]*ending{}}).solveEach(state, 0)
	if !ok {
		return nil, false
	}
	order := s.random.Perm(len(endings)) // so that luck breaks ties
	slices.SortStableFunc(order, func(a, b int) int { return endings[b].compare(endings[a], s.seat) })
	options := make([]option, len(order))
	for i, index := range order {
		options[i] = option{index, judge{}.value(endings[index].status, s.seat)}
	}
	return options, true
}

func hasOneMover(s Status) bool { return len(s.ToAct) == 1 && len(s.MayAct) == 0 }

// compare is positive if a seat prefers e to other. Among equal values it prefers a quick
// win, and otherwise a long game.
func (e *ending) compare(other *ending, seat int) int {
	value, longer := judge{}.value(e.status, seat), cmp.Compare(e.moves, other.moves)
	if value > 0 {
		longer = -longer
	}
	return cmp.Or(cmp.Compare(value, judge{}.value(other.status, seat)), longer)
}

// solveEach returns the ending after each action. It reports false if half of the search's work
// is done, if a position can repeat, or if several seats can act at once.
func (s *solver) solveEach(state []byte, depth int) ([]*ending, bool) {
	if s.bytes > solveBytes || s.progress() > 0.5 || depth > maxMovesAhead || s.ctx.Err() != nil {
		return nil, false
	}
	s.alive()
	successors, err := s.sim.Successors(state)
	if s.failed(err) {
		return nil, false
	}
	endings := make([]*ending, len(successors))
	for i, next := range successors {
		if endings[i] = s.solveOne(next, depth+1); endings[i] == nil {
			return nil, false
		}
	}
	return endings, len(endings) > 0
}

func (s *solver) solveOne(p Position, depth int) *ending {
	s.bytes += len(p.State) + positionBytes
	if len(p.ToAct) == 0 {
		return &ending{status: p.Status}
	}
	if known, met := s.known[string(p.State)]; met || !hasOneMover(p.Status) {
		return known
	}
	s.known[string(p.State)] = nil
	endings, ok := s.solveEach(p.State, depth)
	if !ok {
		return nil
	}
	best := slices.MaxFunc(endings, func(a, b *ending) int { return a.compare(b, p.ToAct[0]) })
	solved := &ending{status: best.status, moves: best.moves + 1}
	s.known[string(p.State)] = solved
	return solved
}
