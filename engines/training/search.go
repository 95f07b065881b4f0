package training

import (
	"context"
	"math/rand/v2"
)

// These methods are for an environment without bots.

// CopyFrom makes e the same game as another environment of its spec, and shares nothing with it.
func (e *Env) CopyFrom(other *Env) {
	options, moves, remembered := e.options, e.moves[:0], e.remembered
	*e = *other
	e.options, e.options.Seed = options, other.options.Seed
	moves = append(moves, other.moves...)
	e.match, e.moves, e.remembered = other.match.Clone(), moves, remembered
	for i := range remembered {
		copy(remembered[i], other.remembered[i])
	}
	copy(options.Observation, other.options.Observation)
	copy(options.Mask, other.options.Mask)
}

// Play plays a legal action in an episode that is not over. Unlike [Env.Step], it counts no step.
func (e *Env) Play(ctx context.Context, action int) error {
	if err := e.playChecked(e.seat, action); err != nil {
		return e.spec.fault("its mask allows action %d: %v", action, err)
	}
	return e.advance(ctx)
}

// Legal appends the numbers of the legal actions to a list; none if the episode is over.
func (e *Env) Legal(actions []int) []int {
	for action, legal := range e.options.Mask {
		if legal == 1 && !e.over {
			actions = append(actions, action)
		}
	}
	return actions
}

// PlayOut plays legal actions at random until the episode is over, or for [MaxSteps].
func (e *Env) PlayOut(ctx context.Context, random *rand.Rand) error {
	legal := make([]int, 0, len(e.spec.Actions))
	for range MaxSteps {
		if legal = e.Legal(legal[:0]); len(legal) == 0 || ctx.Err() != nil {
			break
		}
		if err := e.Play(ctx, legal[random.IntN(len(legal))]); err != nil {
			return err
		}
	}
	return ctx.Err()
}
