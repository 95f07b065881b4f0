package adapter

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

// pickEvenly returns the index of an action or, for waiting, their number.
func pickEvenly(actions int, mayWait bool, random *rand.Rand) int {
	if mayWait {
		actions++
	}
	return random.IntN(actions)
}

func (r *rules) moveAtRandom(_ context.Context, t turn) (object, []byte, error) {
	listed, err := r.listFor(t.View, t.Seat)
	if err != nil {
		return nil, nil, err
	}
	return actionAt(listed, pickEvenly(len(listed), t.MayWait, t.Rand)), nil, nil
}

// actionAt returns a listed action, or nil for waiting.
func actionAt(listed []Action, index int) object {
	if index == len(listed) {
		return nil
	}
	return toAction(listed[index])
}

func (r *rules) PlayRandomly(ctx context.Context, _ object, stored *pb.State, game engines.RandomGame) (*pb.State, error) {
	first, seats := int(stored.Moves), len(stored.Scores)
	origin := Origin{View: stored.Json, Luck: func(move int) *rand.Rand { return luckOf(game.Chance, first+move) }}
	end, err := guarded(r.searches, input{method: "play", chance: game.Chance, data: string(stored.Json)}, func(alive func()) (*pb.State, error) {
		sim, err := r.front.Simulate(origin)
		if err != nil {
			return nil, err
		}
		defer sim.Close()
		moves := first
		now, err := sim.Restart(0)
		for ; err == nil && len(now.ToAct) > 0 && ctx.Err() == nil; moves++ {
			alive()
			if err = now.check(seats); err != nil {
				break
			}
			for i, choices := range now.Choices {
				seat, mayWait := now.asked(i)
				if action := pickEvenly(choices, mayWait, game.BotLuck(engines.Seat(seat), moves)); action < choices {
					now, err = sim.Play(seat, action)
					game.Moved(engines.Seat(seat))
					break
				}
			}
		}
		if err != nil {
			return nil, fmt.Errorf("after %d moves, %w", moves, err)
		}
		last, err := sim.Position()
		if err != nil {
			return nil, err
		}
		return r.store(last, seats, moves)
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return end, r.blame(err)
}

// asked returns the seat whose number of actions is t.Choices[i], and whether it may wait.
func (t Turn) asked(i int) (seat int, mayWait bool) {
	if i < len(t.MayAct) {
		return t.MayAct[i], true
	}
	return t.ToAct[0], false
}

func (t Turn) check(seats int) error {
	for i, choices := range t.Choices {
		if seat, _ := t.asked(i); choices == 0 {
			return fmt.Errorf("seat %d can act, but has no actions", seat)
		}
	}
	return checkTurn(t.ToAct, t.MayAct, seats)
}
