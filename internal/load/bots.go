package load

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// queueInterval is the time between looks at the bots' queue.
const queueInterval = 250 * time.Millisecond

// BotsResult compares people's games on a quiet server and on one whose bots are thinking.
type BotsResult struct {
	Quiet Cost `json:"quiet"`
	// The CPU time of Thinking includes the bots'.
	Thinking Cost `json:"thinking"`
	// BotMoves is how many moves the bots made in the measured time.
	BotMoves int `json:"botMoves"`
	// QueueLengths samples the server's count of turns that wait for a worker. Where it
	// is above 0, no worker was free.
	QueueLengths []int `json:"queueLengths"`
}

// Bots measures the workload twice: alone, and beside botGames more games in which it is
// always a bot's turn. That bot is `best`, on a board so large that it uses all its effort.
func (p Parlord) Bots(ctx context.Context, botGames int, w Workload) (r BotsResult, err error) {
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

		var botMoves atomic.Int64
		group, running := errgroup.WithContext(ctx)
		challenging, stop := context.WithCancel(running)
		for range botGames {
			group.Go(func() error {
				for {
					err := c.awaitBotMove(challenging)
					if challenging.Err() != nil {
						return nil //nolint:nilerr // the error is our own hanging up
					}
					if err != nil {
						return err
					}
					botMoves.Add(1)
				}
			})
		}
		group.Go(func() (err error) {
			defer stop()
			r.Thinking, err = s.run(running, w, func(ctx context.Context) (err error) {
				before := botMoves.Load()
				r.QueueLengths, err = s.sampleBotQueue(ctx, w.Duration)
				r.BotMoves = int(botMoves.Load() - before)
				return err
			})
			return err
		})
		return group.Wait()
	})
	return r, err
}

// awaitBotMove starts a game that a bot opens, and waits until it has.
func (c *grpcClient) awaitBotMove(ctx context.Context) error {
	board := &connectfourv1.Config{Columns: new(int32(12)), Rows: new(int32(12)), Connect: new(int32(5))}
	created, err := c.create(ctx, connectFourRequest(board, &parlorv1.SeatRequest{Bot: "best"}, &parlorv1.SeatRequest{Name: "Yellow"}))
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
