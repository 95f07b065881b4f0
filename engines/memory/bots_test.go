package memory_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func playOut(t *testing.T, config proto.Message, seed int, watch func(engines.Move), bots ...string) engines.Match {
	t.Helper()
	match, err := memory.Game.Start(engines.Setup{Config: config, Seats: len(bots), Seed: fmt.Sprint("test ", seed)})
	if err == nil {
		match, err = match.PlayOut(t.Context(), bots, watch)
	}
	if err != nil {
		t.Fatal(err)
	}
	return match
}

// choices returns every card that a bot which has watched the whole game picks
// under a number of seeds.
func (tb *table) choices(config, bot string) []int32 {
	tb.t.Helper()
	stored, err := tb.Snapshot()
	if err != nil {
		tb.t.Fatal(err)
	}
	setup := engines.Setup{Config: configure(tb.t, config), Seats: len(tb.view().Pairs)}
	var cards []int32
	for seed := range 60 {
		setup.Seed = fmt.Sprint(seed)
		match, err := memory.Game.Resume(setup, stored)
		if err != nil {
			tb.t.Fatal(err)
		}
		action, _, err := match.Think(tb.t.Context(), engines.BotSeat{Seat: tb.seat(), Bot: bot, Unread: tb.events})
		if err != nil {
			tb.t.Fatal(err)
		}
		cards = append(cards, action.(*memoryv1.Action).Card)
	}
	return slices.Compact(slices.Sorted(slices.Values(cards)))
}

func TestForgetfulBotPlaysOnWhatItStillKnows(t *testing.T) {
	// Seen once, a card is worth 3.5, and is forgotten when three turns have ended.
	const config = `{"pairs": 4, "minds": {"steady": {"add": {"min": 3.5, "max": 3.5}, "mult": {"min": 1, "max": 1},
		"sub": {"min": 1, "max": 1}, "div": {"min": 1, "max": 1}}}}`
	for name, c := range map[string]struct{ played, want []int32 }{
		"opens with an unknown card":          {[]int32{1, 3}, []int32{2, 4, 5, 6, 7, 8}},
		"follows with a known mate":           {[]int32{1, 3, 4}, []int32{3}},
		"else with another unknown card":      {[]int32{1, 3, 5}, []int32{2, 4, 6, 7, 8}},
		"takes a known pair":                  {[]int32{1, 3, 2, 5}, []int32{1, 2}},
		"forgets after turns of any seat":     {[]int32{1, 3, 2, 5, 7, 8}, []int32{1, 3, 4, 6}},
		"remembers longer what it sees again": {[]int32{1, 3, 1, 5, 7, 8, 3, 5, 2}, []int32{1}},
	} {
		if got := newTable(t, 2, config).turn(c.played...).choices(config, "steady"); !slices.Equal(got, c.want) {
			t.Errorf("%s: after %v it turns one of %v, want %v", name, c.played, got, c.want)
		}
	}
}

func TestTheMostExtremeMindsFinishGames(t *testing.T) {
	extremes := []float64{0, 1, math.MaxFloat64}
	for _, add := range extremes {
		for _, mult := range extremes {
			for _, sub := range extremes {
				for _, div := range []float64{math.SmallestNonzeroFloat64, 1, math.MaxFloat64} {
					mind := steadyMind(add, mult, sub, div)
					config := &memoryv1.Config{Pairs: new(int32(5)), Minds: map[string]*memoryv1.Mind{"odd": mind}}
					checkMindFinishes(t, config)
				}
			}
		}
	}
}

// checkMindFinishes plays the bot "odd" alone, and looks into its notes after each move.
func checkMindFinishes(t *testing.T, config *memoryv1.Config) {
	t.Helper()
	filled, err := memory.Game.Configure(config, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	match, err := memory.Game.Start(engines.Setup{Config: filled, Seats: 1})
	if err != nil {
		t.Fatal(err)
	}
	player := engines.BotSeat{Seat: 1, Bot: "odd"}
	for moves := 0; !match.Over(); moves++ {
		action, written, err := match.Think(t.Context(), player)
		if err != nil || moves == 1000 {
			t.Fatalf("{%v}, move %d: %v", config, moves, err)
		}
		notes := &memoryv1.Notes{}
		overflown := func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
		if err := proto.Unmarshal(written, notes); err != nil || slices.ContainsFunc(notes.Values, overflown) {
			t.Fatalf("{%v}: the notes are {%v}, %v", config, notes, err)
		}
		next, effect, err := match.Act(1, action)
		if err != nil {
			t.Fatalf("{%v}: %v", config, err)
		}
		match, player.Notes, player.Unread = next, written, effect.Events
	}
}

func TestSixBotsClearTheLargestTable(t *testing.T) {
	end := playOut(t, configure(t, `{"pairs": 64, "minds": {"mine": {}}}`), 0, nil, "random", "forgetful", "average", "sharp", "best", "mine")
	taken := 0
	for _, standing := range end.Standings() {
		taken += standing.Score
	}
	if taken != 64 {
		t.Errorf("%d pairs were taken, want 64", taken)
	}
}

func TestEachBotBeatsTheOneBelowIt(t *testing.T) {
	const games = 100
	config := configure(t, `{}`)
	ladder := []string{"random", "forgetful", "average", "sharp", "best"}
	for i, stronger := range ladder[1:] {
		var results [engines.Draw + 1]int
		for game := range games {
			seat := game % 2
			bots := slices.Insert([]string{ladder[i]}, seat, stronger)
			results[playOut(t, config, game, nil, bots...).Standings()[seat].Result]++
		}
		if wins, losses := results[engines.Win], results[engines.Loss]; wins < losses+games/5 {
			t.Errorf("%s won %d and lost %d of %d games against %s", stronger, wins, losses, games, ladder[i])
		}
	}
}

func TestDamagedNotesAreAnError(t *testing.T) {
	tb := newTable(t, 2, `{}`)
	if _, _, err := tb.Think(t.Context(), engines.BotSeat{Seat: 1, Bot: "best", Notes: []byte{0xff}}); err == nil {
		t.Error("the bot played on")
	}
}
