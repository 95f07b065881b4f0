// Package blackjacklab simulates Blackjack for parlor-lab. It may change in any release.
package blackjacklab

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack"
	"github.com/parlor-games/parlor/engines/blackjack/internal/strategy"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// ample is more points than a round can cost.
const ample = 1_000_000

// Simulate lets a bot play the given number of rounds, never short of points, and counts
// them by what they won, in initial bets: 1.5 for a blackjack paid at 3 to 2.
//
// It plays by the same rules and shuffle as a match, but makes no messages, and
// so is fast enough to measure a house edge. The config's points, and its
// limits on rounds and bets, play no part.
func Simulate(ctx context.Context, config *pb.Config, botName, seed string, rounds int) (map[float64]int, error) {
	filled, err := blackjack.Game.Configure(config, engines.Table{})
	if err != nil {
		return nil, err
	}
	found, err := blackjack.Game.FindBot(filled, botName)
	if err != nil {
		return nil, err
	}

	r, chance := new(table.RulesOf(filled.(*pb.Config))), engines.NewChance(seed)
	bot := strategy.Bots[slices.IndexFunc(strategy.Bots, func(b strategy.Bot) bool { return b.Name == found.Name })]
	choose := bot.Strategy(r, chance.Stream("bot"))
	shuffles := chance.Stream("shoe")
	t := table.Table{
		Position: table.Position{Rules: r},
		Shoe:     table.NewShoe(r.Decks, func() *rand.Rand { return shuffles }),
	}

	bet, counts := r.MinBet(), map[float64]int{}
	for round := range rounds {
		if round%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		t.Points = ample
		t.Deal(bet)
		for t.Playing() {
			t.Play(choose(&t.Position))
		}
		counts[float64(t.Points-ample)/float64(bet)]++
	}
	return counts, nil
}
