package blackjack

import (
	"context"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/strategy"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

type (
	turn      = engines.Turn[*pb.Config, *pb.View, *pb.Event]
	engineBot = engines.Bot[*pb.Config, *pb.Action, *pb.View, *pb.Event]
)

// bot plays a strategy in a match. Between rounds every bot deals for the smallest bet,
// because "random" also moves for people who ran out of time, and should neither end their
// game nor gamble with their points.
type bot strategy.Bot

func (rules) Bots(*pb.Config) []engineBot {
	list := make([]engineBot, len(strategy.Bots))
	for i, b := range strategy.Bots {
		list[i] = engineBot{Name: b.Name, Description: b.Description, Move: bot(b).move}
	}
	return list
}

func (b bot) move(ctx context.Context, turn turn) (*pb.Action, []byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	if turn.View.GetPhase() == pb.View_BETWEEN_ROUNDS {
		return deals(turn.Config, turn.View)[0], nil, nil
	}
	p := readView(turn.Config, turn.View)
	return &pb.Action{Move: moveNames[b.Strategy(p.Rules, turn.Rand)(p)]}, nil, nil
}
