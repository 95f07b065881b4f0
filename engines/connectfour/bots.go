package connectfour

import (
	"context"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/connectfour/internal/lookahead"
	"github.com/parlor-games/parlor/engines/connectfour/internal/solver"
	pb "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
)

type (
	turn = engines.Turn[*pb.Config, *pb.View, *pb.Event]
	bot  = engines.Bot[*pb.Config, *pb.Action, *pb.View, *pb.Event]
	// strategy picks a column, counted from 0.
	strategy func(ctx context.Context, t turn) (int, error)
)

// How hard each bot thinks.
var (
	mediumEffort = lookahead.Effort{Depth: 2, Nodes: 10_000}
	hardEffort   = lookahead.Effort{Depth: 8, Nodes: 40_000}
	bestEffort   = lookahead.Effort{Depth: maxSide * maxSide, Nodes: 1_000_000}
)

func (rules) Bots(*pb.Config) []bot {
	return []bot{
		newBot(engines.RandomBot, "Drops its disc in any open column.", playAtRandom),
		newBot("easy", "Takes a win and blocks a loss on the spot, and otherwise plays at random.", playEasy),
		newBot("medium", "Looks a few moves ahead and builds lines, a little carelessly.", lookAhead(mediumEffort, 12)),
		newBot("hard", "Looks up to eight moves ahead, and sets traps for the endgame.", lookAhead(hardEffort, 4)),
		newBot("best", "Plays the classic board perfectly, and wins it whenever it starts. "+
			"It thinks for under a second, so it can err on other boards and after a few unusual openings.", playBest),
	}
}

func newBot(name, description string, pick strategy) bot {
	move := func(ctx context.Context, t turn) (*pb.Action, []byte, error) {
		column, err := pick(ctx, t)
		if err != nil {
			return nil, nil, err
		}
		return dropIn(column), nil, nil
	}
	return bot{Name: name, Description: description, Move: move}
}

func dropIn(column int) *pb.Action { return &pb.Action{Column: int32(column + 1)} }

func playAtRandom(_ context.Context, t turn) (int, error) {
	open := t.View.GetOpenColumns()
	return int(open[t.Rand.IntN(len(open))]) - 1, nil
}

func playEasy(ctx context.Context, t turn) (int, error) {
	if column, ok := lookaheadBoard(t).Urgent(); ok {
		return column, nil
	}
	return playAtRandom(ctx, t)
}

// lookAhead plays the column that looks best after each gets a random bonus of less than
// whim, so that games vary. The bonus never outweighs a win or a loss that the search has
// found.
func lookAhead(effort lookahead.Effort, whim int) strategy {
	return func(ctx context.Context, t turn) (int, error) {
		var column, appeal int
		for i, option := range lookaheadBoard(t).Rate(ctx, effort) {
			if a := option.Rating + t.Rand.IntN(whim); i == 0 || a > appeal {
				column, appeal = option.Column, a
			}
		}
		return column, ctx.Err()
	}
}

func playBest(ctx context.Context, t turn) (int, error) {
	if isClassic(t.Config) {
		return solver.Choose(ctx, solver.FromRows(t.View.GetRows()))
	}
	return lookAhead(bestEffort, 1)(ctx, t)
}

func lookaheadBoard(t turn) *lookahead.Board {
	return lookahead.FromRows(t.View.GetRows(), int(t.Config.GetConnect()))
}
