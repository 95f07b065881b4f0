package odds

import "github.com/parlor-games/parlor/engines/blackjack/internal/table"

type splitKey struct{ up, value, splits int }

// splitsLeft counts how often the rules and the player's points allow the current pair to
// be split, including the first time.
func (s *Solver) splitsLeft(p *table.Position) int {
	if p.Hand().First == table.Ace && !s.rules.ResplitAces {
		return 1
	}
	return min(s.rules.MaxHands-len(p.Hands), p.Free()/p.Hand().Bet)
}

// split estimates the worth of all hands that come from splitting a pair, up to splits times.
//
// Each hand is valued as if the pair and the up card were the only others out of
// the shoe, and as if there were points enough to double it. Only the chance of
// pairing again follows the cards that the hands before it have drawn.
func (s *Solver) split(up, value, splits int) float64 {
	key := splitKey{up, value, splits}
	if known, ok := s.splits[key]; ok {
		return known
	}

	half := s.start(up)
	half.splitFrom(value)
	half.take(value)

	// The worth of one hand whose second card pairs it again, and of one whose
	// second card does not.
	var paired, unpaired float64
	for second := table.Ace; second <= table.Ten; second++ {
		if half.unseen[second] == 0 {
			continue
		}
		hand := half
		hand.take(second)
		if second == value {
			paired = s.solve(hand).best()
		} else {
			unpaired += s.solve(hand).best() * half.chance(second) / (1 - half.chance(value))
		}
	}

	// rest is the worth of the hands that are waiting for their second card. Of the cards that
	// are left, mates would pair them.
	var rest func(waiting, splits, mates, left int) float64
	rest = func(waiting, splits, mates, left int) float64 {
		if waiting == 0 || left == 0 {
			return 0
		}
		pairs := float64(mates) / float64(left)
		sum := 0.0
		if mates < left {
			sum += (1 - pairs) * (unpaired + rest(waiting-1, splits, mates, left-1))
		}
		if mates > 0 {
			best := paired + rest(waiting-1, splits, mates-1, left-1)
			if splits > 0 {
				best = max(best, rest(waiting+1, splits-1, mates-1, left-1))
			}
			sum += pairs * best
		}
		return sum
	}
	s.splits[key] = rest(2, splits-1, int(half.unseen[value]), half.left)
	return s.splits[key]
}
