package custom

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// sampleWork bounds a search. One unit is a move played, workUnit actions listed, or
	// workUnit bytes of JSON read.
	sampleWork = 1_000_000
	workUnit   = 4
	// minSampleWork is done even once time is up, so that a late hint is better than a guess.
	minSampleWork = sampleWork / 200
	// exploration weighs trying a move again against its value, on a scale from 0 to 1.
	exploration = 0.7
)

// node is a move in the tree of a Monte Carlo search.
type node[A any] struct {
	action A
	// index is that of the action in its list.
	index int
	// seat plays the move, and total is what all visits were worth to it.
	seat   int
	total  float64
	visits int

	children []*node[A]
	// untried are the replies that have no child yet, as indexes of actions. Both are
	// filled in at the second visit.
	untried []int
	actions []A
}

func (n *node[A]) mean() float64 { return n.total / float64(n.visits) }

// sample is Monte Carlo tree search with the UCT rule and random playouts. It returns the
// first moves that it tried, of which there is at least one.
func sample[S State[A], A any](ctx context.Context, position []byte, actions []A, random *rand.Rand, alive func()) []*node[A] {
	root := &node[A]{actions: actions, untried: random.Perm(len(actions))}
	low, high := math.Inf(1), math.Inf(-1) // of all values so far
	for work := 0; work < minSampleWork || work < sampleWork && ctx.Err() == nil; {
		alive()
		state, path := decode[S](position), []*node[A]{root}
		work += 1 + len(position)/workUnit
		list := func() []A {
			actions := actionsOf(state)
			work += len(actions) / workUnit
			return actions
		}

		for n := root; state.ToAct() != 0 && (n == root || n.visits > 0); work++ {
			if n.actions == nil {
				n.actions = slices.Clone(list())
				n.untried = random.Perm(len(n.actions))
			}
			work += len(n.children) / workUnit
			n = n.pick(state.ToAct(), high-low)
			state.Apply(n.action)
			path = append(path, n)
		}
		for moves := 0; state.ToAct() != 0 && moves < maxMovesAhead; moves++ {
			actions := list()
			state.Apply(actions[random.IntN(len(actions))])
			work++
		}

		values := valuesOf(state.Scores())
		low, high = min(low, slices.Min(values)), max(high, slices.Max(values))
		root.visits++
		for _, n := range path[1:] {
			n.visits, n.total = n.visits+1, n.total+values[n.seat-1]
		}
	}
	return root.children
}

// pick returns the reply of seat to follow: a new one while there are any, and then the one with
// the highest upper confidence bound. Spread is how far values have differed.
func (n *node[A]) pick(seat int, spread float64) *node[A] {
	if len(n.untried) > 0 {
		child := &node[A]{action: n.actions[n.untried[0]], index: n.untried[0], seat: seat}
		n.untried, n.children = n.untried[1:], append(n.children, child)
		return child
	}
	// While all values are equal, any spread above 0 shares the visits evenly.
	reach := exploration * max(spread, 1) * math.Sqrt(math.Log(float64(n.visits)))
	var best *node[A]
	highest := math.Inf(-1)
	for _, child := range n.children {
		if bound := child.mean() + reach/math.Sqrt(float64(child.visits)); bound > highest {
			best, highest = child, bound
		}
	}
	return best
}
