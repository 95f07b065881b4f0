package odds

import (
	"context"
	"sync"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

// The player's points affect a round only through the stakes that they can cover. Counted
// in halves of the bet, those run from the bet alone to four bets and insurance.
const (
	leastHalves = 2
	mostHalves  = 9
)

// Round is the expected win, in bets, of a round not yet dealt, with best play. Its index
// is the player's points in halves of a bet. It is exact if the rules allow no splitting.
type Round [mostHalves + 1]float64

// Value is the expected points of the round, for a bet that points cover.
func (r Round) Value(bet, points int) float64 {
	return float64(bet) * r[min(2*points/bet, mostHalves)]
}

// firstRounds caches, by table.Rules, the first round from a full shoe, which every game
// with those rules asks for. It needs no eviction: the settings combine in some 33,000
// ways, and an entry is a few hundred bytes.
var firstRounds sync.Map

// SolveRound values the next round from shoe, which must pass [Counts.Suffice]. It fails
// only if ctx ends.
func SolveRound(ctx context.Context, rules *table.Rules, shoe Counts) (Round, error) {
	if err := ctx.Err(); err != nil {
		return Round{}, err
	}
	if shoe != Decks(rules.Decks) {
		return NewSolver(rules, shoe).round(ctx)
	}
	key := *rules
	key.Penetration = 0 // the cut card bears on later rounds only
	if known, ok := firstRounds.Load(key); ok {
		return known.(Round), nil
	}
	round, err := NewSolver(rules, shoe).round(ctx)
	if err == nil {
		firstRounds.Store(key, round)
	}
	return round, err
}

func (s *Solver) round(ctx context.Context) (Round, error) {
	var round Round
	bet := 2 * s.rules.MinBet() // so that half of it is whole under every rule set
	for up := table.Ace; up <= table.Ten; up++ {
		if err := ctx.Err(); err != nil {
			return Round{}, err
		}
		if s.shoe[up] == 0 {
			continue
		}
		chance := float64(s.shoe[up]) / float64(s.shoe.size())
		for halves := leastHalves; halves <= mostHalves; halves++ {
			round[halves] += chance * s.roundAgainst(up, bet, halves*bet/2) / float64(bet)
		}
	}
	return round, nil
}

func (s *Solver) roundAgainst(up, bet, points int) float64 {
	empty := s.start(up)
	return empty.average(func(one spot) float64 {
		return one.average(func(two spot) float64 {
			p := table.Position{Rules: s.rules, Points: points, Hands: []table.Hand{{Tally: two.hand, Bet: bet}}, Active: 1}
			p.InsuranceOffered = p.OffersInsurance(up)
			if p.InsuranceOffered {
				_, value := s.best(&p, &two)
				return value
			}
			return s.beforePeek(&p, &two)
		})
	})
}
