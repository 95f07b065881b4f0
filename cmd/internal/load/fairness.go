package load

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// CheapWork is the median time in which cheap work is answered, in milliseconds.
type CheapWork struct {
	// BotMillis runs from a move in Connect Four to the reply of its default bot.
	BotMillis float64 `json:"botMillis"`
	// HintMillis is that of a hint in Beginner Minesweeper.
	HintMillis float64 `json:"hintMillis"`
}

// measureCheapWork asks for a bot's move and a hint in turn, for d.
func (c *grpcClient) measureCheapWork(ctx context.Context, d time.Duration) (CheapWork, error) {
	var bots, hints []time.Duration
	for end := time.Now().Add(d); len(bots) == 0 || time.Now().Before(end); {
		bot, err := c.timeBot(ctx)
		if err != nil {
			return CheapWork{}, err
		}
		hint, err := c.timeHint(ctx)
		if err != nil {
			return CheapWork{}, err
		}
		bots, hints = append(bots, bot), append(hints, hint)
	}
	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	return CheapWork{median(bots), median(hints)}, nil
}

func (c *grpcClient) timeBot(ctx context.Context) (time.Duration, error) {
	created, err := c.create(ctx, connectFourRequest(new(connectfourv1.Config)))
	if err != nil {
		return 0, err
	}
	drop := &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: 4}}}
	start := time.Now()
	_, err = c.sessions.Act(withToken(ctx, created.Tokens[0].Token), &parlorv1.ActRequest{Id: created.Session.Id, Action: drop, Wait: true})
	return time.Since(start), err
}

func (c *grpcClient) timeHint(ctx context.Context) (time.Duration, error) {
	created, err := c.create(ctx, &parlorv1.CreateSessionRequest{Config: &parlorv1.Config{Game: &parlorv1.Config_Minesweeper{Minesweeper: new(minesweeperv1.Config)}}})
	if err != nil {
		return 0, err
	}
	seated, id := withToken(ctx, created.Tokens[0].Token), created.Session.Id
	uncover := &minesweeperv1.Action{Kind: &minesweeperv1.Action_Uncover{Uncover: &minesweeperv1.Uncover{Cell: "A1"}}}
	acted, err := c.sessions.Act(seated, &parlorv1.ActRequest{Id: id, Action: &parlorv1.Action{Game: &parlorv1.Action_Minesweeper{Minesweeper: uncover}}})
	if err != nil {
		return 0, err
	}
	if acted.Session.Status == parlorv1.Session_FINISHED {
		return c.timeHint(ctx) // the first cell won the game
	}
	start := time.Now()
	_, err = parlorv1.NewAnalysisServiceClient(c.conn).GetHint(seated, &parlorv1.GetHintRequest{Id: id})
	return time.Since(start), err
}

// askForCostlyHints asks for hints on the largest board of Connect Four, until ctx ends.
func (c *grpcClient) askForCostlyHints(ctx context.Context) error {
	created, err := c.create(ctx, connectFourRequest(largestBoard()))
	for err == nil || status.Code(err) == codes.ResourceExhausted && created != nil {
		_, err = parlorv1.NewAnalysisServiceClient(c.conn).GetHint(withToken(ctx, created.Tokens[0].Token), &parlorv1.GetHintRequest{Id: created.Session.Id})
	}
	return err
}

func largestBoard() *connectfourv1.Config {
	return &connectfourv1.Config{Columns: new(int32(16)), Rows: new(int32(16))}
}
