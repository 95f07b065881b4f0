package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/output"
	"github.com/parlor-games/parlor/engines/blackjack"
	"github.com/parlor-games/parlor/engines/blackjack/blackjacklab"
	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// roundsPerJob is large because best works out its strategy anew in each job.
const roundsPerJob = 2_000_000

func blackjackEdgeCommand() *cobra.Command {
	var (
		series  roundSeries
		config  string
		workers int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "blackjack-edge [BOT]",
		Short: "Measure what a Blackjack bot wins a round, over millions of rounds",
		Long: `Measure what a Blackjack bot wins a round, over millions of rounds.

The bot, best by default, plays by the rules of a real game but never runs out
of points. The same arguments always give the same rounds, on any number of
cores. Ctrl-C reports the rounds played so far.`,
		Example: `  parlor-lab blackjack-edge dealer --config '{"rules": "HOUSE"}'
  parlor-lab blackjack-edge --config '{"rules": "CASINO", "decks": 2}' --rounds 50000000`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: botNames(blackjack.Game, blackjack.Game.NewConfig()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := series.setUp(args, config); err != nil {
				return err
			}
			bar := output.StartProgress(cmd.ErrOrStderr(), series.rounds, "rounds")
			var winnings sample
			err := runInOrder(cmd.Context(), workers, series.jobs(), series.play, func(counts map[float64]int) {
				for _, won := range slices.Sorted(maps.Keys(counts)) {
					for range counts[won] {
						winnings.add(won)
					}
					bar.Add(counts[won])
				}
			})
			bar.Clear()
			if err != nil && !errors.Is(err, context.Canceled) {
				return err
			}
			return errors.Join(series.report(cmd.OutOrStdout(), winnings, asJSON), err)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&series.rounds, "rounds", 10_000_000, "how many rounds to play")
	flags.StringVar(&series.seed, "seed", "edge", "any text")
	flags.StringVar(&config, "config", "", "the game's config, as `JSON`")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	addWorkersFlag(cmd, &workers)
	return cmd
}

// roundSeries is many rounds of Blackjack by one bot.
type roundSeries struct {
	config *blackjackv1.Config
	bot    string
	rounds int
	seed   string
}

func (s *roundSeries) setUp(args []string, config string) error {
	if s.rounds < 1 {
		return fmt.Errorf("--rounds is %d; it must be at least 1", s.rounds)
	}
	parsed, err := parseConfig(blackjack.Game, config)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	name := "best"
	if len(args) > 0 {
		name = args[0]
	}
	bot, err := blackjack.Game.FindBot(parsed, name)
	s.config, s.bot = parsed.(*blackjackv1.Config), bot.Name
	return err
}

func (s *roundSeries) jobs() int { return (s.rounds-1)/roundsPerJob + 1 }

func (s *roundSeries) play(ctx context.Context, job int) (map[float64]int, error) {
	rounds := min(roundsPerJob, s.rounds-job*roundsPerJob)
	return blackjacklab.Simulate(ctx, s.config, s.bot, fmt.Sprintf("%s/%d", s.seed, job+1), rounds)
}

// edgeReport is the JSON of blackjack-edge.
type edgeReport struct {
	Bot         string `json:"bot"`
	Rules       string `json:"rules"`
	Seed        string `json:"seed"`
	Rounds      int    `json:"rounds"`
	Interrupted bool   `json:"interrupted"`
	// PerRound is in initial bets.
	PerRound estimate `json:"perRound"`
}

func (s *roundSeries) report(out io.Writer, winnings sample, asJSON bool) error {
	won := winnings.estimate()
	if asJSON {
		return output.WriteJSON(out, edgeReport{
			Bot: s.bot, Rules: s.config.GetRules().String(), Seed: s.seed,
			Rounds: winnings.count, Interrupted: winnings.count < s.rounds, PerRound: won,
		})
	}
	_, err := fmt.Fprintf(out, `%s played %d rounds under the %s rules, with the seed %q.

Won a round  %+.5f ± %.5f bets
House edge   %+.3f%% ± %.3f%%

Intervals are at 95%% confidence; one standard error is %.4f%% of a bet.
`, s.bot, winnings.count, s.config.GetRules(), s.seed, won.Mean, won.Margin, -100*won.Mean, 100*won.Margin, 100*won.StandardError)
	return err
}
