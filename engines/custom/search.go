package custom

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines"
)

// search rates the actions of a game without secrets or chance: exactly if it can see every
// way that the game may go, and otherwise by sampling them. Both are bounded by work. The
// only way to copy a state is through its JSON.
func search[S State[A], A any](ctx context.Context, position []byte, random *rand.Rand, alive func()) ratings {
	state := decode[S](position)
	actions := slices.Clone(state.Actions())
	names, seat, seats := namesOf(actions), state.ToAct(), len(state.Scores())
	rated := ratings{alone: seats == 1}

	solver := solver[S, A]{ctx: ctx, alive: alive, known: map[string]*ending{}}
	if endings, ok := solver.solveEach(position, actions, 0); ok {
		order := random.Perm(len(actions)) // so that luck breaks ties
		slices.SortStableFunc(order, func(a, b int) int { return endings[b].compare(endings[a], seat) })
		for _, i := range order {
			rated.options = append(rated.options, rating{names[i], endings[i].values[seat-1]})
		}
		// With more than two seats, a value depends on how the others choose among moves that are
		// equal for them.
		rated.exact = seats <= 2
		return rated
	}

	tried := sample[S](ctx, position, actions, random, alive)
	slices.SortStableFunc(tried, func(a, b *node[A]) int {
		return cmp.Or(cmp.Compare(b.visits, a.visits), cmp.Compare(b.total, a.total))
	})
	for _, n := range tried {
		rated.options = append(rated.options, rating{names[n.index], n.mean()})
	}
	return rated
}

// valuesOf gives what scores are worth to each seat: 1 for a win, 0 for a draw and -1 for a
// loss, or the score itself to a seat that plays alone.
func valuesOf(scores []int) []float64 {
	values := make([]float64, len(scores))
	for i := range scores {
		switch result := resultOf(scores, i); {
		case len(scores) == 1:
			values[i] = float64(scores[i])
		case result == engines.Win:
			values[i] = 1
		case result == engines.Loss:
			values[i] = -1
		}
	}
	return values
}

const (
	// solveBytes bounds the solver's work, and its memory, by the JSON of the positions that it
	// reaches. Each counts positionBytes more than its length.
	solveBytes    = 4 << 20
	positionBytes = 64
	// maxMovesAhead is as far as either search follows one line of play.
	maxMovesAhead = 1000
)

// solver is minimax, in which each seat maximizes its own value.
type solver[S State[A], A any] struct {
	ctx   context.Context
	alive func()
	work  int
	// known has the positions that are solved, and nil for those on the way to the current one.
	known map[string]*ending
}

// ending is how a position ends under perfect play, and after how many moves.
type ending struct {
	values []float64
	moves  int
}

// compare is positive if a seat prefers e to other. Among equal values it prefers a quick
// win, and otherwise a long game.
func (e *ending) compare(other *ending, seat int) int {
	value, longer := e.values[seat-1], cmp.Compare(e.moves, other.moves)
	if value > 0 {
		longer = -longer
	}
	return cmp.Or(cmp.Compare(value, other.values[seat-1]), longer)
}

// solveEach returns the ending after each action. It reports false if the work runs out,
// or if a position can repeat.
func (s *solver[S, A]) solveEach(position []byte, actions []A, depth int) ([]*ending, bool) {
	endings := make([]*ending, len(actions))
	for i, action := range actions {
		if s.work > solveBytes || depth > maxMovesAhead || s.ctx.Err() != nil {
			return nil, false
		}
		s.alive()
		state := decode[S](position)
		state.Apply(action)
		if endings[i] = s.solve(state, depth+1); endings[i] == nil {
			return nil, false
		}
	}
	return endings, true
}

func (s *solver[S, A]) solve(state S, depth int) *ending {
	position := encode(state)
	s.work += len(position) + positionBytes
	seat := state.ToAct()
	if seat == 0 {
		return &ending{values: valuesOf(state.Scores())}
	}
	if known, met := s.known[string(position)]; met {
		return known
	}
	s.known[string(position)] = nil
	endings, ok := s.solveEach(position, actionsOf(state), depth)
	if !ok {
		return nil
	}
	best := slices.MaxFunc(endings, func(a, b *ending) int { return a.compare(b, seat) })
	solved := &ending{values: best.values, moves: best.moves + 1}
	s.known[string(position)] = solved
	return solved
}

func actionsOf[S State[A], A any](state S) []A {
	actions := state.Actions()
	if len(actions) == 0 {
		panic("a seat that is to act has no actions")
	}
	return actions
}
