package blackjack

import (
	"context"
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/odds"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

type (
	turn      = engines.Turn[*pb.Config, *pb.View, *pb.Event]
	engineBot = engines.Bot[*pb.Config, *pb.Action, *pb.View, *pb.Event]
)

// strategy picks a legal move in a round being played.
type strategy func(*table.Position) table.Move

// bot is a way to play rounds. Between rounds every bot deals for the smallest bet,
// because "random" also moves for people who ran out of time, and should neither end their
// game nor gamble with their points.
type bot struct {
	name, description string
	strategy          func(*table.Rules, *rand.Rand) strategy
}

var bots = []bot{
	{engines.RandomBot, "Picks any legal move, but always deals another round.", playAtRandom},
	{"dealer", "Hits below 17 and otherwise stands.", hitBelow17},
	{"best", "Plays the move of the highest expected value for its cards and the table's rules, without counting cards.", playBest},
}

func (rules) Bots(*pb.Config) []engineBot {
	list := make([]engineBot, len(bots))
	for i, b := range bots {
		list[i] = engineBot{Name: b.name, Description: b.description, Move: b.move}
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
	return &pb.Action{Move: moveNames[b.strategy(p.Rules, turn.Rand)(p)]}, nil, nil
}

func playAtRandom(_ *table.Rules, random *rand.Rand) strategy {
	return func(p *table.Position) table.Move {
		for {
			if move := table.Move(random.IntN(int(table.Moves))); p.Legal(move) {
				return move
			}
		}
	}
}

func hitBelow17(*table.Rules, *rand.Rand) strategy {
	return func(p *table.Position) table.Move {
		switch {
		case p.InsuranceOffered:
			return table.Decline
		case p.Hand().Total() < 17 && p.Legal(table.Hit):
			return table.Hit
		default:
			return table.Stand
		}
	}
}

// playBest is basic strategy: the best move for a freshly shuffled shoe.
func playBest(r *table.Rules, _ *rand.Rand) strategy {
	return odds.NewSolver(r, odds.Decks(r.Decks)).Best
}
