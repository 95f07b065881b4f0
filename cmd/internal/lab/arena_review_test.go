package lab

import (
	"slices"
	"strings"
	"testing"
)

// The games' pages have the same for 200 games.
func TestReviewFindsNoMistakeOfBestAndRanksBotsByStrength(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves whole games")
	}
	for _, c := range []struct {
		game   string
		flags  []string
		tables []string // the strongest bot first
	}{
		{"blackjack", []string{"--games=2", `--config={"rules": "CASINO"}`}, []string{"best", "dealer", "random"}},
		{"minesweeper", []string{"--games=10"}, []string{"best", "random"}},
		{"battleship", []string{"--games=2"}, []string{"best hunter", "hunter random"}},
		{"memory", []string{"--games=10"}, []string{"best sharp", "sharp average", "average forgetful"}},
		{"connect-four", []string{"--games=2", `--config={"opening": "4444443333"}`}, []string{"best random"}},
	} {
		var regrets []float64
		for i, bots := range c.tables {
			report := arenaJSON(t, slices.Concat([]string{c.game, "--review", "--rotate"}, c.flags, strings.Fields(bots))...)
			first := report.Bots[0].Review
			if i == 0 && (first.Graded == 0 || first.Mistakes+first.Blunders > 0) {
				t.Errorf("%s: best has the review %+v", c.game, first)
			}
			if len(report.Bots) == 1 {
				regrets = append(regrets, first.Regret.Mean)
			} else if second := report.Bots[1].Review; first.Regret.Mean >= second.Regret.Mean {
				t.Errorf("%s, %s: the regrets are %v and %v", c.game, bots, first.Regret, second.Regret)
			}
		}
		if !slices.IsSorted(regrets) || len(slices.Compact(slices.Clone(regrets))) < len(regrets) {
			t.Errorf("%s: %v have the regrets %v", c.game, c.tables, regrets)
		}
	}
}

func TestArenaShowsRegretOnlyIfAsked(t *testing.T) {
	for flag, want := range map[string]bool{"--review": true, "--rotate": false} {
		output, err := runArena(t.Context(), "memory", "best", "average", "--games=2", flag)
		if err != nil || strings.Contains(output, "\nblunders ") != want || strings.Contains(output, `the unit "pairs"`) != want {
			t.Errorf("%s: got %v and\n%s", flag, err, output)
		}
	}
}
