// Package strategy is how Blackjack's bots play a round, in sessions and in simulations.
package strategy

import (
	"math/rand/v2"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/odds"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

// Strategy picks a legal move in a round being played.
type Strategy func(*table.Position) table.Move

// Bot is a way to play rounds.
type Bot struct {
	Name, Description string
	Strategy          func(*table.Rules, *rand.Rand) Strategy
}

// Bots lists the built-in bots.
var Bots = []Bot{
	{engines.RandomBot, "Picks any legal move, but always deals another round.", playAtRandom},
	{"dealer", "Hits below 17 and otherwise stands.", hitBelow17},
	{"best", "Plays the move of the highest expected value for its cards and the table's rules, without counting cards.", playBest},
}

func playAtRandom(_ *table.Rules, random *rand.Rand) Strategy {
	return func(p *table.Position) table.Move {
		for {
			if move := table.Move(random.IntN(int(table.Moves))); p.Legal(move) {
				return move
			}
		}
	}
}

func hitBelow17(*table.Rules, *rand.Rand) Strategy {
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
func playBest(r *table.Rules, _ *rand.Rand) Strategy {
	return odds.NewSolver(r, odds.Decks(r.Decks)).Best
}
