package lab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/cmd/internal/output"
	"github.com/parlor-games/parlor/engines"
)

// arenaTally is how one bot has done so far.
type arenaTally struct {
	games        int
	results      [engines.Draw + 1]int
	score, moves sample
	moveTimes    timings
	review       reviewTally
}

func (t *arenaTally) add(s showing) {
	t.games++
	t.review.add(s)
	t.results[s.Result]++
	t.score.add(float64(s.Score))
	t.moves.add(float64(len(s.moveTimes)))
	for _, d := range s.moveTimes {
		t.moveTimes.add(d)
	}
}

// arenaReport is what --json prints.
type arenaReport struct {
	Game        string           `json:"game"`
	Config      json.RawMessage  `json:"config"`
	Seed        string           `json:"seed"`
	Rotate      bool             `json:"rotate"`
	Games       int              `json:"games"`
	Interrupted bool             `json:"interrupted"`
	Clock       string           `json:"clock"`
	Bots        []arenaBotReport `json:"bots"`
}

type arenaBotReport struct {
	Bot         string        `json:"bot"`
	Wins        rate          `json:"wins"`
	Draws       rate          `json:"draws"`
	Losses      rate          `json:"losses"`
	Score       estimate      `json:"score"`
	Moves       estimate      `json:"moves"`
	MoveSeconds timingSummary `json:"moveSeconds"`
	Review      *reviewReport `json:"review,omitempty"`
}

// report prints the tallies, which are those of a.bots.
func (a *arena) report(out io.Writer, tallies []arenaTally, asJSON bool) error {
	loose, err := protojson.Marshal(a.config)
	if err != nil {
		return err
	}
	var config bytes.Buffer // without the spaces that protojson varies on purpose
	if err := json.Compact(&config, loose); err != nil {
		return err
	}
	played := tallies[0].games
	clock, _ := a.clock()
	r := arenaReport{
		Game: a.game.Info().ID, Config: config.Bytes(), Seed: a.seed, Rotate: a.rotate,
		Games: played, Interrupted: played < a.games, Clock: clock,
	}
	for i, t := range tallies {
		r.Bots = append(r.Bots, arenaBotReport{
			Bot:         a.bots[i],
			Wins:        rateOf(t.results[engines.Win], played),
			Draws:       rateOf(t.results[engines.Draw], played),
			Losses:      rateOf(t.results[engines.Loss], played),
			Score:       t.score.estimate(),
			Moves:       t.moves.estimate(),
			MoveSeconds: t.moveTimes.summary(),
		})
		if a.review {
			r.Bots[i].Review = t.review.report()
		}
	}
	if asJSON {
		return output.WriteJSON(out, r)
	}
	_, err = io.WriteString(out, a.describe(r))
	return err
}

// describe lays a report out with a column for each bot, which fits a terminal
// better than a column for each figure.
func (a *arena) describe(r arenaReport) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\n%d of %d games played, seed %q", a.game.Info().Title, r.Config, r.Games, a.games, r.Seed)
	if r.Rotate {
		text.WriteString(", seats rotated")
	}
	text.WriteString("\n")
	if r.Games == 0 {
		return text.String()
	}
	text.WriteString("\n")

	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	row := func(label string, cell func(arenaBotReport) any) {
		fmt.Fprint(table, label)
		for _, bot := range r.Bots {
			fmt.Fprint(table, "\t", cell(bot))
		}
		fmt.Fprintln(table)
	}
	row("", func(b arenaBotReport) any { return b.Bot })
	row("wins", func(b arenaBotReport) any { return b.Wins })
	row("draws", func(b arenaBotReport) any { return b.Draws })
	row("losses", func(b arenaBotReport) any { return b.Losses })
	row("score", func(b arenaBotReport) any { return b.Score })
	row("moves", func(b arenaBotReport) any { return b.Moves })
	row("move p50", func(b arenaBotReport) any { return formatSeconds(b.MoveSeconds.P50) })
	row("move p99", func(b arenaBotReport) any { return formatSeconds(b.MoveSeconds.P99) })
	row("move max", func(b arenaBotReport) any { return formatSeconds(b.MoveSeconds.Max) })
	if a.review {
		row("regret", func(b arenaBotReport) any {
			return fmt.Sprintf("%.5f ± %.5f", b.Review.Regret.Mean, b.Review.Regret.Margin)
		})
		row("graded", func(b arenaBotReport) any { return b.Review.Graded })
		row("exact", func(b arenaBotReport) any { return b.Review.Exact })
		row("inaccuracies", func(b arenaBotReport) any { return b.Review.Inaccuracies })
		row("mistakes", func(b arenaBotReport) any { return b.Review.Mistakes })
		row("blunders", func(b arenaBotReport) any { return b.Review.Blunders })
	}
	_ = table.Flush() // a strings.Builder cannot fail
	if review := r.Bots[0].Review; review != nil {
		fmt.Fprintf(&text, "\nRegret is that of a move, in the unit %q.\nReviewing a game takes %v.\n", review.Unit, review.GameSeconds)
	}

	fmt.Fprintf(&text, "\nIntervals are at 95%% confidence. Moves are timed in %s time.\n", r.Clock)
	return text.String()
}
