package load

import (
	"context"
	"time"
)

// SpectatorsResult compares one table's games with and without spectators.
type SpectatorsResult struct {
	Via Via `json:"via"`
	// The latencies of Alone and Watched are the players'.
	Alone   Cost `json:"alone"`
	Watched Cost `json:"watched"`
	// EveryoneP50Millis and EveryoneP99Millis are the time until the last spectator has a move.
	EveryoneP50Millis float64 `json:"everyoneP50Millis"`
	EveryoneP99Millis float64 `json:"everyoneP99Millis"`
	// FrameCPUMicros is the server's extra CPU time for each frame sent to a spectator.
	FrameCPUMicros float64 `json:"frameCpuMicros"`
}

// Spectators measures at least the given moves of one table over Play, with spectators
// and without, in alternate games. Each move waits until everyone has the last, so that
// it is one frame for each. Arriving at a game is not measured.
func (p Parlord) Spectators(ctx context.Context, via Via, spectators, moves int) (r SpectatorsResult, err error) {
	var alone, watched audience
	err = p.withFreshServer(ctx, func(s *server) error {
		return s.withCrowd(via, spectators, func(c crowd) error {
			return s.withTable(Play, func(t *table) error {
				warmUp := audience{crowd: c}
				watched.crowd = c
				err := warmUp.watchGame(ctx, s, t)
				for err == nil && min(len(alone.latencies), len(watched.latencies)) < moves {
					if len(alone.latencies) < len(watched.latencies) {
						err = alone.watchGame(ctx, s, t)
					} else {
						err = watched.watchGame(ctx, s, t)
					}
				}
				return err
			})
		})
	})
	if err == nil {
		r.Alone, err = alone.cost()
	}
	if err == nil {
		r.Watched, err = watched.cost()
	}
	if err != nil {
		return r, err
	}
	r.Via = via
	r.EveryoneP50Millis, r.EveryoneP99Millis = percentileMillis(watched.everyone, 50), percentileMillis(watched.everyone, 99)
	r.FrameCPUMicros = (r.Watched.CPUMicros - r.Alone.CPUMicros) / float64(spectators)
	return r, nil
}

// audience is a crowd, which may be empty, and what the games before it took.
type audience struct {
	crowd crowd
	tally
	// everyone has each move's time until all had it.
	everyone []time.Duration
}

func (a *audience) watchGame(ctx context.Context, s *server, t *table) error {
	ctx, cancel := withPatience(ctx, time.Duration(len(a.crowd))*10*time.Millisecond)
	defer cancel()

	if err := t.begin(ctx); err != nil {
		return explain(ctx, err)
	}
	viewers, err := a.crowd.watch(ctx, t.game, func(int) string { return t.id })
	if err != nil {
		return explain(ctx, err)
	}
	return explain(ctx, s.meter().measure(&a.tally, func() (latencies []time.Duration, _ error) {
		for !t.game.over() {
			start := time.Now()
			latency, err := t.move()
			if err == nil {
				err = forEach(viewers, (*viewer).catchUp)
			}
			if err != nil {
				return nil, err
			}
			latencies, a.everyone = append(latencies, latency), append(a.everyone, time.Since(start))
		}
		return latencies, forEach(viewers, (*viewer).finish)
	}))
}

func forEach(viewers []*viewer, do func(*viewer) error) error {
	for _, v := range viewers {
		if err := do(v); err != nil {
			return err
		}
	}
	return nil
}
