package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/engines/memory"
	"github.com/parlor-games/parlor/internal/gamename"
)

// runArena returns all that the command printed, on either stream.
func runArena(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	root := Command()
	root.SetArgs(append([]string{"arena"}, args...))
	root.SetOut(&output)
	root.SetErr(&output)
	err := root.ExecuteContext(ctx)
	return output.String(), err
}

func arenaJSON(t *testing.T, args ...string) arenaReport {
	t.Helper()
	var report arenaReport
	output, err := runArena(t.Context(), append(args, "--json")...)
	if err == nil {
		err = json.Unmarshal([]byte(output), &report) // which a progress bar would spoil
	}
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return report
}

func TestArenaResultsDependOnTheSeedAndNotOnTheWorkers(t *testing.T) {
	play := func(seed, workers string) []arenaBotReport {
		return arenaJSON(t, "memory", "best", "sharp", "--games=30", "--seed", seed, "--workers", workers).Bots
	}
	untimed := cmpopts.IgnoreTypes(timingSummary{})
	alone := play("a", "1")
	if diff := cmp.Diff(alone, play("a", "7"), untimed); diff != "" {
		t.Errorf("(-1 worker +7 workers):\n%s", diff)
	}
	if cmp.Equal(alone, play("b", "1"), untimed) {
		t.Error("two seeds give the same results")
	}
}

func TestArenaRotatesSeatsAndCreditsEachBotWithItsOwnGames(t *testing.T) {
	config, err := memory.Game.Configure(nil, engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	type totals struct{ Wins, Pairs, Moves int }
	want := map[string]*totals{"best": {}, "average": {}, "random": {}}
	seatings := [][]string{{"best", "average", "random"}, {"random", "best", "average"}, {"average", "random", "best"}}
	for i, bots := range seatings {
		match, err := memory.Game.Start(engines.Setup{Config: config, Seats: 3, Seed: fmt.Sprint("s/", i+1)})
		if err == nil {
			match, err = match.PlayOut(t.Context(), bots, func(move engines.Move) { want[bots[move.Seat-1]].Moves++ })
		}
		if err != nil {
			t.Fatal(err)
		}
		for seat, standing := range match.Standings() {
			if want[bots[seat]].Pairs += standing.Score; standing.Result == engines.Win {
				want[bots[seat]].Wins++
			}
		}
	}

	got := map[string]*totals{}
	for _, bot := range arenaJSON(t, "memory", "best", "average", "random", "--rotate", "--games=3", "--seed=s").Bots {
		got[bot.Bot] = &totals{bot.Wins.Count, int(math.Round(3 * bot.Score.Mean)), int(math.Round(3 * bot.Moves.Mean))}
		if games := bot.Wins.Count + bot.Draws.Count + bot.Losses.Count; games != 3 {
			t.Errorf("%s has %d results in 3 games", bot.Bot, games)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestArenaPlaysEveryGameAndFillsEmptySeats(t *testing.T) {
	for _, game := range catalog.Games() {
		info := game.Info()
		report := arenaJSON(t, info.Title, "RANDOM", "--games=2")
		if report.Game != info.ID || report.Games != 2 || report.Interrupted || len(report.Bots) != info.MinSeats {
			t.Fatalf("%s: got %+v", info.Title, report)
		}
		for _, bot := range report.Bots[1:] {
			if bot.Bot != info.DefaultBot {
				t.Errorf("%s: %s took an empty seat, want %s", info.Title, bot.Bot, info.DefaultBot)
			}
		}
	}
}

func TestGameIsFoundAsPeopleTypeIt(t *testing.T) {
	for name, want := range map[string]string{
		" MEMORY\r": "memory", "black jack": "blackjack", "mine-sweeper": "minesweeper",
		"connect4": "connect_four", "Connect Four": "connect_four", "connect-four": "connect_four",
	} {
		if !gamename.Means(name, want) || gamename.Means(name, "battleship") {
			t.Errorf("%q is not taken for %s alone", name, want)
		}
	}
}

func TestArenaSaysWhatIsWrongBeforeItPlays(t *testing.T) {
	for args, want := range map[string]string{
		``:                                   "name a game and its bots",
		`chess best`:                         `there is no game "chess"; the games are blackjack`,
		`memory`:                             "name a bot; those of Memory are random, forgetful",
		`memory best shark`:                  `Memory has no bot "shark"`,
		`minesweeper best best`:              "Minesweeper takes at most 1",
		`memory best --games=0`:              "--games is 0",
		`memory best --workers=0`:            "--workers is 0",
		`memory best --config={"pairs":1}`:   "--config: pairs must be from 2 to 64, not 1",
		`memory best --config={"piars":4}`:   `piars`,
		`memory best --config={"pairs":`:     "--config: ",
		`memory best --config={"memory":{}}`: "valid here are pairs, minds, delays",
	} {
		if output, err := runArena(t.Context(), strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) || output != "" {
			t.Errorf("arena %s: printed %q and failed with %v; want only %q", args, output, err, want)
		}
	}
}

func TestArenaTableHasAColumnForEachBot(t *testing.T) {
	// With two pairs, whoever takes one takes both, so no game is drawn.
	output, err := runArena(t.Context(), "memory", "Ada", "best", "--games=20", `--config={"pairs": 2, "minds": {"ada": {}}}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`Memory {"pairs":2,`, `20 of 20 games played, seed "arena"`, " ada best wins ", " draws 0.00% (0.00–16.11) 0.00% (0.00–16.11) losses "} {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestInterruptedArenaStillReports(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	output, err := runArena(ctx, "memory", "best", "--json")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
	var report arenaReport
	if err := json.Unmarshal([]byte(output), &report); err != nil || !report.Interrupted || report.Games != 0 {
		t.Errorf("got %v in:\n%s", err, output)
	}
}
