package env

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines/training"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
)

// maxChunkTime bounds the time for which the positions that a caller sends can hold a worker.
const maxChunkTime = 30 * time.Second

var errTooSlow = refusal.New(parlorv1.Error_TOO_LARGE, "these positions took over %v to play; ask for fewer moves or playouts", maxChunkTime)

// Restart starts some games anew. The answer is valid until the next request.
func (r *Run) Restart(ctx context.Context, restart *parlorv1.RunRestart) (*parlorv1.RunResponse, error) {
	games := slices.Sorted(maps.Keys(restart.Games))
	for _, game := range games {
		if game < 0 || int(game) >= len(r.envs) {
			return nil, refusal.Invalid("restart.games", "must have numbers from 0 to %d, not %d", len(r.envs)-1, game)
		}
	}
	if err := r.lease.markBusy(); err != nil {
		return nil, err
	}
	defer r.lease.markIdle()

	r.clearEndings()
	err := r.host.runChunks(ctx, r.owner, len(games), 1, timed(func(ctx context.Context, i, _ int) error {
		game := games[i]
		if err := startAt(ctx, r.envs[game], restart.Games[game], "restart.games"); err != nil {
			return err
		}
		return r.show(ctx, int(game))
	}))
	if err != nil {
		return nil, err
	}
	return r.packFinals(), nil
}

// timed gives each chunk of some work maxChunkTime.
func timed(work func(ctx context.Context, from, to int) error) func(ctx context.Context, from, to int) error {
	return func(ctx context.Context, from, to int) error {
		ctx, cancel := context.WithTimeoutCause(ctx, maxChunkTime, errTooSlow)
		defer cancel()
		if err := work(ctx, from, to); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		return nil
	}
}

// startAt restarts a game at an origin, which is in the given field of the request.
func startAt(ctx context.Context, env *training.Env, origin *parlorv1.Origin, field string) error {
	seed := origin.GetSeed()
	if err := usertext.CheckSeed(seed); err != nil {
		return err
	}
	if seed != "" {
		seed += "/0"
	}
	err := env.Restart(ctx, training.Origin{Seed: seed, Position: origin.GetPosition(), Moves: origin.GetMoves()})
	if problem, ok := errors.AsType[training.PositionError](err); ok {
		return refusal.Invalid(field+".position", "%s", string(problem))
	}
	if illegal, ok := errors.AsType[training.IllegalMoveError](err); ok {
		return refusal.Invalid(field+".moves", "has action %d where it is not legal", illegal.Action)
	}
	return err
}
