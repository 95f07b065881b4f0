package custom

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines/internal/adapter"
)

// What each thing costs, in sixteenths of a unit of work.
const (
	workUnit = 16
	nameCost = 6
	listCost = 1 // for each action, and again to rate it
	byteCost = 1
)

// simulation is an [adapter.Simulation]. Its only way to copy a state or a view is through JSON.
type simulation[C, S, A any, V View[A]] struct {
	*frontEnd[C, S, A, V]
	origin adapter.Origin
	// first are the actions of the origin's seat, which are the same in every guess.
	first []A

	state S
	// listed has the actions of the seats that the turn asks.
	listed map[int][]A
	seed   uint64
	moves  int
	cost   int

	source *rand.PCG
	random *rand.Rand
	move   Move
}

func (f *frontEnd[C, S, A, V]) Simulate(origin adapter.Origin) (adapter.Simulation, error) {
	s := &simulation[C, S, A, V]{frontEnd: f, origin: origin, listed: map[int][]A{}, source: new(rand.PCG), move: Move{quiet: true}}
	s.random = rand.New(s.source)
	if origin.Seat != 0 {
		s.first = slices.Clone(decode[V](origin.View).Actions())
	}
	return s, nil
}

// moveCost is higher for a larger view, since each move builds one. Without secrets it is a whole
// unit, which keeps a search to a million moves.
func (s *simulation[C, S, A, V]) moveCost() int {
	if s.has.PerfectInformation {
		return workUnit
	}
	return 2 + len(s.origin.View)/64
}

// The uses of randomness at each move.
const (
	forGuess = iota
	forChoice
	forLuck
	uses
)

// reseed returns the generator for one use at the current move.
func (s *simulation[C, S, A, V]) reseed(use int) *rand.Rand {
	const spread = 0x9e3779b97f4a7c15 // makes neighbouring numbers differ in many bits
	n := uint64(s.moves*uses+use+1) * spread
	s.source.Seed(s.seed^n, n)
	return s.random
}

func (s *simulation[C, S, A, V]) Restart(seed uint64) (adapter.Turn, error) {
	s.seed, s.moves = seed, 0
	s.cost += s.moveCost() + byteCost*len(s.origin.View)
	if s.origin.Seat == 0 || s.has.PerfectInformation {
		s.state = decode[S](s.origin.View)
	} else {
		g, _ := decodeAs[guesser[S], V](s.origin.View)
		s.state = g.Guess(s.origin.Seat, s.reseed(forGuess))
	}
	return s.turn(), nil
}

func (s *simulation[C, S, A, V]) turn() (t adapter.Turn) {
	if t.ToAct, t.MayAct = s.canAct(s.state); len(t.ToAct) == 0 {
		return t
	}
	for _, seat := range append(slices.Clip(t.MayAct), t.ToAct[0]) {
		if s.listed[seat] = s.first; !s.isFirst(seat) {
			s.listed[seat] = s.list(s.view(s.state, seat, false))
		}
		t.Choices = append(t.Choices, len(s.listed[seat]))
	}
	return t
}

func (s *simulation[C, S, A, V]) isFirst(seat int) bool { return s.moves == 0 && seat == s.origin.Seat }

func (s *simulation[C, S, A, V]) list(view V) []A {
	actions := view.Actions()
	s.cost += listCost * len(actions)
	return actions
}

func (s *simulation[C, S, A, V]) Names(seat int) ([]string, error) {
	names := make([]string, len(s.listed[seat]))
	for i, action := range s.listed[seat] {
		names[i] = s.name(action)
	}
	s.cost += nameCost * len(names)
	return names, nil
}

func (s *simulation[C, S, A, V]) Play(seat, action int) (adapter.Turn, error) {
	actions := s.listed[seat]
	if s.isFirst(seat) {
		actions = s.first
	}
	s.play(seat, actions[action])
	return s.turn(), nil
}

func (s *simulation[C, S, A, V]) play(seat int, action A) {
	if s.origin.Luck != nil {
		s.move.Rand = s.origin.Luck(s.moves)
	} else {
		s.move.Rand = s.reseed(forLuck)
	}
	s.apply(s.state, seat, action, &s.move)
	s.moves++
	s.cost += s.moveCost()
}

var errNoActions = errors.New("a seat that is to act has no actions")

func (s *simulation[C, S, A, V]) PlayOut(moves int) (adapter.Status, error) {
	var view V
	for range moves {
		toAct := s.toAct(s.state)
		if len(toAct) == 0 {
			break
		}
		seat := slices.Min(toAct)
		view = s.view(s.state, seat, false)
		actions := s.list(view)
		if len(actions) == 0 {
			return adapter.Status{}, errNoActions
		}
		s.play(seat, s.choose(&view, actions))
	}
	return s.status(s.state), nil
}

// choose picks the move of a playout.
func (s *simulation[C, S, A, V]) choose(view *V, actions []A) A {
	random := s.reseed(forChoice)
	chosen := actions[random.IntN(len(actions))]
	if !s.has.Rate || len(actions) == 1 || random.Float64() >= adapter.Greed {
		return chosen
	}
	r, _ := optional[rater[A]](view)
	highest, ties := math.Inf(-1), 0
	for _, action := range actions {
		rate := r.Rate(action)
		if rate > highest {
			highest, ties = rate, 0
		}
		if rate == highest {
			if ties++; random.IntN(ties) == 0 {
				chosen = action
			}
		}
	}
	s.cost += listCost * len(actions)
	return chosen
}

func (s *simulation[C, S, A, V]) Position() (adapter.Position, error) {
	return s.position(s.state), nil
}

func (s *simulation[C, S, A, V]) Successors(data []byte) (successors []adapter.Position, err error) {
	state := decode[S](data)
	seat := s.toAct(state)[0]
	for _, action := range s.view(state, seat, false).Actions() {
		next := decode[S](data)
		s.apply(next, seat, action, &s.move)
		successors = append(successors, s.position(next))
		s.cost += s.moveCost() + byteCost*len(data)
	}
	return successors, nil
}

func (s *simulation[C, S, A, V]) Work() int { return s.cost / workUnit }

func (*simulation[C, S, A, V]) Close() {}
