package script

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
)

// heartsWith starts Hearts with these hands, in a deal without passing.
func heartsWith(t *testing.T, totals string, hands ...string) engines.Match {
	path, err := filepath.Abs(heartsFile)
	check(t, err)
	return start(t, load(t, newPool(t), buildSource(t, fmt.Sprintf(`import hearts from %q;
		export default { ...hearts, start(given) {
			const state = hearts.start(given);
			Object.assign(state.table, { deal: 4, toPass: [], leader: 1, totals: %s });
			return { ...state, hands: %q.split(",").map((hand) => hand.split(" ")) };
		} }`, path, totals, strings.Join(hands, ",")))), "seed")
}

func wholeSuit(suit string) string {
	return strings.ReplaceAll("2_ 3_ 4_ 5_ 6_ 7_ 8_ 9_ 10_ J_ Q_ K_ A_", "_", suit)
}

func movesOf(match engines.Match) (names []string) {
	for _, action := range match.Actions(match.ToAct()[0]) {
		names = append(names, action.(*structpb.Struct).Fields["move"].GetStringValue())
	}
	return names
}

func TestHeartsAllowsOnlyWhatItsRulesDo(t *testing.T) {
	match := heartsWith(t, "[0, 0, 0, 0]",
		"2C 3C 4C 5C 6C 7C 8C 9C 10C JC QC 2H 3H",
		"KC AC 2D 3D 4D 5D 6D 7D 8D 9D 10D JD 4H",
		"QD QS 5H 6H 7H 8H 9H 10H JH QH KH AH 2S",
		"KD AD 3S 4S 5S 6S 7S 8S 9S 10S JS KS AS")
	for _, turn := range []struct{ legal, play string }{
		{"2C", "2C"},    // it leads
		{"KC AC", "KC"}, // follow suit
		{"QD 2S", "QD"}, // no points on the first trick
		{"KD AD 3S 4S 5S 6S 7S 8S 9S 10S JS KS AS", "AD"},
		{"AC 2D 3D 4D 5D 6D 7D 8D 9D 10D JD", "2D"}, // the king took the trick, and hearts are not broken
		{"QS 5H 6H 7H 8H 9H 10H JH QH KH AH 2S", "QS"},
		{"KD", "KD"},
		{"3C 4C 5C 6C 7C 8C 9C 10C JC QC 2H 3H", "2H"},
	} {
		if got := strings.Join(movesOf(match), " "); got != turn.legal {
			t.Fatalf("before %s the moves are %s, want %s", turn.play, got, turn.legal)
		}
		var err error
		match, err = act(match, turn.play)
		check(t, err)
	}
	if got := match.Standings()[3].Score; got != 14 || !slices.Equal(match.ToAct(), []engines.Seat{4}) {
		t.Errorf("seat 4 has %d points and %v is to lead, want 14 and seat 4", got, match.ToAct())
	}
}

func TestShootingTheMoonCostsTheOthersAndTheLowestWins(t *testing.T) {
	match := heartsWith(t, "[70, 74, 50, 10]", wholeSuit("C"), wholeSuit("D"), wholeSuit("S"), wholeSuit("H"))
	match, err := match.PlayRandomly(t.Context(), func(engines.Seat) {})
	check(t, err)
	if got, want := fmt.Sprint(match.Standings()), "[{LOSS 70} {LOSS 100} {LOSS 76} {WIN 36}]"; got != want {
		t.Errorf("the standings are %s, want %s", got, want)
	}
}

func TestHeartsPassesAtTheSameTimeAndInAnyOrder(t *testing.T) {
	match := start(t, load(t, newPool(t), build(t, heartsFile)), "seed")
	var passed [4][]any
	for _, seat := range []engines.Seat{3, 1, 4, 2} {
		hand := viewOf(match, seat)["hand"].([]any)
		passed[seat-1] = hand[:3]
		var err error
		match, _, err = match.Act(seat, object(map[string]any{"move": strings.ToLower(fmt.Sprintf("%s, %s %s", hand[2], hand[0], hand[1]))}))
		check(t, err)
	}
	for i, cards := range passed {
		left := engines.Seat((i+1)%4 + 1)
		if view := viewOf(match, left); !slices.Equal(view["received"].([]any), cards) || !slices.Contains(view["hand"].([]any), cards[0]) {
			t.Errorf("seat %d passed %v, but seat %d sees %v", i+1, cards, left, view)
		}
	}
}

// BenchmarkHeartsBots plays a deal for each iteration, in games to 100 points, with a bot in seat 1
// and random bots in the others. The margin is two standard errors.
func BenchmarkHeartsBots(b *testing.B) {
	game := load(b, newPool(b), build(b, heartsFile))
	for _, bot := range []string{"easy", "medium", "best"} {
		b.Run(bot, func(b *testing.B) {
			var points []float64
			match := start(b, game, "first")
			for b.Loop() {
				if match.Over() {
					match = start(b, game, fmt.Sprint(len(points)))
				}
				before := match.Standings()[0].Score
				match = playDeal(b, match, bot)
				points = append(points, float64(match.Standings()[0].Score-before))
			}
			mean, deviation := stat.MeanStdDev(points, nil)
			b.ReportMetric(mean, "points/deal")
			b.ReportMetric(2*stat.StdErr(deviation, float64(len(points))), "margin")
		})
	}
}

func playDeal(b *testing.B, match engines.Match, bot string) engines.Match {
	dealOf := func() any { return viewOf(match, engines.Spectator)["table"].(map[string]any)["deal"] }
	for deal := dealOf(); !match.Over() && dealOf() == deal; {
		mover := engines.BotSeat{Seat: match.ToAct()[0], Bot: engines.RandomBot}
		if mover.Seat == 1 {
			mover.Bot = bot
		}
		action, _, err := match.Think(b.Context(), mover)
		check(b, err)
		match, _, err = match.Act(mover.Seat, action)
		check(b, err)
	}
	return match
}
