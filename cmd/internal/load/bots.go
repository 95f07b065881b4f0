package load

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// queueInterval is the time between looks at the bots' queue.
const queueInterval = 250 * time.Millisecond

// BotsResult compares people's games on a quiet server and on one whose bots are thinking.
type BotsResult struct {
	Quiet Cost `json:"quiet"`
	// The CPU time of Thinking includes the bots'.
	Thinking Cost `json:"thinking"`
	// Cheap is measured on the quiet server, and Crowded beside the bots and the askers.
	Cheap   CheapWork `json:"cheap"`
	Crowded CheapWork `json:"crowded"`
	// BotMoves is how many moves the bots made in the measured time.
	BotMoves int `json:"botMoves"`
	// QueueLengths samples the server's count of turns that wait for a worker. Where it
	// is above 0, no worker was free.
	QueueLengths []int `json:"queueLengths"`
}

// Bots measures the workload twice: alone, and beside botGames more games in which it is
// always a bot's turn. That bot is `best`, on a board so large that it uses all its effort.
// Then it times cheap work, while askers also keep asking for hints on that board.
func (p Parlord) Bots(ctx context.Context, botGames, askers int, w Workload) (r BotsResult, err error) {
	quiet := w
	quiet.Profile = ""
	if r.Quiet, err = p.Moves(ctx, quiet); err != nil {
		return r, err
	}
	err = p.withFreshServer(ctx, func(s *server) error {
		c, err := s.dial(Act)
		if err != nil {
			return err
		}
		defer c.close()

		if r.Cheap, err = c.measureCheapWork(ctx, w.Duration/5); err != nil {
			return err
		}

		var botMoves atomic.Int64
		group, running := errgroup.WithContext(ctx)
		challenging, stop := context.WithCancel(running)
		repeat := func(times int, work func(context.Context) error) {
			for range times {
				group.Go(func() (err error) {
					for err == nil {
						err = work(challenging)
					}
					if challenging.Err() != nil {
						return nil //nolint:nilerr // the error is our own hanging up
					}
					return err
				})
			}
		}
		repeat(botGames, func(ctx context.Context) error {
			defer botMoves.Add(1)
			return c.awaitBotMove(ctx)
		})
		group.Go(func() (err error) {
			defer stop()
			r.Thinking, err = s.run(running, w, func(ctx context.Context) (err error) {
				before := botMoves.Load()
				r.QueueLengths, err = s.sampleBotQueue(ctx, w.Duration)
				r.BotMoves = int(botMoves.Load() - before)
				return err
			})
			if err == nil {
				repeat(askers, c.askForCostlyHints)
				r.Crowded, err = c.measureCheapWork(running, w.Duration)
			}
			return err
		})
		return group.Wait()
	})
	return r, err
}

// awaitBotMove starts a game that a bot opens, and waits until it has.
func (c *grpcClient) awaitBotMove(ctx context.Context) error {
	created, err := c.create(ctx, connectFourRequest(largestBoard(), &parlorv1.SeatRequest{Bot: "best"}, &parlorv1.SeatRequest{Name: "Yellow"}))
	if err != nil {
		return err
	}
	ctx = withToken(ctx, created.Tokens[0].Token)
	for {
		answer, err := c.sessions.WaitTurn(ctx, &parlorv1.WaitTurnRequest{Id: created.Session.Id})
		if err != nil || answer.Session.Version > 1 {
			return err
		}
	}
}

func (s *server) sampleBotQueue(ctx context.Context, d time.Duration) (lengths []int, err error) {
	for end := time.Now().Add(d); len(lengths) == 0 || time.Now().Before(end); {
		length, err := s.metrics(ctx, "parlor_queued_bots")
		if err == nil {
			err = sleep(ctx, min(queueInterval, time.Until(end)))
		}
		if err != nil {
			return nil, err
		}
		lengths = append(lengths, int(length))
	}
	return lengths, nil
}
