package rating

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestThreeWinsInFourAre191Points(t *testing.T) {
	got := Fit(2, []Pairing{{A: 0, B: 1, Games: 40_000, Points: 30_000}})
	// The difference is 400·log10(3), with a deviation of 173.7/√(40,000·¾·¼); each is half of it from the mean.
	if math.Abs(got[0].Value-1595.42) > 0.02 || math.Abs(got[1].Value-1404.58) > 0.02 || math.Abs(got[0].Margin-1.966) > 0.002 {
		t.Errorf("got %v", got)
	}
}

func TestPerfectRecordIsFiniteAndGrowsWithItsLength(t *testing.T) {
	previous := 1500.0
	for _, games := range []float64{1, 10, 1000, 250_000} {
		got := Fit(2, []Pairing{{A: 0, B: 1, Games: games, Points: games}})[0]
		if !(got.Value > previous && got.Value < 3000 && got.Margin < 1000) {
			t.Errorf("%v wins give %v", games, got)
		}
		previous = got.Value
	}
}

func TestMarginsHoldTheTruthAbout95TimesIn100(t *testing.T) {
	for name, field := range map[string]struct {
		players, trials, games int
		opponents              func(player, players int, random *rand.Rand) []int
	}{
		"a duel":        {2, 2000, 50, everyLater},
		"a round robin": {10, 400, 10, everyLater},
		"a ladder": {10, 400, 40, func(player, players int, r *rand.Rand) []int {
			return everyLater(player, min(player+2, players), r)
		}},
		"a large pool": {2000, 2, 1, func(player, players int, random *rand.Rand) (opponents []int) {
			for range 25 {
				opponents = append(opponents, (player+1+random.IntN(players-1))%players)
			}
			return opponents
		}},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		inside := 0
		for range field.trials {
			truth, mean := make([]float64, field.players), 0.0
			for i := range truth {
				truth[i] = 200 * random.NormFloat64()
				mean += truth[i] / float64(field.players)
			}
			var pairings []Pairing
			for a := range truth {
				for _, b := range field.opponents(a, field.players, random) {
					p := Pairing{A: a, B: b, Games: float64(field.games)}
					for range field.games {
						if random.Float64() < 1/(1+math.Pow(10, (truth[b]-truth[a])/400)) {
							p.Points++
						}
					}
					pairings = append(pairings, p)
				}
			}
			for i, got := range Fit(field.players, pairings) {
				if math.Abs(got.Value-centre-(truth[i]-mean)) <= got.Margin {
					inside++
				}
			}
		}
		share := float64(inside) / float64(field.players*field.trials)
		if t.Logf("%s: %.1f%%", name, 100*share); share < 0.925 || share > 0.975 {
			t.Fail()
		}
	}
}

func everyLater(player, players int, _ *rand.Rand) (opponents []int) {
	for other := player + 1; other < players; other++ {
		opponents = append(opponents, other)
	}
	return opponents
}
