package rating

import (
	"math"
	"math/rand/v2"
	"testing"
)

func duel(games, points float64) []Rating {
	return (&field{2, []side{{0}, {1}}, []pairing{{0, 1, games, points}}}).fit()
}

func TestThreeWinsInFourAre191Points(t *testing.T) {
	got := duel(40_000, 30_000)
	// The difference is 400·log10(3), with a deviation of 173.7/√(40,000·¾·¼); each is half of it from the mean.
	if math.Abs(got[0].Value-1595.42) > 0.02 || math.Abs(got[1].Value-1404.58) > 0.02 || math.Abs(got[0].Margin-1.966) > 0.002 {
		t.Errorf("got %v", got)
	}
}

func TestPerfectRecordIsFiniteAndGrowsWithItsLength(t *testing.T) {
	previous := 1500.0
	for _, games := range []float64{1, 10, 1000, 250_000} {
		got := duel(games, games)[0]
		if !(got.Value > previous && got.Value < 3000 && got.Margin < 1000) {
			t.Errorf("%v wins give %v", games, got)
		}
		previous = got.Value
	}
}

// A luck is what chance adds to a side's strength in one game, in rating points.
type luck func(*rand.Rand) float64

var lucks = map[string]luck{
	// Gumbel's distribution gives each pair of sides exactly the odds that the fit assumes.
	"Gumbel": func(r *rand.Rand) float64 { return -eloPerUnit * math.Log(r.ExpFloat64()) },
	// The normal one does not. With this deviation, a lead of 200 points wins 76% of games in both.
	"normal": func(r *rand.Rand) float64 { return 200 * r.NormFloat64() },
}

// A schedule returns the players of a game. The seats of a team are next to each other.
type schedule func(game, players int, r *rand.Rand) []int

func drawn(seats int) schedule {
	return func(_, players int, r *rand.Rand) (table []int) {
		for seen := map[int]bool{}; len(table) < seats; {
			if player := r.IntN(players); !seen[player] {
				seen[player], table = true, append(table, player)
			}
		}
		return table
	}
}

func neighbours(game, players int, _ *rand.Rand) []int {
	return []int{game % (players - 1), game%(players-1) + 1}
}

// withBot gives player 0 the last two of four seats.
func withBot(game, players int, r *rand.Rand) []int {
	people := drawn(2)(game, players-1, r)
	return []int{people[0] + 1, people[1] + 1, 0, 0}
}

// filledByBot gives player 0 about one seat in three.
func filledByBot(game, players int, r *rand.Rand) []int {
	table := drawn(4)(game, players, r)
	for i := range table {
		if r.IntN(3) == 0 {
			table[i] = 0
		}
	}
	return table
}

// withBotPartners gives player 0 a seat in each team.
func withBotPartners(game, players int, r *rand.Rand) []int {
	table := withBot(game, players, r)
	return []int{table[0], 0, table[1], 0}
}

func steadyPartners(game, players int, r *rand.Rand) []int {
	pairs := drawn(2)(game, players/2, r)
	return []int{2 * pairs[0], 2*pairs[0] + 1, 2 * pairs[1], 2*pairs[1] + 1}
}

type league struct {
	players, games, teamSize int
	schedule                 schedule
}

// coverage returns the share of 4,000 ratings whose margins hold the true strength.
func (l league) coverage(luck luck) float64 {
	const ratings = 4000
	random, inside := rand.New(rand.NewPCG(1, 2)), 0.0
	for range ratings / l.players {
		truth, mean := make([]float64, l.players), 0.0
		for i := range truth {
			truth[i] = 200 * random.NormFloat64()
			mean += truth[i] / float64(l.players)
		}
		results := NewResults[int]()
		for game := range l.games {
			table := l.schedule(game, l.players, random)
			form := make([]float64, len(table)/l.teamSize)
			for i, player := range table {
				form[i/l.teamSize] += truth[player] / float64(l.teamSize)
			}
			for team := range form {
				form[team] += luck(random)
			}
			seats := make([]Seat[int], len(table))
			for i, player := range table {
				seats[i] = Seat[int]{Player: player, Team: i/l.teamSize + 1, Place: 1}
				for _, other := range form {
					if other > form[i/l.teamSize] {
						seats[i].Place++
					}
				}
			}
			results.Add(seats)
		}
		for i, got := range results.Ratings() {
			if math.Abs(got.Value-centre-(truth[i]-mean)) <= got.Margin {
				inside++
			}
		}
	}
	return inside / ratings
}

func TestMarginsHoldTheTruthAbout95TimesIn100(t *testing.T) {
	for name, l := range map[string]league{
		"a duel":                          {2, 50, 1, drawn(2)},
		"a ladder":                        {10, 360, 1, neighbours},
		"tables of two":                   {10, 250, 1, drawn(2)},
		"tables of three":                 {10, 167, 1, drawn(3)},
		"tables of four":                  {10, 125, 1, drawn(4)},
		"tables of eight":                 {10, 63, 1, drawn(8)},
		"tables of four with a bot twice": {10, 225, 1, withBot},
		"two against two":                 {10, 125, 2, drawn(4)},
		"two against two with bots":       {10, 225, 2, filledByBot},
		"a pool of two":                   {2000, 50_000, 1, drawn(2)},
		"a pool of four":                  {2000, 25_000, 1, drawn(4)},
		"a pool of two against two":       {2000, 25_000, 2, drawn(4)},
	} {
		for model, luck := range lucks {
			share := l.coverage(luck)
			if t.Logf("%s, %s: %.1f%%", name, model, 100*share); share < 0.925 || share > 0.975 {
				t.Fail()
			}
		}
	}
}

// No number of games tells steady partners apart, or rates a bot that is always on both sides.
// Their margins rest on the prior, which is wider than these players' spread.
func TestMarginsStayWideWhereGamesCannotTell(t *testing.T) {
	for name, l := range map[string]league{
		"steady partners":           {10, 125, 2, steadyPartners},
		"a pool of steady partners": {2000, 25_000, 2, steadyPartners},
		"a bot on both sides":       {10, 225, 2, withBotPartners},
	} {
		share := l.coverage(lucks["normal"])
		if t.Logf("%s: %.1f%%", name, 100*share); share < 0.95 {
			t.Fail()
		}
	}
}
